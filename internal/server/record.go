package server

import (
	"errors"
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
	record.Store
	record.Eraser
}

func (s *Server) addRecordings(r *http.Request, body api.NewRecordings) (api.Added, error) {
	recordings := make([]*benchmark.Sealed, len(body.Recordings))
	for i, sealed := range body.Recordings {
		recording, err := openRecording(sealed)
		if err != nil {
			return api.Added{}, fail(http.StatusBadRequest, "recordings.%d: %v", i, err)
		}
		recordings[i] = recording
	}
	added, err := s.db.AddRecordings(r.Context(), recordings)
	return api.Added{Added: added}, err
}

func openRecording(sealed []byte) (*benchmark.Sealed, error) {
	recording, err := benchmark.OpenRecording(sealed)
	if err != nil {
		return nil, err
	}
	if labels := recording.Labels; strings.ContainsRune(labels.Workflow+labels.Version+labels.Environment+recording.Conversation, 0) {
		return nil, errors.New("a label holds a NUL character")
	}
	return recording, nil
}

func (s *Server) replaceRecordings(r *http.Request, body api.NewSuccessors) (store.Erasure, error) {
	if len(body.Successors) == 0 {
		return store.Erasure{}, fail(http.StatusBadRequest, "successors must map recordings' ids to sealed bytes")
	}
	successors := map[string]*benchmark.Sealed{}
	for id, sealed := range body.Successors {
		var err error
		if successors[id], err = openRecording(sealed); err != nil {
			return store.Erasure{}, fail(http.StatusBadRequest, "successors.%.24q: %v", id, err)
		}
	}
	erasure, err := s.db.Replace(r.Context(), successors)
	if errors.Is(err, store.ErrNoSuccessor) {
		err = fail(http.StatusBadRequest, "%v", err)
	}
	return erasure, err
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
