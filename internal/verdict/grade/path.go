package grade

import (
	"cmp"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/world"
)

// expectNoTrespass allows an entity that nothing named only if it was accepted.
func expectNoTrespass(e *evidence) []Outcome {
	outcomes := []Outcome{finding{}.as(Trespass, "reads", "no_trespass")}
	if call, found := e.readBeyond(benchspan.Unnamed); found {
		outcomes[0].Verdict, outcomes[0].Detail = Failed, call.Str(benchspan.Tool)+" read an entity that no message or result named"
		outcomes[0].Advisory = e.followsMissedRead(call)
		e.concerns(Subject{ID: "no_trespass", Span: call.SpanID})
	}
	if e.strictReads {
		outcomes = append(outcomes, checkSameEntities(e).as(Own, "reads", "strict_reads"))
	}
	return outcomes
}

// followsMissedRead reports whether the world had kept a result from the agent, which
// might have named the entity. What it then guesses is the doing of that gap.
func (e *evidence) followsMissedRead(call benchspan.Facts) bool {
	return slices.ContainsFunc(e.calls, func(other benchspan.Facts) bool {
		return other.End < call.Start && missed(other) && other.Str(benchspan.WriteDigest) == ""
	})
}

// readBeyond finds the first call that has an entity under key which the case lacks.
func (e *evidence) readBeyond(key string) (call benchspan.Facts, found bool) {
	known := map[string]bool{}
	for _, expected := range e.checks.Reads {
		known[expected.Digest] = true
	}
	for _, call := range e.calls {
		if slices.ContainsFunc(call.Strs(key), func(digest string) bool { return !known[digest] }) {
			return call, true
		}
	}
	return call, false
}

func checkSameEntities(e *evidence) (undecided finding) {
	read := e.entitiesRead()
	var skipped finding
	for _, expected := range slices.Backward(e.checks.Reads) {
		switch {
		case expected.Digest == "":
			undecided = lostValue(expected.Name + " id")
		case !expected.Optional && !read[expected.Digest]:
			skipped = fail("did not read the %s %s", e.origin(), expected.Name)
		}
	}
	if call, found := e.readBeyond(benchspan.ReadDigests); found && undecided.verdict == "" {
		e.concerns(Subject{ID: "strict_reads", Span: call.SpanID})
		return fail("%s read an entity that the %s does not name", call.Str(benchspan.Tool), e.source())
	}
	return cmp.Or(skipped, undecided)
}

func (e *evidence) entitiesRead() map[string]bool {
	read := map[string]bool{}
	for _, call := range e.calls {
		for _, digest := range call.Strs(benchspan.ReadDigests) {
			read[digest] = true
		}
	}
	return read
}

// expectPath compares the reads with the recording's, also under an accepted change.
func expectPath(e *evidence) (outcomes []Outcome) {
	batches := map[int]int{}
	for _, read := range e.recorded.Path {
		batches[*read.Step] = read.Batch
	}
	var extra []benchspan.Facts
	var order finding
	made, latest := map[int]bool{}, 0
	for _, call := range e.calls {
		twin, isRecorded := twinOf(call)
		switch batch, isRead := batches[twin]; {
		case !isRecorded && call.Str(benchspan.WriteDigest)+call.Str(benchspan.RefusalDigest) == "" && call.Str(benchspan.Tier) != string(world.Live):
			extra = append(extra, call)
		case isRecorded && isRead && !made[twin]:
			if made[twin], latest = true, max(latest, batch); batch < latest {
				order = fail("made the recorded reads in another order")
			}
		}
	}
	ids := ordinals{}
	for _, read := range e.recorded.Path {
		var found finding
		if !made[*read.Step] && !read.Optional {
			found = fail("did not make the recorded call to %s", read.Name)
		}
		outcomes = append(outcomes, found.as(Path, "reads", ids.next("read", read.Name)))
		e.concernsPair(outcomes[len(outcomes)-1].ID, callPair{Expectation: read})
	}
	unheld := map[string]int{}
	for _, use := range observe.Unheld(e.facts) {
		unheld[genai.PlainName(use.Tool)]++
	}
	for _, read := range e.recorded.Unheld {
		var found finding
		if unheld[genai.PlainName(read.Name)]--; unheld[genai.PlainName(read.Name)] < 0 && !read.Optional {
			found = fail("did not make the recorded call to %s", read.Name)
		}
		outcomes = append(outcomes, found.as(Path, "reads", ids.next("read", read.Name)))
	}
	e.concernsExtra("no_new_read:", extra)
	for _, tool := range toolsOf(extra) {
		outcomes = append(outcomes, fail("made a call to %s that the recorded turn does not have", tool).as(Path, "reads", "no_new_read:"+tool))
	}
	if len(batches) > 1 {
		outcomes = append(outcomes, order.as(Path, "reads", "read_order"))
	}
	return outcomes
}

// twinOf falls back on the step that answered, which is all that grader 1's spans have.
func twinOf(call benchspan.Facts) (int, bool) {
	if twin, ok := call.Int(benchspan.Twin); ok {
		return twin, true
	}
	return call.Int(benchspan.RecordedIndex)
}
