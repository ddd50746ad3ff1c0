package record

import (
	"context"
	"fmt"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

// Reader has the stored recordings.
type Reader interface {
	// Recordings lists, oldest first, those that have every label of selector.
	Recordings(ctx context.Context, selector benchmark.Labels) ([]store.RecordingInfo, error)
	Recording(ctx context.Context, id string) (*benchmark.Sealed, error)
}

func draftOf(recording *benchmark.Sealed) (*draft, error) {
	messages, err := recording.DecodeMessages()
	if err != nil {
		return nil, fmt.Errorf("recording %s: %w", recording.ID, err)
	}
	return &draft{Recording: *recording.Recording, messages: messages}, nil
}

// eachConversation visits the stored turns of one conversation at a time, with their ids.
func eachConversation(ctx context.Context, db Reader, selector benchmark.Labels, visit func(ids []string, drafts []*draft) error) error {
	infos, err := db.Recordings(ctx, selector)
	if err != nil {
		return err
	}
	var order []string
	turns := map[string][]string{}
	for _, info := range infos {
		if turns[info.Conversation] == nil {
			order = append(order, info.Conversation)
		}
		turns[info.Conversation] = append(turns[info.Conversation], info.ID)
	}
	for _, conversation := range order {
		ids := turns[conversation]
		drafts := make([]*draft, len(ids))
		for i, id := range ids {
			recording, err := db.Recording(ctx, id)
			if err == nil {
				drafts[i], err = draftOf(recording)
			}
			if err != nil {
				return err
			}
		}
		if err := visit(ids, drafts); err != nil {
			return err
		}
	}
	return nil
}

// successorBytes of successors are committed together. Each commit rewrites SQLite's file.
const successorBytes = 64 << 20

// successors gathers the recordings that are to take the place of stored ones.
type successors struct {
	db      Store
	waiting map[string]*benchmark.Sealed
	bytes   int
	done    store.Erasure
}

func newSuccessors(db Store) *successors {
	return &successors{db: db, waiting: map[string]*benchmark.Sealed{}, done: store.Erasure{Successors: map[string]string{}}}
}

func (s *successors) add(ctx context.Context, id string, successor *benchmark.Sealed) error {
	if s.waiting[id], s.bytes = successor, s.bytes+len(successor.Bytes); s.bytes < successorBytes {
		return nil
	}
	return s.flush(ctx)
}

func (s *successors) flush(ctx context.Context) error {
	if len(s.waiting) == 0 {
		return nil
	}
	replaced, err := s.db.Replace(ctx, s.waiting)
	s.done.Add(replaced)
	s.waiting, s.bytes = map[string]*benchmark.Sealed{}, 0
	return err
}

// dryRun is a store that keeps no recording.
type dryRun struct{ Store }

func (dryRun) AddRecordings(context.Context, []*benchmark.Sealed) (int, error) { return 0, nil }

func (dryRun) Replace(_ context.Context, successors map[string]*benchmark.Sealed) (store.Erasure, error) {
	would := store.Erasure{Successors: map[string]string{}}
	for id, successor := range successors {
		would.Successors[id] = successor.ID
	}
	return would, nil
}
