package grade

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// AcceptOptions name an intended change.
type AcceptOptions struct {
	// Root holds the checks file.
	Root    string
	RunID   string
	CaseIDs []string
	// All takes every case that always failed in RunID and in the OtherRuns of its
	// job. Causes takes those that failed only for these, which may be ids, checks
	// or keys, and CaseIDs narrows it.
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
	var proposals []Proposal
	if options.All || len(options.Causes) > 0 {
		proposals, result.LeftOut, err = options.proposeMany(ctx, db, grader)
	} else {
		proposals, err = options.proposeNamed(ctx, db, grader)
	}
	if err != nil {
		return nil, err
	}
	for _, proposal := range proposals {
		result.Cases = append(result.Cases, proposal.Accepted)
	}
	return result, grader.Adopt(options.Root, options.Reason, proposals)
}

func (o AcceptOptions) proposeNamed(ctx context.Context, db Store, grader *Grader) (proposals []Proposal, _ error) {
	for _, id := range union(o.CaseIDs) {
		repeats, err := LoadRepeats(ctx, db, o.RunID, id)
		if err != nil {
			return nil, err
		}
		proposal, err := grader.Propose(o.RunID, repeats, o.Repeat)
		if err != nil {
			return nil, fmt.Errorf("case %s cannot be accepted: %w", id, err)
		}
		proposals = append(proposals, proposal)
	}
	return proposals, nil
}
