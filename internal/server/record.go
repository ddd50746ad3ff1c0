package server

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
	"github.com/benchcol/benchcol/internal/store"
)

type recordStore interface {
	record.Library
	record.Eraser
}

func (s *Server) addRecordings(r *http.Request, body api.NewRecordings) (api.Added, error) {
	recordings := make([]*benchmark.Sealed, len(body.Recordings))
	for i, sealed := range body.Recordings {
		recording, err := benchmark.OpenRecording(sealed)
		if err != nil {
			return api.Added{}, fail(http.StatusBadRequest, "recordings.%d: %v", i, err)
		}
		if labels := recording.Labels; strings.ContainsRune(labels.Workflow+labels.Version+labels.Environment+recording.Conversation, 0) {
			return api.Added{}, fail(http.StatusBadRequest, "recordings.%d: a label holds a NUL character", i)
		}
		recordings[i] = recording
	}
	added, err := s.db.AddRecordings(r.Context(), recordings)
	return api.Added{Added: added}, err
}

var surrogateKeyPattern = regexp.MustCompile(`^[!-~]{16,256}$`)

// surrogateKey checks a proposal well, since the first one stays for good.
func (s *Server) surrogateKey(r *http.Request, proposed api.SurrogateKey) (api.SurrogateKey, error) {
	if !surrogateKeyPattern.MatchString(proposed.Key) {
		return api.SurrogateKey{}, fail(http.StatusBadRequest, "key must be 16 to 256 visible ASCII characters")
	}
	stored, err := s.db.SurrogateKey(r.Context(), proposed.Key)
	return api.SurrogateKey{Key: stored}, err
}

func (s *Server) erasedValues(r *http.Request) (api.ErasedValues, error) {
	digests, err := s.db.ErasedValues(r.Context())
	return api.ErasedValues{Digests: digests}, err
}

func (s *Server) erase(r *http.Request, body api.NewErasure) (store.Erasure, error) {
	if erased, err := surrogate.NewErased(body.Key, body.Digests); err != nil || erased.Empty() {
		return store.Erasure{}, fail(http.StatusBadRequest, "digests must be those that `benchcol recordings erase` makes")
	}
	return record.Erase(r.Context(), s.db, body.Key, body.Digests)
}
