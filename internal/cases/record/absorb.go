package record

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sort"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// Some instrumentations start a trace for a span that belongs in another.

// absorbEchoes moves a bare model call into the trace that reports it too. With
// no span around both, a second instrumentation starts a trace for each call.
func absorbEchoes(outlines []*outline) (rest []*outline, grown map[*outline]bool) {
	echoes, absorbed, grown := map[uint64]*outline{}, map[*outline]bool{}, map[*outline]bool{}
	for _, o := range outlines {
		if o.isBare && len(o.responses) == 1 {
			echoes[o.responses[0].id] = o
		}
	}
	for _, o := range outlines {
		for _, own := range o.responses {
			echo := echoes[own.id]
			if !o.isBare && echo != nil && !absorbed[echo] && echo.responses[0].start <= own.end && own.start <= echo.responses[0].end {
				// Clipped, since the fragments of all traces share one array.
				o.fragments, o.hasPrompt = append(slices.Clip(o.fragments), echo.fragments...), o.hasPrompt || echo.hasPrompt
				absorbed[echo], grown[o] = true, true
			}
		}
	}
	return slices.DeleteFunc(outlines, func(o *outline) bool { return absorbed[o] }), grown
}

// stray is a trace that holds a tool's span and no model call, as Anthropic's tool runner makes them.
type stray struct {
	fragments []fragment
	start     pcommon.Timestamp
}

// strays are kept by a hash of their call's id.
type strays map[uint64][]stray

// add reports whether the trace is a stray.
func (s strays) add(t *trace) bool {
	if len(t.nodes) == 0 || t.nodes[0].Role != genai.RoleTool || t.nodes[0].CallID == "" {
		return false
	}
	id := hashOf(t.nodes[0].CallID)
	s[id] = append(s[id], stray{t.fragments, t.nodes[0].start})
	return true
}

// take removes the strays of the calls that a trace's answers ask for, and returns their fragments.
func (s strays) take(t *trace) (fragments []fragment) {
	for i, call := range t.calls {
		for _, asked := range call.answer().Calls() {
			id := hashOf(asked.CallID)
			waiting := s[id]
			at := slices.IndexFunc(waiting[:min(len(waiting), mostParallel)], func(tool stray) bool {
				return tool.start >= call.start && (i+1 == len(t.calls) || tool.start <= t.calls[i+1].start)
			})
			if at >= 0 {
				fragments = append(fragments, waiting[at].fragments...)
				waiting[at], s[id] = waiting[0], waiting[1:]
			}
		}
	}
	return fragments
}

// interlude is a trace with no model call that is part of a session's turn: a recorded value
// with no span around it, or a run of the agent that only paused or only ended.
type interlude struct {
	stray
	session uint64
	// endsTurn says that it belongs with the trace before it, and not with the one after.
	endsTurn bool
}

func interludeOf(t *trace, sessionKey string) (interlude, bool) {
	paused := slices.ContainsFunc(t.nodes, func(n *node) bool { return n.AwaitsPerson() })
	resumed := slices.ContainsFunc(t.nodes, func(n *node) bool { return n.Resume() != "" })
	isValue := len(t.nodes) > 0 && !slices.ContainsFunc(t.nodes, func(n *node) bool { return !n.isValue() })
	if session := t.session(sessionKey); session != "" && (paused || resumed || isValue) {
		return interlude{stray{t.fragments, t.nodes[0].latestStart()}, hashOf(session), resumed && !paused}, true
	}
	return interlude{}, false
}

// absorbInterludes returns those that no trace of their session could take.
func absorbInterludes(outlines []*outline, interludes []interlude) (left []interlude) {
	sessions := map[uint64][]*outline{}
	for _, i := range interludes {
		sessions[i.session] = nil
	}
	for _, o := range outlines {
		if traces, wanted := sessions[o.session]; wanted {
			sessions[o.session] = append(traces, o)
		}
	}
	for _, traces := range sessions {
		slices.SortFunc(traces, func(a, b *outline) int { return cmp.Compare(a.end, b.end) })
	}
	for _, i := range interludes {
		traces := sessions[i.session]
		at := sort.Search(len(traces), func(at int) bool { return traces[at].end > i.start })
		if i.endsTurn {
			at--
		}
		if at < 0 || at == len(traces) {
			left = append(left, i)
		} else {
			traces[at].fragments = append(slices.Clip(traces[at].fragments), i.fragments...)
		}
	}
	return left
}

// absorb moves echoes, strays and interludes into the traces that they belong in.
func (r *recorder) absorb(outlines []*outline, tools strays, interludes []interlude) ([]*outline, error) {
	outlines, grown := absorbEchoes(outlines)
	for _, o := range outlines {
		if !grown[o] && len(tools) == 0 {
			continue
		}
		t, err := r.load(o.fragments)
		if err != nil {
			return nil, err
		}
		if grown[o] {
			o.summarize(t, r.options.Session)
		}
		o.fragments = append(slices.Clip(o.fragments), tools.take(t)...)
	}
	for _, i := range absorbInterludes(outlines, interludes) {
		r.skips.addPlain(r.reason(i.fragments, errors.New("it only records a value or waits for a person, and the input has no model call of that turn; "+
			"put one span around the value and the turn, or give the turn's spans the same session.id")))
	}
	left := slices.Concat(slices.Collect(maps.Values(tools))...)
	slices.SortFunc(left, func(a, b stray) int { return cmp.Compare(a.fragments[0].offset, b.fragments[0].offset) })
	for _, tool := range left {
		r.skips.addPlain(r.reason(tool.fragments, errors.New("it is a tool's span, and no model call of the input asks for its call; export the agent's trace too")))
	}
	return outlines, nil
}
