package record

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
	"github.com/benchcol/benchcol/internal/store"
)

// Digests returns the library's key, and what Erase knows the values by, whether
// they are given as they were in production or as their surrogates.
func Digests(ctx context.Context, library Library, secret string, values []string) (key surrogate.Key, digests []string, _ error) {
	if len(values) == 0 {
		return key, nil, errors.New("there is no value to erase")
	}
	key, err := KeyOf(ctx, library, secret)
	if err != nil {
		return key, nil, err
	}
	for i, value := range values {
		more, err := key.Digests(value)
		if err != nil {
			return key, nil, fmt.Errorf("value %d: %w", i+1, err)
		}
		digests = append(digests, more...)
	}
	return key, digests, nil
}

// Eraser keeps the digests, and replaces each of its recordings by its successor.
type Eraser interface {
	Reader
	DeleteDiffs(ctx context.Context, isUnwanted func(text string) bool) error
	Erase(ctx context.Context, digests []string, successorOf func(*benchmark.Sealed) (*benchmark.Sealed, error)) (store.Erasure, error)
}

// Erase destroys values in every recording and suite's diff, and keeps them out of later ones.
func Erase(ctx context.Context, db Eraser, key surrogate.Key, digests []string) (store.Erasure, error) {
	erased, err := surrogate.NewErased(key, digests)
	if err != nil {
		return store.Erasure{}, err
	}
	sightings, err := sightNames(ctx, db, erased)
	if err != nil {
		return store.Erasure{}, err
	}
	// First, since Erase ends by clearing the file of what was deleted.
	rewrite := remembered(erased.Rewrite)
	if err := db.DeleteDiffs(ctx, func(text string) bool { return rewrite(text) != text }); err != nil {
		return store.Erasure{}, err
	}
	var conversation string
	var erase func(string) string
	return db.Erase(ctx, digests, func(recording *benchmark.Sealed) (*benchmark.Sealed, error) {
		if erase == nil || recording.Conversation != conversation {
			conversation, erase = recording.Conversation, remembered(erased.Given(sightings[recording.Conversation]).Rewrite)
		}
		d, err := draftOf(recording)
		if err != nil {
			return nil, err
		}
		changed := false
		successor := d.without(func(text string) string {
			rewritten := erase(text)
			changed = changed || rewritten != text
			return rewritten
		})
		if !changed {
			return recording, nil
		}
		return successor.seal()
	})
}

// sightNames finds the conversations that hold an erased name, in whichever of their turns.
func sightNames(ctx context.Context, db Reader, erased *surrogate.Erased) (map[string]surrogate.Sightings, error) {
	all := map[string]surrogate.Sightings{}
	if !erased.HasNames() {
		return all, nil
	}
	return all, eachConversation(ctx, db, benchmark.Labels{}, func(_ []string, drafts []*draft) error {
		if sightings := sightingsIn(drafts, erased, func(text string) string { return text }); len(sightings) > 0 {
			all[drafts[0].Conversation] = sightings
		}
		return nil
	})
}

func sightingsIn(drafts []*draft, erased *surrogate.Erased, asStored func(string) string) surrogate.Sightings {
	sightings, read := surrogate.Sightings{}, map[string]bool{}
	for _, d := range drafts {
		d.visit(func(text string) {
			if !read[text] {
				read[text] = true
				erased.Sight(sightings, asStored(text))
			}
		})
	}
	return sightings
}

// without returns the draft with erased values destroyed. Both Erase and Record
// end with it, so recording the same input again gives the successor.
func (d *draft) without(erase func(string) string) *draft {
	d = rewriter{text: erase}.draft(d)
	var erased, rest strings.Builder
	for _, value := range d.Redaction.Surrogates {
		if erase(value) != value {
			erased.WriteString(value + "\n")
		}
	}
	if erased.Len() == 0 {
		return d
	}
	// The record may also list a part of the value, such as the name in an address.
	d.visit(func(text string) { rest.WriteString(text + "\n") })
	d.Redaction.Surrogates = slices.DeleteFunc(slices.Clone(d.Redaction.Surrogates), func(value string) bool {
		return erase(value) != value || (strings.Contains(erased.String(), value) && !strings.Contains(rest.String(), value))
	})
	return d
}
