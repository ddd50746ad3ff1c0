package grade

import (
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/world"
)

// listRefusals completes the checks of a run by grader 1's runner. They name only the
// first never-fakeable tool, and leave the rest to each refusal's class.
func (e *evidence) listRefusals() {
	if e.checks.Refusal == "" || e.checks.Refused != nil {
		return
	}
	for _, call := range e.calls {
		expected := benchmark.Expectation{Name: call.Str(benchspan.Tool)}
		switch {
		case call.Str(benchspan.Refusal) == string(world.RefusalMatched):
			expected.Digest = call.Str(benchspan.RefusalDigest)
		case call.Str(benchspan.Refusal) == "" || call.Str(benchspan.MissReason) != string(world.MissValueLost):
			continue
		}
		e.checks.Refused = append(e.checks.Refused, expected)
	}
	if !slices.ContainsFunc(e.checks.Refused, func(x benchmark.Expectation) bool { return x.Name == e.checks.Refusal }) {
		e.checks.Refused = append(e.checks.Refused, benchmark.Expectation{Name: e.checks.Refusal, Digest: "not made"})
	}
}

// allowSequels widens the writes of a change that grader 1 accepted. Its new writes
// missed, so it may hold retries of them, and lack the recorded writes that follow
// once they are answered.
func (e *evidence) allowSequels() {
	at := slices.IndexFunc(e.calls, func(call benchspan.Facts) bool { return call.Str(benchspan.Tier) == string(world.Accepted) })
	if at < 0 || slices.ContainsFunc(e.checks.Writes, func(x benchmark.Expectation) bool { return x.Step != nil || x.Wording != "" }) {
		return
	}
	recorded, accepted, tools := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, write := range e.recorded.Writes {
		recorded[write.Digest] = true
	}
	writes := slices.Clone(e.checks.Writes)
	for i, write := range writes {
		writes[i].Optional = write.Optional || (accepted[write.Digest] && !recorded[write.Digest])
		accepted[write.Digest], tools[write.Name] = true, true
	}
	for _, write := range e.recorded.Writes {
		follows := func(call benchspan.Facts) bool { return call.Str(benchspan.WriteDigest) == write.Digest }
		if write.Optional = true; !tools[write.Name] && slices.ContainsFunc(e.calls[at:], follows) {
			writes = append(writes, write)
		}
	}
	e.checks.Writes = writes
}
