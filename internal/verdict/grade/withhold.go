package grade

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/telemetry/observe"
)

// withholdTools takes a name out of the summary if every call to it was marked
// as invented. One that another case vouches for, or that ran, is real code.
func (s *Summary) withholdTools(invented map[string]int) {
	names := slices.DeleteFunc(sortedKeys(invented), func(name string) bool { return invented[name] < s.Tools[name].Calls })
	var pairs []string
	// The longest comes first, since one name may start with another.
	for _, name := range slices.SortedFunc(slices.Values(names), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		pairs = append(pairs, name, observe.UnknownTool)
		count := s.Tools[name]
		delete(s.Tools, name)
		s.Tools.Merge(observe.ToolUse{observe.UnknownTool: count})
	}
	if len(pairs) == 0 {
		return
	}
	withhold := strings.NewReplacer(pairs...).Replace
	for _, c := range s.Cases {
		for i, id := range c.Expectations {
			c.Expectations[i] = withhold(id)
		}
		for i, run := range c.Runs {
			c.Runs[i].Detail, c.Runs[i].AfterMiss = withhold(run.Detail), withhold(run.AfterMiss)
			for j, outcome := range run.Unmet {
				run.Unmet[j].ID, run.Unmet[j].Detail = withhold(outcome.ID), withhold(outcome.Detail)
			}
		}
	}
}
