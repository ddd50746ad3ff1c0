package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// AcceptOptions name an intended change.
type AcceptOptions struct {
	// Root holds the checks file.
	Root    string
	RunID   string
	CaseIDs []string
	// In place of CaseIDs, All takes every case that always failed in RunID and in the
	// OtherRuns of its job. Causes narrows that to those that failed only for these.
	All       bool
	Causes    []string
	OtherRuns []string
	Reason    string
	// Repeat is the one to take. The default is the first that did not pass.
	Repeat *int
}

// Accepted is what Accept wrote for one case. It holds no case text.
type Accepted struct {
	CaseID  string   `json:"caseId"`
	Repeat  int      `json:"repeat"`
	Changes []string `json:"changes"`
	Waived  []string `json:"waived"`
	// NotPassing counts the case's repeats in this run that do not pass now.
	NotPassing int `json:"notPassing"`
	// Unanswered means that an accepted write missed in this run, so that the next
	// is the first to show what the agent does after it.
	Unanswered bool `json:"unanswered,omitzero"`
}

// Acceptances is the outcome of Accept.
type Acceptances struct {
	File  string     `json:"file"`
	RunID string     `json:"runId"`
	Cases []Accepted `json:"cases"`
	// LeftOut are the failing cases that All or Causes did not take.
	LeftOut []LeftOut `json:"leftOut"`
}

// LeftOut is a case that was not accepted with the others.
type LeftOut struct {
	CaseID string `json:"caseId"`
	Why    string `json:"why"`
}

// Accept writes what some cases did in a run into the checks file, as what they
// must do from now on. If one that is named by its id cannot be accepted, it writes nothing.
func Accept(ctx context.Context, db Store, options AcceptOptions) (*Acceptances, error) {
	if strings.TrimSpace(options.Reason) == "" {
		return nil, errors.New("the reason is empty; reviewers will want one")
	}
	grader, err := Load(options.Root)
	if err != nil {
		return nil, err
	}
	result := &Acceptances{File: benchmark.ChecksFileName, RunID: options.RunID}
	if options.All || len(options.Causes) > 0 {
		if err := options.acceptMany(ctx, db, grader, result); err != nil {
			return nil, err
		}
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(options.CaseIDs))) {
		repeats, err := LoadRepeats(ctx, db, options.RunID, id)
		if err != nil {
			return nil, err
		}
		accepted, err := options.accept(grader, repeats)
		if err != nil {
			return nil, fmt.Errorf("case %s cannot be accepted: %w", id, err)
		}
		result.Cases = append(result.Cases, accepted)
	}
	return result, grader.File().Save(options.Root)
}

func (o AcceptOptions) accept(grader *Grader, repeats []CaseRun) (Accepted, error) {
	chosen, err := o.choose(grader, repeats)
	if err != nil {
		return Accepted{}, err
	}
	entry, err := grader.acceptance(chosen)
	if err != nil {
		return Accepted{}, err
	}
	entry.Reason, entry.Run = o.Reason, o.RunID
	file := grader.File()
	before := file.Cases[chosen.Case.ID].Accepted
	file.SetAccepted(chosen.Case.ID, entry)
	if result := grader.Grade(chosen); result.Verdict != Passed {
		file.SetAccepted(chosen.Case.ID, cmp.Or(before, &benchmark.Acceptance{}))
		return Accepted{}, fmt.Errorf("check %s would still be %s: %s", result.Check, result.Verdict, result.Detail)
	}
	accepted := Accepted{CaseID: chosen.Case.ID, Repeat: chosen.Repeat, Changes: entry.Changes, Waived: entry.Waive}
	if e, _ := chosen.evidence(); entry.Expect != nil {
		_, accepted.Unanswered = e.writesAsExpected(false)
	}
	for _, repeat := range repeats {
		if grader.Grade(repeat).Verdict != Passed {
			accepted.NotPassing++
		}
	}
	return accepted, nil
}

func (o AcceptOptions) choose(grader *Grader, repeats []CaseRun) (CaseRun, error) {
	if o.Repeat != nil {
		if *o.Repeat < 0 || *o.Repeat >= len(repeats) {
			return CaseRun{}, fmt.Errorf("the run has no repeat %d, only 0 to %d", *o.Repeat, len(repeats)-1)
		}
		repeats = repeats[*o.Repeat:][:1]
	}
	for _, verdict := range []Verdict{Failed, Unknown} {
		if at := slices.IndexFunc(repeats, func(run CaseRun) bool { return grader.Grade(run).Verdict == verdict }); at >= 0 {
			return repeats[at], nil
		}
	}
	return CaseRun{}, errors.New("it passes already")
}
