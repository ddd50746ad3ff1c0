package viewer

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// maxOffered keeps a form, and the command that it may give, within their limits.
const maxOffered = 1000

// offer is what accepting one case, or the cases of one cause, would do. It is the
// data of the template "offer".
type offer struct {
	// Changes can be accepted, and are all that the form shows and takes.
	Changes []change
	// LeftOut cannot be, and Settled pass by the project's checks as they are now.
	LeftOut, Settled []offered
	// More counts the cases past maxOffered.
	More int
	// Cautions hold for all of Changes.
	Cautions []string

	// IsCause is false for the offer of one case.
	IsCause bool
	// Action is where the form goes. Writes is false on the team server, which gives a command.
	Action string
	Writes bool
	// Reason is what the reader has typed before.
	Reason string

	grader *grade.Grader
}

// change is the cases whose acceptance reads the same.
type change struct {
	Differences, Waived []string
	Cases               []offered
}

// offered is one case of an offer.
type offered struct {
	caseRow
	Proposal grade.Proposal
	// Unticked is set if the reader has left it out.
	Unticked bool
	// Note is what else to know of it, or why it is left out.
	Note string
	// Acceptance is the one that it has now, if any.
	Acceptance *benchmark.Acceptance
}

func (o *offer) cases() (cases []*offered) {
	for _, c := range o.Changes {
		for i := range c.Cases {
			cases = append(cases, &c.Cases[i])
		}
	}
	return cases
}

// Count is the number of cases that can be accepted.
func (o *offer) Count() int { return len(o.cases()) }

// offerCase gives nil for a repeat that passed, and still does.
func (v *viewer) offerCase(r *http.Request, run *gradedRun, line caseLine, repeat grade.RunSummary) (*offer, error) {
	line.Shown = repeat
	o := &offer{Action: placeOf(r).acceptCase(line)}
	if err := v.fillOffer(r, o, run, []caseLine{line}); err != nil || (repeat.Verdict == grade.Passed && len(o.Settled) > 0) {
		return nil, err
	}
	return o, nil
}

func (v *viewer) offerCause(r *http.Request, run *gradedRun, lines []caseLine) (*offer, error) {
	o := &offer{IsCause: true, Action: placeOf(r).acceptCause(r.PathValue("run"), r.PathValue("cause"))}
	return o, v.fillOffer(r, o, run, lines)
}

func (v *viewer) fillOffer(r *http.Request, o *offer, run *gradedRun, lines []caseLine) error {
	reviewer, err := v.newReviewer(run)
	if err != nil {
		return err
	}
	o.Writes, o.grader, o.Cautions = v.Project != nil, reviewer.grader, reviewer.cautions
	places, count := map[string]int{}, 0
	for i, line := range lines {
		if count == maxOffered {
			o.More = len(lines) - i
			break
		}
		c, standing, err := reviewer.consider(r.Context(), line, o.IsCause)
		if err != nil {
			return err
		}
		c.caseRow = v.caseRow(r, line)
		switch standing {
		case settled:
			o.Settled = append(o.Settled, c)
		case leftOut:
			o.LeftOut = append(o.LeftOut, c)
		case acceptable:
			key := strings.Join(c.Proposal.Changes, "\n")
			if _, seen := places[key]; !seen {
				places[key], o.Changes = len(o.Changes), append(o.Changes, change{Differences: c.Proposal.Changes, Waived: c.Proposal.Waived})
			}
			same := &o.Changes[places[key]]
			same.Cases, count = append(same.Cases, c), count+1
		}
	}
	slices.SortStableFunc(o.Changes, func(a, b change) int { return len(b.Cases) - len(a.Cases) })
	return nil
}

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
	if err == nil && withOthers {
		err = grade.AcceptOptions{Causes: []string{line.Shown.Cause()}}.Doubt(c.Proposal.Result, rv.passed[line.ID])
	}
	switch doubt, isDoubt := errors.AsType[*grade.Doubt](err); {
	case errors.Is(err, grade.ErrPassesAlready):
		return c, settled, nil
	case line.Shown.Verdict == grade.Unknown, c.Proposal.Result.Verdict == grade.Unknown:
		c.Note = "It was not proved either way, so there is no change to accept. Remove the cause, and run it again."
	case isDoubt:
		c.Note = sentence(doubt.Why) + ". Open it, to decide about it alone."
	case err != nil:
		c.Note = sentence(err.Error()) + ". Fix that, and run the case again."
	case rv.pinned != nil && !rv.pinned[line.ID]:
		c.Note = "It is not pinned in this project, so an accepted change would apply to nothing."
	default:
		c.Note = rv.noteOn(c)
		return c, acceptable, nil
	}
	return c, leftOut, nil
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
