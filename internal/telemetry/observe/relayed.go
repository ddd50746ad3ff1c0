package observe

import (
	"cmp"
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// Under the model seam the runner has a span for each request to the model. An instrumented
// agent has one too, around all the rounds that it took for one call.

func (n *node) isRelayed() bool { return n.Bool(benchspan.Relayed) }

// adoptRelayed makes each of the runner's model spans a child of the agent's that fits it
// closest, from which it has its agent. The nodes are in order of their start.
func adoptRelayed(nodes []*node) {
	const mostParallel = 64
	own := slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return n.role != genai.RoleModel || n.IsLog || n.isRelayed() })
	for _, n := range nodes {
		if !n.isRelayed() {
			continue
		}
		started := startedBy(own, n.Start+clockSlack)
		around := slices.DeleteFunc(slices.Clone(own[max(0, started-mostParallel):started]), func(other *node) bool { return other.End+clockSlack < n.End })
		if len(around) == 0 {
			continue
		}
		hasKey := func(other *node) bool { return other.Str(benchspan.CallKey) == n.Str(benchspan.CallKey) }
		if slices.ContainsFunc(around, hasKey) {
			around = slices.DeleteFunc(around, func(other *node) bool { return !hasKey(other) })
		}
		n.parent = slices.MinFunc(around, func(a, b *node) int {
			return cmp.Or(cmp.Compare(gap(a, n), gap(b, n)), cmp.Compare(a.duration(), b.duration()))
		})
	}
}

// gap is by how much a span misses being around another, to the millisecond that JavaScript's clock has.
func gap(around, n *node) pcommon.Timestamp {
	const millisecond = 1_000_000
	return (max(around.Start, n.Start) - n.Start + max(n.End, around.End) - around.End) / millisecond
}

func startedBy(nodes []*node, at pcommon.Timestamp) int {
	started, _ := slices.BinarySearchFunc(nodes, at+1, func(n *node, at pcommon.Timestamp) int { return cmp.Compare(n.Start, at) })
	return started
}

// withoutEchoes drops the agent's further reports of calls that the runner relayed. The calls are in order of their start.
func withoutEchoes(calls []*modelCall) []*modelCall {
	var relayed []*node
	for _, call := range calls {
		if call.reports[0].isRelayed() {
			relayed = append(relayed, call.reports[0])
		}
	}
	return slices.DeleteFunc(calls, func(call *modelCall) bool {
		own := call.reports[0]
		last := startedBy(relayed, own.End) - 1
		return !own.isRelayed() && last >= 0 && (own.IsLog || own.Start <= relayed[last].End)
	})
}
