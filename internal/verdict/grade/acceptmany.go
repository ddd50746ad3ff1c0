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

func (o AcceptOptions) proposeMany(ctx context.Context, db Store, grader *Grader) (proposals []Proposal, leftOut []LeftOut, _ error) {
	cases, ungraded, err := o.failingCases(ctx, db, grader)
	if err != nil {
		return nil, nil, err
	}
	var causes []string
	unmet := map[string]bool{}
	for _, id := range o.CaseIDs {
		unmet[id] = true
	}
	for _, c := range cases {
		named, others := o.sortCauses(c.FirstFailure().Result)
		if causes = append(causes, others...); len(named) == 0 || (len(o.CaseIDs) > 0 && !unmet[c.ID]) {
			continue
		}
		delete(unmet, c.ID)
		var proposal Proposal
		switch doubt := c.FirstFailure().Doubt(c.alsoPassed); {
		case doubt != "" && (c.alsoPassed || len(o.CaseIDs) == 0): // no answer is meant, if the case and the cause are both named
			err = fmt.Errorf("%s; name it with --case alone if it is intended", doubt)
		case len(others) > 0:
			err = fmt.Errorf("it also fails for %s", strings.Join(o.causesOfKeys(others), " and "))
		default:
			repeats, loadErr := c.LoadRepeats(ctx, db, c.runID)
			if loadErr != nil {
				return nil, nil, loadErr
			}
			proposal, err = grader.Propose(c.runID, repeats, nil)
		}
		if err != nil {
			leftOut = append(leftOut, LeftOut{c.ID, err.Error()})
		} else {
			proposals = append(proposals, proposal)
		}
	}
	for _, id := range sortedKeys(unmet) {
		leftOut = append(leftOut, LeftOut{id, "it did not fail for that cause in run " + o.RunID})
	}
	switch {
	case len(proposals) > 0 && len(o.CaseIDs) > 0:
		return proposals, leftOut, nil
	case len(proposals) > 0:
		for _, id := range ungraded {
			leftOut = append(leftOut, LeftOut{id, "it was not graded, or the job stopped before it; `benchcol run` runs every case"})
		}
		return proposals, leftOut, nil
	case len(leftOut) > 0:
		return nil, nil, fmt.Errorf("none of %s can be accepted; as for %s, %s", terminal.Count(len(leftOut), "case"), leftOut[0].CaseID, leftOut[0].Why)
	case len(causes) > 0:
		return nil, nil, fmt.Errorf("no case failed for that cause; the run has %s", strings.Join(o.causesOfKeys(causes), ", "))
	}
	return nil, nil, errors.New("no case failed")
}

// Doubt is why a failure may not be accepted along with others, or "".
func (r Result) Doubt(alsoPassed bool) string {
	switch {
	case alsoPassed:
		return "it also passed, so this may be a slip"
	case r.Cause() == "answer":
		return "it gave no answer"
	}
	return ""
}

// CauseKeys lists all that a failure fails for, as AcceptOptions.Causes must to take it.
func (r Result) CauseKeys() []string {
	_, keys := AcceptOptions{}.sortCauses(r)
	return keys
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

// sortCauses gives the keys of a failure's causes: those that were asked for, and the rest.
// Where a call changed, so may the end state and the answer, which are no causes then.
func (o AcceptOptions) sortCauses(result Result) (named, others []string) {
	var callChanged bool
	for _, outcome := range result.Unmet {
		key := causeKey(outcome.Cause(), outcome.Verdict, outcome.Detail)
		switch {
		case outcome.Advisory || outcome.Verdict != Failed:
		case o.All || slices.ContainsFunc(o.Causes, func(name string) bool { return name == key || name == outcome.Cause() || name == outcome.Check }):
			named = append(named, key)
		case !callChanged || (outcome.Kind != Answer && outcome.Check != "end_state"):
			others = append(others, key)
		}
		callChanged = callChanged || (outcome.Kind == Effect && outcome.Check != "end_state")
	}
	return union(named), union(others)
}

// causesOfKeys spells keys for a person, less the way unless one that was asked for has the same id.
func (o AcceptOptions) causesOfKeys(keys []string) (causes []string) {
	for _, key := range keys {
		id := key[:strings.LastIndexByte(key, '.')]
		if slices.ContainsFunc(o.Causes, func(name string) bool { return strings.HasPrefix(name, id+".") }) {
			id = key
		}
		causes = append(causes, id)
	}
	return union(causes)
}

// LoadRepeats reads the case runs that were summarized, from the run that has them.
func (c *CaseSummary) LoadRepeats(ctx context.Context, db Store, runID string) (repeats []CaseRun, _ error) {
	for _, run := range c.Runs {
		repeat, err := LoadCaseRun(ctx, db, benchspan.CaseRun{RunID: runID, CaseID: c.ID, Repeat: run.Repeat}, c.Case)
		if err != nil {
			return nil, err
		}
		repeats = append(repeats, repeat)
	}
	return repeats, nil
}
