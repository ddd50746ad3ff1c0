package grade

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// Cause is one way in which cases left their expectations. It holds no case text.
type Cause struct {
	// Cause is the expectations' id, less what follows a #.
	Cause string `json:"cause"`
	// Detail is the first case's.
	Detail string   `json:"detail"`
	Cases  []string `json:"cases"`
	// Ways parts the cases if they broke it in more than one. Each has a key as its Cause.
	Ways []Cause `json:"ways,omitzero"`
}

// Causes groups the cases that failed by the first expectation that they broke.
func (s *Summary) Causes() []Cause {
	var groups grouping
	ways := map[string]*grouping{}
	for _, c := range s.Cases {
		if first := c.FirstFailure(); first != nil && first.Verdict == Failed {
			cause := first.Cause()
			ways[cause] = cmp.Or(ways[cause], &grouping{})
			groups.add(cause, first.Detail, c.ID)
			ways[cause].add(first.CauseKey(), first.Detail, c.ID)
		}
	}
	for i, group := range groups.causes {
		if own := ways[group.Cause].mostCommonFirst(); len(own) > 1 {
			groups.causes[i].Ways = own
		}
	}
	return groups.mostCommonFirst()
}

// EachWay has a cause for each way, which is how a person is shown them.
func EachWay(causes []Cause) []Cause {
	var all grouping
	for _, cause := range causes {
		if all.causes = append(all.causes, cause.Ways...); cause.Ways == nil {
			all.causes = append(all.causes, cause)
		}
	}
	return all.mostCommonFirst()
}

// Gist is the detail, less the place of one worker's log.
func (r Result) Gist() string {
	gist, _, _ := strings.Cut(r.Detail, benchspan.CauseLog)
	return gist
}

// incidental finds counts, timings, ids and paths. A status is matched only to be kept.
var incidental = regexp.MustCompile(`status \d+|\b\d\S*|\S*(?:/|\d\S*\d\S*\d)\S*`)

// CauseKey is the same for results that broke the same expectation first, in the
// same way. So a call with other arguments and one that was not made have two.
func (r Result) CauseKey() string { return causeKey(r.Cause(), r.Verdict, r.Detail) }

func causeKey(cause string, verdict Verdict, detail string) string {
	way := incidental.ReplaceAllStringFunc(Result{Detail: detail}.Gist(), func(found string) string {
		if strings.HasPrefix(found, "status ") {
			return found
		}
		return "#"
	})
	return cause + "." + shortHash(fmt.Append(nil, verdict, " ", way))[:6]
}

// Drift groups the cases by each way in which they left the recorded path.
func (s *Summary) Drift() []Cause {
	return s.groupUnmet(Outcome.isDrift)
}

// Advice groups the cases by each check of the user's that they did not pass, and
// that is not blocking. Judges have their own counts.
func (s *Summary) Advice() []Cause {
	return s.groupUnmet(func(outcome Outcome) bool { return outcome.Advisory && outcome.ID == "check:"+outcome.Check })
}

func (s *Summary) groupUnmet(wanted func(Outcome) bool) []Cause {
	var groups grouping
	for _, c := range s.Cases {
		for _, run := range c.Runs {
			for _, outcome := range run.Unmet {
				if wanted(outcome) {
					groups.add(outcome.Cause(), outcome.Detail, c.ID)
				}
			}
		}
	}
	return groups.mostCommonFirst()
}

type grouping struct {
	places map[string]int
	causes []Cause
}

// add takes all of one case before the next.
func (g *grouping) add(key, detail, caseID string) {
	if g.places == nil {
		g.places = map[string]int{}
	}
	if _, seen := g.places[key]; !seen {
		g.places[key], g.causes = len(g.causes), append(g.causes, Cause{Cause: key, Detail: detail})
	}
	if group := &g.causes[g.places[key]]; len(group.Cases) == 0 || group.Cases[len(group.Cases)-1] != caseID {
		group.Cases = append(group.Cases, caseID)
	}
}

func (g *grouping) mostCommonFirst() []Cause {
	slices.SortStableFunc(g.causes, func(a, b Cause) int { return len(b.Cases) - len(a.Cases) })
	return g.causes
}

// PassedAfterMiss counts the case runs that passed although a call went unanswered.
// They show how the agent takes an error, and not what it would do in production.
func (s *Summary) PassedAfterMiss() (count int) {
	for _, c := range s.Cases {
		for _, run := range c.Runs {
			if run.Verdict == Passed && run.AfterMiss != "" {
				count++
			}
		}
	}
	return count
}
