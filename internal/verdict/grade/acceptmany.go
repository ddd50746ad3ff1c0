package grade

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// failing is a case that failed in some run of a job.
type failing struct {
	*CaseSummary
	runID string
	// alsoPassed is set if any repeat of any run did.
	alsoPassed bool
}

func (o AcceptOptions) acceptMany(ctx context.Context, db Store, grader *Grader, result *Acceptances) error {
	cases, ungraded, err := o.failingCases(ctx, db, grader)
	if err != nil {
		return err
	}
	var causes []string
	for _, c := range cases {
		named, others := o.sortCauses(c.FirstFailure().Result)
		if causes = append(causes, others...); len(named) == 0 {
			continue
		}
		var accepted Accepted
		switch {
		case c.alsoPassed:
			err = errors.New("it also passed, so this may be a slip; name it with --case if it is not")
		case c.FirstFailure().Cause() == "answer":
			err = errors.New("it gave no answer; name it with --case if that is intended")
		case len(others) > 0:
			err = fmt.Errorf("it also fails for %s", strings.Join(others, " and "))
		default:
			repeats, loadErr := c.load(ctx, db)
			if loadErr != nil {
				return loadErr
			}
			one := o
			one.RunID = c.runID
			accepted, err = one.accept(grader, repeats)
		}
		if err != nil {
			result.LeftOut = append(result.LeftOut, LeftOut{c.ID, err.Error()})
		} else {
			result.Cases = append(result.Cases, accepted)
		}
	}
	switch {
	case len(result.Cases) > 0:
		for _, id := range ungraded {
			result.LeftOut = append(result.LeftOut, LeftOut{id, "it was not graded, or the job stopped before it; `benchcol run` runs every case"})
		}
		return nil
	case len(result.LeftOut) > 0:
		return fmt.Errorf("none of %s can be accepted; as for %s, %s",
			terminal.Count(len(result.LeftOut), "case"), result.LeftOut[0].CaseID, result.LeftOut[0].Why)
	case len(causes) > 0:
		return fmt.Errorf("no case failed for that cause; the run has %s", strings.Join(union(causes), ", "))
	}
	return errors.New("no case failed")
}

func (o AcceptOptions) failingCases(ctx context.Context, db Store, grader *Grader) (cases []failing, ungraded []string, _ error) {
	seen, passed := map[string]bool{}, map[string]bool{}
	for _, runID := range append([]string{o.RunID}, o.OtherRuns...) {
		summary, err := grader.GradeRun(ctx, db, runID)
		if err != nil {
			return nil, nil, err
		}
		for i, c := range summary.Cases {
			counts := c.Counts()
			if passed[c.ID] = passed[c.ID] || counts.Passed > 0; counts.Failed > 0 && !seen[c.ID] {
				seen[c.ID], cases = true, append(cases, failing{CaseSummary: &summary.Cases[i], runID: runID})
			}
		}
	}
	for i, c := range cases {
		cases[i].alsoPassed = passed[c.ID]
	}
	return cases, slices.DeleteFunc(sortedKeys(passed), func(id string) bool { return passed[id] || seen[id] }), nil
}

// sortCauses parts a failure's causes into those that were asked for and the rest.
// Where a call changed, so may the end state and the answer, which are no causes then.
func (o AcceptOptions) sortCauses(result Result) (named, others []string) {
	var callChanged bool
	for _, outcome := range result.Unmet {
		switch cause := outcome.Cause(); {
		case outcome.Advisory || outcome.Verdict != Failed:
		case o.All || slices.Contains(o.Causes, cause) || slices.Contains(o.Causes, outcome.Check):
			named = append(named, cause)
		case !callChanged || (outcome.Kind != Answer && outcome.Check != "end_state"):
			others = append(others, cause)
		}
		callChanged = callChanged || (outcome.Kind == Effect && outcome.Check != "end_state")
	}
	return union(named), union(others)
}

func (c failing) load(ctx context.Context, db Store) (repeats []CaseRun, _ error) {
	for _, run := range c.Runs {
		repeat, err := LoadCaseRun(ctx, db, benchspan.CaseRun{RunID: c.runID, CaseID: c.ID, Repeat: run.Repeat}, c.Case)
		if err != nil {
			return nil, err
		}
		repeats = append(repeats, repeat)
	}
	return repeats, nil
}
