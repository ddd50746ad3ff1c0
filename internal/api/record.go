package api

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

// recordingsBytes of recordings go in one request, unless one alone is larger.
const recordingsBytes = 8 << 20

// NewRecordings carries sealed bytes in base64, which keeps their hash.
type NewRecordings struct {
	Recordings [][]byte `json:"recordings"`
}

// Added counts the recordings that the server did not have.
type Added struct {
	Added int `json:"added"`
}

// SurrogateKey is what makes the surrogates of every `record` agree.
type SurrogateKey struct {
	Key string `json:"key"`
}

// ErasedValues are the keyed digests of what `record` must not bring back.
type ErasedValues struct {
	Digests []string `json:"digests"`
}

// NewErasure names values by their digests. It brings the key, which a server
// does not hold if the team keeps it in a secret.
type NewErasure struct {
	Key     [32]byte `json:"key"`
	Digests []string `json:"digests"`
}

// NewSuccessors carries sealed bytes in base64, by the id of the recording that each replaces.
type NewSuccessors struct {
	Successors map[string][]byte `json:"successors"`
}

// AddRecordings is store.AddRecordings on the server's store.
func (c *Client) AddRecordings(ctx context.Context, recordings []*benchmark.Sealed) (added int, _ error) {
	var batch NewRecordings
	var size int
	for i, recording := range recordings {
		batch.Recordings, size = append(batch.Recordings, recording.Bytes), size+len(recording.Bytes)
		if i+1 < len(recordings) && size+len(recordings[i+1].Bytes) <= recordingsBytes {
			continue
		}
		var answer Added
		if err := c.call(ctx, http.MethodPost, Prefix+"/recordings", batch, &answer); err != nil {
			return added, fmt.Errorf("add recordings to %s: %w", c, err)
		}
		added, batch, size = added+answer.Added, NewRecordings{}, 0
	}
	return added, nil
}

// SurrogateKey is store.SurrogateKey on the server's store.
func (c *Client) SurrogateKey(ctx context.Context, proposed string) (string, error) {
	var stored SurrogateKey
	if err := c.call(ctx, http.MethodPost, Prefix+"/surrogate-key", SurrogateKey{proposed}, &stored); err != nil {
		return "", fmt.Errorf("read the surrogate key from %s: %w", c, err)
	}
	return stored.Key, nil
}

// ErasedValues is store.ErasedValues on the server's store.
func (c *Client) ErasedValues(ctx context.Context) ([]string, error) {
	var erased ErasedValues
	if err := c.call(ctx, http.MethodGet, Prefix+"/erased-values", nil, &erased); err != nil {
		return nil, fmt.Errorf("read the erased values from %s: %w", c, err)
	}
	return erased.Digests, nil
}

// Replace is store.Replace on the server's store, but commits a request at a time.
func (c *Client) Replace(ctx context.Context, successors map[string]*benchmark.Sealed) (store.Erasure, error) {
	all, ids := store.Erasure{Successors: map[string]string{}}, slices.Sorted(maps.Keys(successors))
	batch, size := NewSuccessors{map[string][]byte{}}, 0
	for i, id := range ids {
		batch.Successors[id], size = successors[id].Bytes, size+len(successors[id].Bytes)
		if i+1 < len(ids) && size+len(successors[ids[i+1]].Bytes) <= recordingsBytes {
			continue
		}
		var answer store.Erasure
		if err := c.call(ctx, http.MethodPost, Prefix+"/successors", batch, &answer); err != nil {
			return all, fmt.Errorf("replace recordings on %s: %w", c, err)
		}
		all.Add(answer)
		batch, size = NewSuccessors{map[string][]byte{}}, 0
	}
	return all, nil
}

// Erase is record.Erase on the server's store.
func (c *Client) Erase(ctx context.Context, values NewErasure) (erasure store.Erasure, _ error) {
	if err := c.call(ctx, http.MethodPost, Prefix+"/erasures", values, &erasure); err != nil {
		return erasure, fmt.Errorf("erase on %s: %w", c, err)
	}
	return erasure, nil
}
