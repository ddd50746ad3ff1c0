package observe

import (
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// modelCall is one request to a model, however many spans report it.
type modelCall struct {
	// reports describe this call alone, the innermost first.
	reports []*node
	// around is the nearest model span that covers other calls too, such as
	// retries. It lends its surfaces and its model.
	around *node
	// share is set where that span alone has tokens: all of them are the first call's, and none the others'.
	share *int
}

// clockSlack is how far the times of spans in one process can be out of order,
// since JavaScript starts each span on a whole millisecond.
const clockSlack = 5_000_000

func (t *tree) modelCalls() []*modelCall {
	inner := map[*node]int{}
	for _, n := range t.nodes {
		if n.role == genai.RoleModel && n.above != nil && n.above.role == genai.RoleModel {
			inner[n.above]++
		}
	}
	var calls []*modelCall
	for _, n := range t.nodes {
		if n.role != genai.RoleModel || inner[n] > 0 {
			continue
		}
		call := &modelCall{reports: []*node{n}}
		for outer := n.above; outer != nil && outer.role == genai.RoleModel; outer = outer.above {
			if inner[outer] > 1 {
				call.around = outer
				break
			}
			call.reports = append(call.reports, outer)
		}
		calls = append(calls, call)
	}
	slices.SortFunc(calls, func(a, b *modelCall) int { return compareNodes(a.reports[0], b.reports[0]) })
	calls = withoutEchoes(calls)
	shareUsage(calls)
	return mergeReports(mergeReports(calls, byResponse), byUsage)
}

func shareUsage(calls []*modelCall) {
	hasOwn, isGiven := map[*node]bool{}, map[*node]bool{}
	for _, call := range calls {
		_, counted := call.count(benchspan.InputTokens)
		hasOwn[call.around] = hasOwn[call.around] || counted
	}
	for _, call := range calls {
		if call.around != nil && !hasOwn[call.around] {
			if call.share = new(1); isGiven[call.around] {
				call.share = new(0)
			}
			isGiven[call.around] = true
		}
	}
}

// likeness is what two reports of one call have in common.
type likeness struct {
	key           string
	input, output int
}

func byResponse(c *modelCall) likeness { return likeness{key: c.str(benchspan.CallKey)} }

func byUsage(c *modelCall) likeness {
	input, _ := c.count(benchspan.InputTokens)
	output, _ := c.count(benchspan.OutputTokens)
	return likeness{input: input, output: output}
}

// mergeReports joins calls that two instrumentations report in separate
// branches. Being alike is not enough, since a test double may give every
// answer the same id and usage.
func mergeReports(calls []*modelCall, likenessOf func(*modelCall) likeness) []*modelCall {
	const mostCandidates = 16 // keeps a flood of identical calls linear
	var merged []*modelCall
	recent := map[likeness][]*modelCall{}
	for _, call := range calls {
		like := likenessOf(call)
		candidates := recent[like]
		if i := slices.IndexFunc(candidates, call.isReportOf); i >= 0 && like != (likeness{}) {
			candidates[i].join(call)
			continue
		}
		recent[like] = append(candidates[max(0, len(candidates)-mostCandidates+1):], call)
		merged = append(merged, call)
	}
	return merged
}

// join orders the branches by instrumentation, so that the same one speaks for
// every call, whichever of their spans happened to start first.
func (c *modelCall) join(other *modelCall) {
	first, second := c.reports, other.reports
	if second[0].Str(benchspan.Reporter) < first[0].Str(benchspan.Reporter) {
		first, second = second, first
	}
	c.reports = slices.Concat(first, second)
}

func (c *modelCall) isReportOf(other *modelCall) bool {
	first := c.reports[0]
	key, otherKey := c.str(benchspan.CallKey), other.str(benchspan.CallKey)
	if !overlap(first, other.reports[0]) || (key != "" && otherKey != "" && key != otherKey) {
		return false
	}
	return !slices.ContainsFunc(other.reports, func(report *node) bool {
		return report.Str(benchspan.Reporter) == first.Str(benchspan.Reporter)
	})
}

// strs returns a fact from the first report that has it.
func (c *modelCall) strs(key string) []string {
	for _, report := range c.reports {
		if texts := report.strs(key); len(texts) > 0 {
			return texts
		}
	}
	return nil
}

func (c *modelCall) str(key string) string {
	if texts := c.strs(key); len(texts) > 0 {
		return texts[0]
	}
	return ""
}

// surface is strs, falling back on the span around the call and then on its
// agent's, which is where some frameworks put the prompt.
func (c *modelCall) surface(key string) []string {
	if hashes := c.strs(key); len(hashes) > 0 {
		return hashes
	}
	if c.around != nil && c.around.Str(key) != "" {
		return c.around.strs(key)
	}
	for _, report := range c.reports {
		if agent := report.above; agent != nil && agent.isAgent && !c.isCut(key) {
			return agent.strs(key)
		}
	}
	return nil
}

func (c *modelCall) isCut(key string) bool {
	return slices.Contains(c.list(benchspan.CutShort), surfaceOfHash[key])
}

func (c *modelCall) count(key string) (int, bool) {
	if c.share != nil {
		tokens, counted := c.around.Int(key)
		return *c.share * tokens, counted
	}
	for _, report := range c.reports {
		for _, n := range append([]*node{report}, report.logs...) {
			if count, ok := n.Int(key); ok {
				return count, true
			}
		}
	}
	return 0, false
}

// list returns a list fact from the first report that has it.
func (c *modelCall) list(key string) []string {
	for _, report := range c.reports {
		for _, n := range append([]*node{report}, report.logs...) {
			if items := n.Strs(key); len(items) > 0 {
				return items
			}
		}
	}
	return nil
}

func (c *modelCall) agent() string {
	for _, report := range c.reports {
		if report.agent != "" {
			return report.agent
		}
	}
	return ""
}
