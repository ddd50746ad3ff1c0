package viewer

import (
	"cmp"
	"net/http"
	"reflect"
	"slices"

	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// The groups of expectations, in the page's order.
const (
	groupUnmet = iota
	groupAdvice
	groupDrift
	groupWavers
	groupSteady
)

var groupNames = [...]string{"Did not hold", "Your checks that do not block", "Drift, which fails nothing", "Held here, and not always", ""}

// expectations is a case's, each with how often it held.
type expectations struct {
	history
	// Steady held every time, and Listed are the others.
	Listed, Steady paged[expectationRow]
}

// SteadyIDs names those of the page.
func (e expectations) SteadyIDs() (ids []string) {
	for _, row := range e.Steady.Rows {
		ids = append(ids, row.ID)
	}
	return ids
}

type expectationRow struct {
	grade.Outcome
	remarks
	// Heading is set on the first row of a group.
	Heading string
	// Twins are the ids of the next expectations, of which the row would say the same.
	Twins []string
	Own   tally
	// Fresh and Baseline are nil if there are no such runs.
	Fresh, Baseline *tally
	Earlier         []tally
	group           int
}

// tally counts the graded case runs in which an expectation held.
type tally struct{ Held, Runs int }

func tallyOf(c *grade.CaseSummary, id string) (t tally) {
	for _, outcome := range c.Outcomes(id) {
		if outcome.Verdict == grade.Passed {
			t.Held++
		}
		if outcome.Verdict == grade.Passed || outcome.Verdict == grade.Failed {
			t.Runs++
		}
	}
	return t
}

// Word is for a mark that stands for the tally.
func (t tally) Word() string {
	switch {
	case t.Runs == 0:
		return "ungraded"
	case t.Held == t.Runs:
		return "always"
	case t.Held == 0:
		return "never"
	}
	return "sometimes"
}

func (view *caseView) expectations(r *http.Request, past history) expectations {
	outcomes := slices.Clone(view.Repeat.Unmet)
	for _, id := range view.Expectations {
		if outcome, isAsked := view.Repeat.Of(id); isAsked && outcome.Verdict == grade.Passed {
			outcomes = append(outcomes, outcome)
		}
	}
	isAdvisory := map[string]bool{}
	for _, outcome := range view.Standard.Outcomes {
		isAdvisory[outcome.ID] = outcome.Advisory
	}
	for _, run := range view.Runs {
		for _, outcome := range run.Unmet {
			isAdvisory[outcome.ID] = outcome.Advisory
		}
	}
	var listed, steady []expectationRow
	for _, outcome := range outcomes {
		if outcome.Verdict == grade.Passed {
			outcome.Advisory = isAdvisory[outcome.ID]
		}
		if row := past.row(view.CaseSummary, outcome); row.group == groupSteady {
			steady = append(steady, row)
		} else {
			listed = append(listed, row)
		}
	}
	slices.SortStableFunc(listed, func(a, b expectationRow) int { return cmp.Compare(a.group, b.group) })
	shown := expectations{past, pageOf(r, "expectations", joinTwins(listed)), pageOf(r, "held", steady)}
	isFramed := view.Blame.Link != ""
	for i, row := range shown.Listed.Rows {
		if i == 0 || row.group != shown.Listed.Rows[i-1].group {
			shown.Listed.Rows[i].Heading = groupNames[row.group]
		}
		// What is about no one call is framed here.
		if !isFramed {
			shown.Listed.Rows[i].remarks = view.Blame.on(func(outcome grade.Outcome) bool {
				return outcome.ID == row.ID || slices.Contains(row.Twins, outcome.ID)
			})
		}
	}
	return shown
}

// joinTwins makes one row of an entity's fields that a single lost write left different.
func joinTwins(rows []expectationRow) (joined []expectationRow) {
	unnumbered := func(row expectationRow) expectationRow {
		row.ID, row.Twins = row.Cause(), nil
		return row
	}
	for _, row := range rows {
		if last := len(joined) - 1; last >= 0 && reflect.DeepEqual(unnumbered(joined[last]), unnumbered(row)) {
			joined[last].Twins = append(joined[last].Twins, row.ID)
		} else {
			joined = append(joined, row)
		}
	}
	return joined
}

func (h history) row(c *grade.CaseSummary, outcome grade.Outcome) expectationRow {
	row := expectationRow{Outcome: outcome, Own: tallyOf(c, outcome.ID), group: groupSteady}
	all := []tally{row.Own}
	if h.Fresh != nil {
		row.Fresh = new(tallyOf(h.Fresh, outcome.ID))
		all = append(all, *row.Fresh)
	}
	if h.Baseline != nil {
		held, runs := h.baseline.Held(h.Baseline.c, outcome)
		row.Baseline, all = &tally{held, runs}, append(all, tally{held, runs})
	}
	for _, run := range h.Earlier {
		row.Earlier = append(row.Earlier, tallyOf(run.c, outcome.ID))
	}
	switch {
	case outcome.Standing() == "drift":
		row.group = groupDrift
	case outcome.Verdict != grade.Passed && outcome.Advisory:
		row.group = groupAdvice
	case outcome.Verdict != grade.Passed:
		row.group = groupUnmet
	case slices.ContainsFunc(append(all, row.Earlier...), func(t tally) bool { return t.Held < t.Runs }):
		row.group = groupWavers
	}
	return row
}
