package grade

import "slices"

// Cause is one way in which cases left their expectations. It holds no case text.
type Cause struct {
	// Cause is the expectations' id, less what follows a #.
	Cause string `json:"cause"`
	// Detail is the first case's.
	Detail string   `json:"detail"`
	Cases  []string `json:"cases"`
}

// Causes groups the cases that failed by the first expectation that they broke.
func (s *Summary) Causes() []Cause {
	return s.group(func(run RunSummary) []Cause {
		if run.Verdict != Failed {
			return nil
		}
		return []Cause{{Cause: run.Cause(), Detail: run.Detail}}
	})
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
	return s.group(func(run RunSummary) (causes []Cause) {
		for _, outcome := range run.Unmet {
			if wanted(outcome) {
				causes = append(causes, Cause{Cause: outcome.Cause(), Detail: outcome.Detail})
			}
		}
		return causes
	})
}

// group puts the most common first.
func (s *Summary) group(causesOf func(RunSummary) []Cause) (groups []Cause) {
	places := map[string]int{}
	for _, c := range s.Cases {
		for _, run := range c.Runs {
			for _, cause := range causesOf(run) {
				if _, seen := places[cause.Cause]; !seen {
					places[cause.Cause], groups = len(groups), append(groups, cause)
				}
				if group := &groups[places[cause.Cause]]; len(group.Cases) == 0 || group.Cases[len(group.Cases)-1] != c.ID {
					group.Cases = append(group.Cases, c.ID)
				}
			}
		}
	}
	slices.SortStableFunc(groups, func(a, b Cause) int { return len(b.Cases) - len(a.Cases) })
	return groups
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
