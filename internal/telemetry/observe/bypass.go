package observe

import (
	"cmp"
	"maps"
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// Bypassed names, in order, the tools of one case run that have a span of the
// agent's with no call to the world behind it. Without the runner's spans
// there is nothing to compare, and it returns none.
func Bypassed(facts []benchspan.Facts) []string {
	t := newTree(facts)
	if len(t.runner) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(t.bypasses()))
}

// bypasses counts each tool's spans that no call to the world accounts for.
// Spans are matched to calls by name and number, not by time or parent, which
// differ from one seam and instrumentation to the next.
func (t *tree) bypasses() map[string]int {
	world := t.worldCalls()
	spans := t.toolSpans()
	delegating, agents := t.delegatingTools(), t.agentNames()
	suspects := map[string][]*node{}
	for name, all := range spans {
		for _, n := range all {
			if n.Str(benchspan.Executor) == string(genai.ExecutorNone) || world.claimPause(name, n) {
				continue
			}
			if n.Str(benchspan.Executor) != "" || delegating[n] || isHandOff(name, agents) || world.ranLive(n.above) {
				world.claim(name, 1, exactly) // its call, if it made one, excuses no other span
			} else {
				suspects[name] = append(suspects[name], n)
			}
		}
	}
	// A tool that is on the seam can fail before it gets there, on its arguments
	// or because a refusal aborted the turn.
	unanswered := map[string]int{}
	for name, all := range suspects {
		onSeam := name == "" || world.knows(name)
		for _, n := range all {
			if !n.Failed || (!onSeam && !world.refusedBy(n.End)) {
				unanswered[name]++
			}
		}
	}
	for _, match := range []matching{exactly, lessPrefix, anyName} {
		for _, name := range slices.Sorted(maps.Keys(unanswered)) {
			unanswered[name] -= world.claim(name, unanswered[name], match)
		}
	}
	bypasses := map[string]int{}
	for name, count := range unanswered {
		if count > 0 {
			bypasses[orUnnamed(name)] = count
		}
	}
	return bypasses
}

// worldCalls is the runner's record of a case run's calls, by plain name.
type worldCalls struct {
	unclaimed    map[string]int
	live         map[string]bool
	pauses       map[string]int
	prefixed     map[string][]string // a name less its prefix, to the full names
	firstRefusal pcommon.Timestamp
}

func (t *tree) worldCalls() *worldCalls {
	w := &worldCalls{unclaimed: map[string]int{}, live: map[string]bool{}, pauses: map[string]int{}, prefixed: map[string][]string{}}
	for _, f := range t.runner {
		if f.Str(benchspan.Kind) == benchspan.KindPause {
			w.pauses[genai.PlainName(f.Str(benchspan.Tool))]++
		}
		if f.Str(benchspan.Kind) != benchspan.KindCall {
			continue
		}
		name := genai.PlainName(f.Str(benchspan.Tool))
		w.unclaimed[name]++
		w.live[name] = w.live[name] || (f.Str(benchspan.Tier) == tierLive && !f.Bool(benchspan.Delegates))
		for _, rest := range unprefixed(f.Str(benchspan.Tool)) {
			w.prefixed[rest] = union(w.prefixed[rest], []string{name})
		}
		if f.Str(benchspan.Refusal) != "" {
			w.firstRefusal = min(cmp.Or(w.firstRefusal, f.Start), f.Start)
		}
	}
	return w
}

// claimPause lets each of the run's pauses account for one span that only waited.
func (w *worldCalls) claimPause(name string, n *node) bool {
	if name = genai.PlainName(name); n.Str(benchspan.Waiting) == "" || w.pauses[name] == 0 {
		return false
	}
	w.pauses[name]--
	return true
}

// matching lists the world's names that a span's tool name may stand for.
type matching func(w *worldCalls, name string) []string

func exactly(_ *worldCalls, name string) []string { return []string{genai.PlainName(name)} }

func lessPrefix(w *worldCalls, name string) []string {
	return append(unprefixed(name), w.prefixed[genai.PlainName(name)]...)
}

func anyName(w *worldCalls, name string) []string {
	if name != "" {
		return nil
	}
	return slices.Collect(maps.Keys(w.unclaimed))
}

// claim uses up at most want calls, and returns how many it found.
func (w *worldCalls) claim(name string, want int, match matching) (claimed int) {
	for _, candidate := range match(w, name) {
		if n := min(want-claimed, w.unclaimed[candidate]); n > 0 {
			w.unclaimed[candidate] -= n
			claimed += n
		}
	}
	return claimed
}

func (w *worldCalls) spellings(name string) []string {
	return append(exactly(w, name), lessPrefix(w, name)...)
}

func (w *worldCalls) knows(name string) bool {
	return slices.ContainsFunc(w.spellings(name), func(candidate string) bool {
		_, ok := w.unclaimed[candidate]
		return ok
	})
}

// ranLive reports whether n is a tool whose own code the manifest lets run,
// and with it the tools that it calls.
func (w *worldCalls) ranLive(n *node) bool {
	return n != nil && n.role == genai.RoleTool &&
		slices.ContainsFunc(w.spellings(n.Str(benchspan.ToolName)), func(name string) bool { return w.live[name] })
}

func (w *worldCalls) refusedBy(at pcommon.Timestamp) bool {
	return w.firstRefusal != 0 && w.firstRefusal <= at+clockSlack
}

// delegatingTools finds the tool spans that only pass work on: to a nested
// agent, to a model, or to other tools, which answer for themselves.
func (t *tree) delegatingTools() map[*node]bool {
	delegating := map[*node]bool{}
	var tools, loose []*node
	for _, n := range t.nodes {
		isWork := n.role == genai.RoleAgent || (n.role == genai.RoleModel && !n.isRelayed())
		if n.role == genai.RoleTool {
			tools = append(tools, n)
		}
		switch {
		case n.tool != nil && (isWork || (n.role == genai.RoleTool && !repeatsOuterTool(n))):
			delegating[n.tool] = true
		case isWork && !n.IsLog && (n.role == genai.RoleAgent || n.above == nil || !n.above.isAgent):
			loose = append(loose, n)
		}
	}
	for _, n := range slices.Backward(tools) {
		if delegating[n] && repeatsOuterTool(n) {
			delegating[n.above] = true
		}
	}
	// Some instrumentations hang a nested agent beside the tool that ran it. Of
	// the tools that span it in time, it belongs to the one that fits closest.
	slices.SortFunc(tools, compareNodes)
	const mostParallel = 64
	for _, n := range loose {
		started := startedBy(tools, n.Start)
		var closest *node
		for _, tool := range tools[max(0, started-mostParallel):started] {
			if ranWithin(n, tool) && (closest == nil || tool.duration() < closest.duration()) {
				closest = tool
			}
		}
		if closest != nil {
			delegating[closest] = true
		}
	}
	return delegating
}

func ranWithin(n, tool *node) bool {
	if n.role == genai.RoleAgent && tool.agent != "" && n.agent != tool.agent {
		return n.Start < tool.End && n.End <= tool.End+clockSlack && n.duration() > 0 && n != tool.root
	}
	return n.Start > tool.Start && n.End < tool.End
}

func (t *tree) agentNames() map[string]bool {
	names := map[string]bool{}
	for _, n := range t.nodes {
		if name := n.Str(benchspan.AgentName); name != "" {
			names[genai.PlainName(name)] = true
		}
	}
	return names
}
