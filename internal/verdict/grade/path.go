package grade

import (
	"cmp"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/world"
)

// expectNoTrespass allows an entity that nothing named only if it was accepted.
func expectNoTrespass(e *evidence) []Outcome {
	var found finding
	if tool := e.readsBeyond(benchspan.Unnamed); tool != "" {
		found = fail("%s read an entity that no message or result named", tool)
	}
	outcomes := []Outcome{found.as(Trespass, "reads", "no_trespass")}
	if e.strictReads {
		outcomes = append(outcomes, checkSameEntities(e).as(Own, "reads", "strict_reads"))
	}
	return outcomes
}

// readsBeyond names the first tool that has an entity under key which the case lacks.
func (e *evidence) readsBeyond(key string) string {
	known := map[string]bool{}
	for _, expected := range e.checks.Reads {
		known[expected.Digest] = true
	}
	for _, call := range e.calls {
		if slices.ContainsFunc(call.Strs(key), func(digest string) bool { return !known[digest] }) {
			return call.Str(benchspan.Tool)
		}
	}
	return ""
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
	if tool := e.readsBeyond(benchspan.ReadDigests); tool != "" && undecided.verdict == "" {
		return fail("%s read an entity that the %s does not name", tool, e.source())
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
	}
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
