package viewer

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const (
	causesPerPage = 10
	// triedPerCause is how many cases are read in search of one that can be accepted.
	triedPerCause = 20
)

// cause is one way in which cases did not pass.
type cause struct {
	grade.Result
	Key string
	// Cases has the worst first.
	Cases []caseLine
}

// causesOf puts failures before unknowns, and the most common first.
func causesOf(lines []caseLine) (causes []cause) {
	places := map[string]int{}
	for _, line := range lines {
		if line.Finding == nil {
			break
		}
		key := line.Shown.CauseKey()
		if _, seen := places[key]; !seen {
			places[key], causes = len(causes), append(causes, cause{Result: line.Shown.Result, Key: key})
		}
		causes[places[key]].Cases = append(causes[places[key]].Cases, line)
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return cmp.Or(cmp.Compare(a.Verdict, b.Verdict), len(b.Cases)-len(a.Cases)) })
	return causes
}

func (run *gradedRun) cause(key string) (_ cause, found bool) {
	if at := slices.IndexFunc(run.causes, func(c cause) bool { return c.Key == key }); at >= 0 {
		return run.causes[at], true
	}
	return cause{}, false
}

type causeRow struct {
	cause
	// See leads to its cases. Accept is empty unless one of them can be accepted.
	See, Accept string
	// Accepted counts those that have been since.
	Accepted int
	// Advice says what to do with a cause that is not accepted, and cannot be.
	Advice string
}

func (v *viewer) causeRows(r *http.Request, run *gradedRun, accepted map[string]bool) (paged[causeRow], error) {
	rows, at := paged[causeRow]{Pager: newPager(r, "causes", len(run.causes), causesPerPage)}, placeOf(r)
	if len(run.causes) == 0 {
		return rows, nil
	}
	reviewer, err := v.newReviewer(run)
	if err != nil {
		return rows, err
	}
	for _, c := range run.causes[rows.Pager.First-1 : rows.Pager.Last] {
		row := causeRow{cause: c, See: at.With("cause", c.Key, "q", "", "cases", "").Run() + "#cases"}
		if len(c.Cases) == 1 {
			row.See = cmp.Or(v.caseRow(r, c.Cases[0]).URL, row.See)
		}
		open := slices.DeleteFunc(slices.Clone(c.Cases), func(line caseLine) bool { return accepted[line.ID] })
		row.Accepted = len(c.Cases) - len(open)
		if err := row.offer(r, reviewer, open); err != nil {
			return rows, err
		}
		rows.Rows = append(rows.Rows, row)
	}
	return rows, nil
}

func (row *causeRow) offer(r *http.Request, rv *reviewer, open []caseLine) error {
	// Those that are sure to be left out come last, so that few need be read.
	slices.SortStableFunc(open, func(a, b caseLine) int { return cmp.Compare(rv.misgivings(a), rv.misgivings(b)) })
	for _, line := range open[:min(len(open), triedPerCause)] {
		c, standing, err := rv.consider(r.Context(), line, true)
		if err != nil {
			return err
		}
		if standing == acceptable {
			row.Accept, row.Advice = placeOf(r).at(acceptCausePath(r.PathValue("run"), row.Key)), ""
			return nil
		}
		row.Advice = cmp.Or(row.Advice, c.Note)
	}
	return nil
}
