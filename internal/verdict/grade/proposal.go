package grade

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// ErrPassesAlready is why a case that has nothing to accept cannot be accepted.
var ErrPassesAlready = errors.New("it passes already")

// Proposal is what accepting one case would write, but for the reason.
type Proposal struct {
	Accepted
	// Result is the chosen repeat's, by the checks as they are.
	Result Result
	// Digest changes with what would be written, and with what that would replace.
	Digest string

	entry benchmark.Acceptance
}

// Propose works out the acceptance of one of a case's repeats, or says why there
// can be none. A nil repeat is the first that did not pass. It changes nothing.
func (g *Grader) Propose(runID string, repeats []CaseRun, repeat *int) (Proposal, error) {
	chosen, err := g.choose(repeats, repeat)
	if err != nil {
		return Proposal{}, err
	}
	entry, err := g.acceptance(chosen)
	if err != nil {
		return Proposal{}, err
	}
	entry.Run = runID
	after := g.accepting(chosen.Case.ID, entry)
	if result := after.Grade(chosen); result.Verdict != Passed {
		return Proposal{}, fmt.Errorf("check %s would still be %s: %s", result.Check, result.Verdict, result.Detail)
	}
	exchange, err := json.Marshal([]*benchmark.Acceptance{g.file.Cases[chosen.Case.ID].Accepted, entry}, json.Deterministic(true))
	proposal := Proposal{
		Accepted: Accepted{CaseID: chosen.Case.ID, Repeat: chosen.Repeat, Changes: entry.Changes, Waived: entry.Waive},
		Result:   g.Grade(chosen), Digest: shortHash(exchange), entry: *entry,
	}
	if e, _ := chosen.evidence(); entry.Expect != nil {
		_, proposal.Unanswered = e.writesAsExpected(false)
	}
	for _, other := range repeats {
		if after.Grade(other).Verdict != Passed {
			proposal.NotPassing++
		}
	}
	return proposal, err
}

func (g *Grader) choose(repeats []CaseRun, repeat *int) (CaseRun, error) {
	if repeat != nil {
		at := slices.IndexFunc(repeats, func(run CaseRun) bool { return run.Repeat == *repeat })
		if at < 0 {
			return CaseRun{}, fmt.Errorf("the run has no repeat %d, only 0 to %d", *repeat, len(repeats)-1)
		}
		repeats = repeats[at:][:1]
	}
	for _, verdict := range []Verdict{Failed, Unknown} {
		if at := slices.IndexFunc(repeats, func(run CaseRun) bool { return g.Grade(run).Verdict == verdict }); at >= 0 {
			return repeats[at], nil
		}
	}
	return CaseRun{}, ErrPassesAlready
}

// accepting gives a grader for that one case, as it would be graded with the entry.
func (g *Grader) accepting(caseID string, entry *benchmark.Acceptance) *Grader {
	after, file := *g, *g.file
	after.file, file.Cases = &file, nil
	file.SetAccepted(caseID, entry)
	return &after
}

// ErrChecksChanged is why proposals that were sound are no longer.
var ErrChecksChanged = errors.New(benchmark.ChecksFileName + " changed meanwhile, so nothing was accepted; try again")

// Adopt writes the grader's proposals into the checks file in root. It keeps what
// others have written for other cases since the grader was loaded.
func (g *Grader) Adopt(root, reason string, proposals []Proposal) error {
	defer textfile.LockFolder(root)()
	file, err := benchmark.LoadChecksFile(root)
	if err != nil {
		return err
	}
	then, thenErr := groundsOf(proposals, *g.file)
	now, nowErr := groundsOf(proposals, *file)
	if err := errors.Join(thenErr, nowErr); err != nil || !bytes.Equal(then, now) {
		return cmp.Or(err, ErrChecksChanged)
	}
	for _, proposal := range proposals {
		proposal.entry.Reason = reason
		file.SetAccepted(proposal.CaseID, &proposal.entry)
	}
	return file.Save(root)
}

// groundsOf is the part of a checks file that some proposals rest on.
func groundsOf(proposals []Proposal, file benchmark.ChecksFile) ([]byte, error) {
	own := map[string]benchmark.CaseNotes{}
	for _, proposal := range proposals {
		own[proposal.CaseID] = file.Cases[proposal.CaseID]
	}
	file.Cases = own
	return file.Encode()
}
