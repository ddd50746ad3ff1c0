package viewer

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// The most cases of one form. The team server's sends them in its address, which a
// proxy may hold to 8 KB.
const (
	maxAccepted  = 1000
	maxInCommand = 200
)

// offer is what accepting one case, or the cases of one cause, would do. It is the
// data of the template "offer".
type offer struct {
	// Changes can be accepted, and are all that the form shows and takes.
	Changes []change
	// LeftOut cannot be, and Settled pass by the project's checks as they are now.
	LeftOut, Settled aside
	// More counts the cases past the limit.
	More int
	// Cautions hold for all of Changes.
	Cautions []string

	// IsCause is false for the offer of one case.
	IsCause bool
	// Action is where the form goes, and At is the query that goes along.
	Action string
	At     place
	// Writes is false on the team server, where the form only asks for a page with a command.
	Writes bool
	// Reason is what the reader has typed before.
	Reason string

	grader *grade.Grader
}

// change is the cases whose acceptance reads the same.
type change struct {
	Differences, Waived []string
	// HasOthers says that they have causes beside the one that is offered.
	HasOthers bool
	Cases     []offered
}

// offered is one case of an offer.
type offered struct {
	caseRow
	Proposal  grade.Proposal
	HasOthers bool
	// Values are set in a cause's offer, where the case's own page is not in view.
	Values changedValues
	// Unticked is set if it is not taken unless the reader says so.
	Unticked bool
	// Note is what else to know of it, or why it is left out.
	Note string
	// Acceptance is the one that it has now, if any.
	Acceptance *benchmark.Acceptance
}

// aside is the first of some cases that a form does not take.
type aside struct {
	Cases []offered
	Total int
}

func (a *aside) add(c offered) {
	if a.Total++; a.Total <= rowsPerPage {
		a.Cases = append(a.Cases, c)
	}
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
	o := &offer{Action: casePath(line.RunID, line.ID) + "/accept", At: placeOf(r).withRepeat(line).in(line.RunID)}
	if err := v.fillOffer(r, o, run, []caseLine{line}); err != nil || (repeat.Verdict == grade.Passed && o.Settled.Total > 0) {
		return nil, err
	}
	return o, nil
}

func (v *viewer) offerCause(r *http.Request, run *gradedRun, lines []caseLine) (*offer, error) {
	o := &offer{IsCause: true, Action: acceptCausePath(r.PathValue("run"), r.PathValue("cause")), At: placeOf(r)}
	err := v.fillOffer(r, o, run, lines)
	for _, c := range o.cases() {
		if err == nil {
			c.Values, err = v.changedValues(r.Context(), o.grader, c)
		}
	}
	return o, err
}

func acceptCausePath(runID, key string) string {
	return RunPath(runID) + "/causes/" + url.PathEscape(key) + "/accept"
}

func (v *viewer) fillOffer(r *http.Request, o *offer, run *gradedRun, lines []caseLine) error {
	reviewer, err := v.newReviewer(run)
	if err != nil {
		return err
	}
	o.Writes, o.grader, o.Cautions = v.Project != nil, reviewer.grader, reviewer.cautions
	places, room := map[string]int{}, maxInCommand
	if o.Writes {
		o.Action, room = o.At.at(o.Action), maxAccepted
	}
	for i, line := range lines {
		if room == 0 {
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
			o.Settled.add(c)
		case leftOut:
			o.LeftOut.add(c)
		case acceptable:
			key := fmt.Sprintf("%q %t", c.Proposal.Changes, c.HasOthers)
			if _, seen := places[key]; !seen {
				places[key], o.Changes = len(o.Changes), append(o.Changes, change{Differences: c.Proposal.Changes, Waived: c.Proposal.Waived, HasOthers: c.HasOthers})
			}
			same := &o.Changes[places[key]]
			same.Cases, room = append(same.Cases, c), room-1
		}
	}
	o.arrange()
	return nil
}

// arrange puts first the changes that have no other cause, and ticks those alone. If
// there are none, then one change has two sides, as when a ticket takes the place of
// a refund, and the most common is ticked.
func (o *offer) arrange() {
	rank := map[bool]int{true: 1}
	slices.SortStableFunc(o.Changes, func(a, b change) int {
		return cmp.Or(rank[a.HasOthers]-rank[b.HasOthers], len(b.Cases)-len(a.Cases))
	})
	for i, c := range o.Changes {
		leads := i == 0 && (len(o.Changes) == 1 || len(c.Cases) > len(o.Changes[1].Cases))
		for j := range c.Cases {
			c.Cases[j].Unticked = c.HasOthers && !leads
		}
	}
}
