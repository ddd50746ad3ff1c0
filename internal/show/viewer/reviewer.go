package viewer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

type offerStanding int

const (
	acceptable offerStanding = iota
	leftOut
	settled
)

// reviewer asks the grader what each case of one run would come to.
type reviewer struct {
	db grade.Store
	// grader has the project's checks as they are now, or on the team server the job's.
	grader *grade.Grader
	// passed has the cases that did so in some run of the job.
	passed map[string]bool
	// pinned is nil if that is not known.
	pinned   map[string]bool
	cautions []string
}

func (v *viewer) newReviewer(run *gradedRun) (_ *reviewer, err error) {
	rv := &reviewer{db: v.db, grader: run.grader, passed: map[string]bool{}}
	for _, other := range run.result.Runs() {
		for _, c := range other.Cases {
			rv.passed[c.ID] = rv.passed[c.ID] || c.Counts().Passed > 0
		}
	}
	if v.Project == nil {
		return rv, nil
	}
	if lockfile, err := benchmark.LoadLockfile(v.Project.Root); err != nil {
		rv.cautions = append(rv.cautions, "This project has no lockfile that can be read, so the run may be another project's. The viewer's --root names the project.")
	} else {
		rv.pinned = map[string]bool{}
		for _, c := range lockfile.Cases {
			rv.pinned[c.ID] = true
		}
		if lockfile.Benchmark.VersionID != run.VersionID {
			rv.cautions = append(rv.cautions, "This run is of another version than the one that is pinned now. Run again afterwards, to see that the change still holds.")
		}
	}
	rv.grader, err = v.checks()
	return rv, err
}

// consider is stricter with a case that would be accepted along with others.
func (rv *reviewer) consider(ctx context.Context, line caseLine, withOthers bool) (c offered, _ offerStanding, _ error) {
	repeats, err := line.LoadRepeats(ctx, rv.db, line.RunID)
	if err != nil {
		return c, leftOut, err
	}
	c.Acceptance = rv.grader.File().Cases[line.ID].Accepted
	c.Proposal, err = rv.grader.Propose(line.RunID, repeats, &line.Shown.Repeat)
	c.HasOthers = slices.ContainsFunc(c.Proposal.Result.CauseKeys(), func(key string) bool { return key != line.Shown.CauseKey() })
	switch doubt := c.Proposal.Result.Doubt(rv.passed[line.ID]); {
	case errors.Is(err, grade.ErrPassesAlready):
		return c, settled, nil
	case line.Shown.Verdict == grade.Unknown, c.Proposal.Result.Verdict == grade.Unknown:
		c.Note = "It was not proved either way, so there is no change to accept. Remove the cause, and run it again."
	case err != nil:
		c.Note = sentence(err.Error()) + ". Fix that, and run the case again."
	case rv.isUnpinned(line):
		c.Note = "It is not pinned in this project, so an accepted change would apply to nothing."
	case withOthers && doubt != "":
		c.Note = sentence(doubt) + ". Open the case to decide about it alone."
	default:
		c.Note = rv.noteOn(c)
		return c, acceptable, nil
	}
	return c, leftOut, nil
}

func (rv *reviewer) isUnpinned(line caseLine) bool { return rv.pinned != nil && !rv.pinned[line.ID] }

// misgivings is 1 if a case's summary shows already that it will not be accepted with others.
func (rv *reviewer) misgivings(line caseLine) int {
	if rv.isUnpinned(line) || line.Shown.Doubt(rv.passed[line.ID]) != "" {
		return 1
	}
	return 0
}

func (rv *reviewer) noteOn(c offered) string {
	var notes []string
	if rv.passed[c.Proposal.CaseID] {
		notes = append(notes, "It also passed, so this may be a slip. Once you accept this, what it did then may fail.")
	} else if c.Proposal.NotPassing > 0 {
		notes = append(notes, fmt.Sprintf("%s did something else, and would still not pass.", count(c.Proposal.NotPassing, "other repeat")))
	}
	if c.Acceptance != nil {
		notes = append(notes, fmt.Sprintf("This replaces the change that was accepted as “%s”.", c.Acceptance.Reason))
	}
	return strings.Join(notes, " ")
}
