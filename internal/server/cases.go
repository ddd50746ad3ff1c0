package server

import (
	"context"
	"errors"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

type caseStore interface {
	Recordings(ctx context.Context, selector benchmark.Labels) ([]store.RecordingInfo, error)
	Recording(ctx context.Context, id string) (*benchmark.Sealed, error)
	Versions(ctx context.Context) ([]store.VersionInfo, error)
	Version(ctx context.Context, id string) (*benchmark.Lockfile, error)
	AddVersion(ctx context.Context, lockfile *benchmark.Lockfile) error
}

func (s *Server) listRecordings(r *http.Request) (api.RecordingList, error) {
	query := r.URL.Query()
	recordings, err := s.db.Recordings(r.Context(),
		benchmark.Labels{Workflow: query.Get("workflow"), Version: query.Get("version"), Environment: query.Get("environment")})
	return api.RecordingList{Recordings: recordings}, err
}

// getRecording serves the sealed bytes untouched, since the lockfile has their hash.
func (s *Server) getRecording(w http.ResponseWriter, r *http.Request) error {
	recording, err := s.db.Recording(r.Context(), r.PathValue("id"))
	if errors.Is(err, store.ErrErased) {
		return fail(http.StatusGone, "%v", err)
	}
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(recording.Bytes) // the caller has hung up
	return nil
}

func (s *Server) listVersions(r *http.Request) (api.VersionList, error) {
	versions, err := s.db.Versions(r.Context())
	return api.VersionList{Versions: versions}, err
}

func (s *Server) getVersion(r *http.Request) (*benchmark.Lockfile, error) {
	return s.db.Version(r.Context(), r.PathValue("id"))
}

// addVersion is open to CI jobs too, since a lockfile may have been pinned
// without the server. A version's id names its cases, so none can be replaced.
func (s *Server) addVersion(r *http.Request, body jsontext.Value) (benchmark.Version, error) {
	lockfile, err := benchmark.ParseLockfile(body)
	if err != nil {
		return benchmark.Version{}, fail(http.StatusBadRequest, "the lockfile: %v", err)
	}
	return lockfile.Benchmark, s.db.AddVersion(r.Context(), lockfile)
}
