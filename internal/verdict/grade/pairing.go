package grade

import (
	"slices"
	"strconv"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// likeness is how a case run's calls stand to an expected one.
type likeness int

const (
	absent likeness = iota
	same
	// other is a call to the tool with other arguments, in place of a required one.
	other
	// unreadable is a call to the tool, where the expected arguments were lost.
	unreadable
)

// callPair is an expected call, with the one that stands for it unless that is absent.
type callPair struct {
	benchmark.Expectation
	likeness likeness
	call     benchspan.Facts
	position int
}

type pairing struct {
	pairs []callPair
	extra []benchspan.Facts
}

// pair sets the calls that have a digest beside the expected ones. Their order is
// free, and a second refund is not the first one again.
func (e *evidence) pair(expected []benchmark.Expectation, digestKey string) (p pairing) {
	open := map[string][]int{}
	for i, x := range expected {
		p.pairs = append(p.pairs, callPair{Expectation: x})
		open[identity(x)] = append(open[identity(x)], i)
	}
	p.extra = slices.DeleteFunc(slices.Concat(e.calls, e.pauses), func(call benchspan.Facts) bool { return call.Str(digestKey) == "" })
	take := func(as likeness, keys func(benchspan.Facts) []string) {
		p.extra = slices.DeleteFunc(p.extra, func(call benchspan.Facts) bool {
			for _, key := range keys(call) {
				if due := open[key]; len(due) > 0 {
					taken := &p.pairs[due[0]]
					open[key], taken.likeness, taken.call = due[1:], as, call
					taken.position, _ = call.Int(benchspan.CallIndex)
					return true
				}
			}
			return false
		})
	}
	take(same, func(call benchspan.Facts) []string { return identities(call, digestKey) })

	byTool := func(as likeness, isDue func(callPair) bool) {
		clear(open)
		for i, x := range p.pairs {
			if x.likeness == absent && isDue(x) {
				open[x.Name] = append(open[x.Name], i)
			}
		}
		take(as, func(call benchspan.Facts) []string { return []string{call.Str(benchspan.Tool)} })
	}
	byTool(unreadable, func(x callPair) bool { return x.Digest == "" })
	byTool(other, func(x callPair) bool { return !x.Optional })
	return p
}

func identity(x benchmark.Expectation) string {
	if x.Step != nil {
		return strconv.Itoa(*x.Step)
	}
	return x.Digest + "/" + x.Wording
}

// identities lists those that a call has, the strictest first.
func identities(call benchspan.Facts, digestKey string) (keys []string) {
	if twin, ok := call.Int(benchspan.Twin); ok {
		keys = append(keys, strconv.Itoa(twin))
	}
	digest := call.Str(digestKey)
	return append(keys, digest+"/"+call.Str(benchspan.WordingDigest), digest+"/")
}

func toolsOf(calls []benchspan.Facts) (tools []string) {
	for _, call := range calls {
		tools = append(tools, call.Str(benchspan.Tool))
	}
	return union(tools)
}
