// Package misses lists the reads that a run had no answer for, and pins answers
// for them as fixtures.
package misses

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world"
)

// Remedy is what pinning does about a read.
type Remedy string

// The remedies. Only the first two add a fixture.
const (
	Copy      Remedy = "copy"
	FillIn    Remedy = "fill_in"
	Answered  Remedy = "answered"
	Awaited   Remedy = "awaited"
	Redacted  Remedy = "redacted"
	NotObject Remedy = "not_an_object"
	Unpinned  Remedy = "case_not_pinned"
)

// Read is the misses that have a tool, arguments, a reason and a remedy in
// common. It is case text.
type Read struct {
	Tool   string           `json:"tool"`
	Args   jsontext.Value   `json:"args"`
	Reason world.MissReason `json:"reason"`
	Calls  int              `json:"calls"`
	Cases  []string         `json:"cases"`
	Remedy Remedy           `json:"remedy"`
	// From is the recording whose answer is copied.
	From string `json:"from,omitzero"`

	answer world.RemoteAnswer
}

// List is a run's misses.
type List struct {
	RunID string  `json:"runId"`
	Reads []*Read `json:"reads"`
	// Writes counts the writes that missed, which are a matter for accept.
	Writes int     `json:"writes"`
	Pinned *Pinned `json:"pinned,omitzero"`

	// Name is the run as the user named it, and Command spells out another command.
	Name    string                      `json:"-"`
	Command func(args ...string) string `json:"-"`

	repository *repository
}

// Find groups the calls that missed, and looks for an answer to each read.
func Find(ctx context.Context, settings Settings, runID string, calls []Call) (*List, error) {
	manifest, err := benchmark.LoadManifest(settings.Root)
	if err != nil {
		return nil, err
	}
	list := &List{RunID: runID}
	byCase := map[string][]Call{}
	for _, call := range calls {
		if world.Writes(call.Tool, manifest) {
			list.Writes++
		} else {
			byCase[call.CaseID] = append(byCase[call.CaseID], call)
		}
	}
	if len(byCase) == 0 {
		return list, nil
	}
	if list.repository, err = openRepository(ctx, settings, manifest); err != nil {
		return nil, err
	}
	groups := map[[5]string]*Read{}
	for _, id := range slices.Sorted(maps.Keys(byCase)) {
		answers, err := list.repository.worldOf(ctx, id)
		if err != nil {
			return nil, err
		}
		for _, call := range byCase[id] {
			read := readOf(list.repository.recheck(call), answers)
			key := [5]string{read.Tool, string(read.Args), string(read.Reason), string(read.Remedy), read.From}
			if groups[key] == nil {
				groups[key], list.Reads = read, append(list.Reads, read)
			}
			groups[key].count(id)
		}
	}
	slices.SortStableFunc(list.Reads, func(a, b *Read) int {
		return cmp.Or(strings.Compare(a.Tool, b.Tool), cmp.Compare(a.Reason, b.Reason), cmp.Compare(b.Calls, a.Calls), bytes.Compare(a.Args, b.Args))
	})
	return list, nil
}

// count takes the calls of one case together.
func (r *Read) count(caseID string) {
	if r.Calls++; len(r.Cases) == 0 || r.Cases[len(r.Cases)-1] != caseID {
		r.Cases = append(r.Cases, caseID)
	}
}

// readOf takes the world of the call's case, or nil if the version lacks the case.
func readOf(call Call, answers *world.World) *Read {
	read := &Read{Tool: call.Tool, Args: jsontext.Value(cmp.Or(call.Args, "{}")), Reason: world.MissReason(call.Why)}
	if !read.Args.IsValid(jsonvalue.Lenient) {
		read.Args, read.Remedy = jsonvalue.Quote(call.Args), Redacted
		return read
	}
	if answers == nil {
		read.Remedy = Unpinned
		return read
	}
	gap, err := answers.GapOf(call.Tool, read.Args, read.Reason)
	if err == nil {
		read.Args = gap.Args
	}
	switch {
	case err != nil || benchmark.IsLossy(read.Args) || benchmark.IsLossy([]byte(read.Tool)):
		read.Remedy = Redacted
	case gap.Answered:
		read.Remedy = Answered
	case read.Args.Kind() != '{':
		read.Remedy = NotObject
	case gap.Remote.Result.IsValid(): // the cases file is strict JSON
		read.Remedy, read.From, read.answer = Copy, gap.Remote.From, gap.Remote
	case gap.Awaited:
		read.Remedy = Awaited
	default:
		read.Remedy = FillIn
	}
	return read
}
