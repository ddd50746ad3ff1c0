package record

import (
	"context"
	"errors"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
	"github.com/benchcol/benchcol/internal/store"
)

// Protected says what ProtectAgain changed.
type Protected struct {
	store.Erasure `json:",inline"`
	// Read counts the recordings that were looked at.
	Read int `json:"read"`
	// Replaced counts the distinct values of each conversation, by kind.
	Replaced map[detect.Kind]int `json:"replaced"`
}

// ProtectAgain replaces what today's detectors and policy find in the stored
// recordings that selector picks. Their surrogates stay, and each recording that
// changes gives way to a successor.
func ProtectAgain(ctx context.Context, db Store, selector benchmark.Labels, options Protection) (Protected, error) {
	if options.DryRun {
		db = dryRun{db}
	}
	p, err := newProtector(ctx, db, options, false)
	if err != nil {
		return Protected{}, err
	}
	result, successors := Protected{Replaced: p.replaced}, newSuccessors(db)
	err = eachConversation(ctx, db, selector, func(ids []string, drafts []*draft) error {
		result.Read += len(ids)
		changed, err := p.again(drafts)
		for i, id := range ids {
			var successor *benchmark.Sealed
			if err == nil && changed[i] != drafts[i] {
				if successor, err = changed[i].seal(); err == nil {
					err = successors.add(ctx, id, successor)
				}
			}
		}
		return err
	})
	err = errors.Join(err, successors.flush(ctx))
	result.Erasure = successors.done
	return result, err
}

// maxPasses bounds how often a conversation is searched again.
const maxPasses = 8

// again returns the drafts, with a new one in the place of each that changes. A
// surrogate can make its neighbour look like a name, so it goes on until none does.
func (p *protector) again(drafts []*draft) ([]*draft, error) {
	drafts = slices.Clone(drafts)
	for range maxPasses {
		protection, err := p.begin(drafts, p.keepFor(drafts))
		if err != nil {
			return nil, err
		}
		changed := false
		for i, d := range drafts {
			if rewritten := protection.apply(d); !slices.Equal(rewritten.texts(), d.texts()) {
				drafts[i], changed = rewritten, true
			}
		}
		if err := protection.end(); err != nil || !changed {
			return drafts, err
		}
	}
	return drafts, nil
}

// keepFor adds to the keep-list what the prompts of a stored conversation present as the business's own.
func (p *protector) keepFor(drafts []*draft) *surrogate.KeepList {
	keep, prompts := p.settings.Keep.Clone(), map[string]bool{}
	for _, d := range drafts {
		for _, step := range d.AllSteps() {
			prompts[step.System] = true
			for _, tool := range step.Tools {
				prompts[tool.Description+"\n\n"+string(tool.Schema)] = true
			}
		}
	}
	for prompt := range prompts {
		for found, own := range ownersIn(prompt, p.settings.Redactor, func(redact.Found) bool { return true }) {
			if own == business {
				keepAsBusiness(keep, found)
			}
		}
	}
	return keep
}
