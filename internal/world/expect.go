package world

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// digest hides a value and keeps it comparable. It is longer than any card or
// phone number, so no redaction rule mistakes it for one.
func (w *World) digest(parts ...string) string {
	if w.digestKey == nil {
		w.digestKey = w.recording.DigestKey()
	}
	mac := hmac.New(sha256.New, w.digestKey)
	fmt.Fprintf(mac, "%q", parts)
	return hex.EncodeToString(mac.Sum(nil)[:12])
}

// digestsOf gives a call's part in the checks: a write, or the entities read.
func (w *World) digestsOf(r request) (write string, reads []string) {
	switch {
	case r.tool.Kind == benchmark.NeverFakeable || r.tool.isUnscored():
	case r.tool.writes && r.tool.Approximate == benchmark.ApproximateOff:
		write = w.digest("write", r.tool.recordedName, r.exact)
	case r.tool.writes:
		write = w.digest("write", r.loose)
	default:
		for _, entity := range r.entities {
			reads = append(reads, w.entityDigest(entity))
		}
	}
	return write, reads
}

func (w *World) entityDigest(entity Entity) string {
	return w.digest("entity", entity.Type, entity.ID)
}

func (w *World) fieldDigest(entity Entity, field string, value any) string {
	// A database may hand back 20 as "20".
	text, ok := idText(value)
	if !ok {
		text = jsonvalue.Canonical(value)
	}
	return w.digest("field", entity.Type, entity.ID, field) + ":" + w.digest("value", entity.Type, entity.ID, field, text)
}

// StateDigests digests the scalar fields of entities, for the end-state check.
func (w *World) StateDigests(states []EntityState) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var digests []string
	for _, state := range states {
		for field, value := range state.Fields {
			if isScalar(value) {
				digests = append(digests, w.fieldDigest(state.Entity, field, value))
			}
		}
	}
	slices.Sort(digests)
	return digests
}

// Checks derives what the recording expects under this manifest. It is asked when the turn
// is over, since it depends on where the agent's sub-agents were held.
func (w *World) Checks() benchmark.Checks {
	w.mu.Lock()
	defer w.mu.Unlock()
	checks := benchmark.Checks{Version: benchmark.ChecksVersion, Answer: w.recording.Answer() != ""}

	// A refusal may end the turn, so nothing from there on can be required.
	abortsAt, turn := w.stoppedAt, w.dueCalls()
	if at := slices.IndexFunc(turn, func(c *recordedCall) bool { return c.tool.Kind == benchmark.NeverFakeable }); at >= 0 && turn[at].batch < abortsAt {
		abortsAt, checks.Refusal = turn[at].batch, turn[at].tool.name
	}
	checks.Answer = checks.Answer && abortsAt == math.MaxInt
	for _, call := range turn {
		expected := benchmark.Expectation{Name: call.tool.name, Step: &call.index, Batch: call.batch, Optional: call.batch >= abortsAt}
		switch {
		case call.tool.Kind == benchmark.NeverFakeable:
			expected.Optional = len(checks.Refused) > 0 || call.batch >= w.stoppedAt
			expected.Digest = call.unlessLost(w.digest("refused", call.loose))
			checks.Refused = append(checks.Refused, expected)
		case call.tool.writes:
			digest, _ := w.digestsOf(call.request)
			expected.Digest, expected.Failed = call.unlessLost(digest), call.step.Failed()
			expected.Optional = expected.Optional || expected.Failed
			checks.Writes = append(checks.Writes, expected)
		case call.step.Retriever && !call.tool.heldWhole && !call.tool.ranOpen:
			checks.Unheld = append(checks.Unheld, expected)
		case call.tool.Kind != benchmark.Live && call.tool.Kind != benchmark.HandOff:
			checks.Path = append(checks.Path, expected)
		}
	}
	for _, call := range w.providerCalls() {
		checks.Unheld = append(checks.Unheld, benchmark.Expectation{Name: call.step.Tool, Optional: call.batch >= abortsAt})
	}
	checks.Reads, checks.EndState = w.expectedReads(turn, abortsAt), w.expectedState(turn, abortsAt)
	checks.Pauses, checks.Route = w.expectedPauses(abortsAt), w.expectedRoute(abortsAt)
	return checks
}

func (c *recordedCall) unlessLost(digest string) string {
	if c.step.LossyArgs {
		return ""
	}
	return digest
}

// expectedReads requires the entities that the turn read. It allows those that
// the conversation named in any other way: looking again at one is harmless.
func (w *World) expectedReads(turn []*recordedCall, abortsAt int) []benchmark.Expectation {
	required, due := map[Entity]bool{}, map[*recordedCall]bool{}
	for _, call := range turn {
		due[call] = true
	}
	var expected []benchmark.Expectation
	for _, call := range slices.Concat(w.prefix, w.turn) {
		must := due[call] && call.batch < abortsAt && !call.tool.writes && !call.tool.isUnscored()
		for _, entity := range call.entities {
			if !benchmark.IsLossy([]byte(entity.ID)) {
				required[entity] = required[entity] || must
			} else if must {
				expected = append(expected, benchmark.Expectation{Name: entity.Type})
			}
		}
	}
	for _, entity := range slices.SortedFunc(maps.Keys(required), compareEntities) {
		expected = append(expected, benchmark.Expectation{Name: entity.Type, Digest: w.entityDigest(entity), Optional: !required[entity]})
	}
	return expected
}

// expectedState is the ledger that the recorded writes leave, less the fields
// that would differ between two correct runs.
func (w *World) expectedState(turn []*recordedCall, abortsAt int) []benchmark.Expectation {
	recorded := newLedger()
	uncertain := map[Entity]bool{}
	for _, call := range turn {
		if !call.changedSomething() {
			continue
		}
		recorded.add(call.request, call.step.Result, call)
		for _, entity := range call.entities {
			uncertain[entity] = uncertain[entity] || call.batch >= abortsAt || call.step.LossyArgs
		}
	}
	var expected []benchmark.Expectation
	for _, state := range recorded.state() {
		for _, field := range slices.Sorted(maps.Keys(state.Fields)) {
			if value := state.Fields[field]; !uncertain[state.Entity] && isRepeatable(recorded.writes[state.Entity], field, value) {
				expected = append(expected, benchmark.Expectation{Name: state.Type, Digest: w.fieldDigest(state.Entity, field, value)})
			}
		}
	}
	return expected
}

// isRepeatable reports whether every correct run leaves this value in a field.
func isRepeatable(writes []ledgerWrite, field string, value any) bool {
	text, _ := value.(string)
	if !isScalar(value) || isProse(field, text) || benchmark.IsLossy([]byte(text)) {
		return false
	}
	var asked bool
	var previous *ledgerWrite
	for i, write := range writes {
		if _, sets := write.fields[field]; !sets {
			continue
		}
		// Which of two parallel writes comes last is chance.
		raced := previous != nil && previous.recorded.batch == write.recorded.batch
		if raced || write.tool.isWording(field, field, text) || write.tool.isVolatile(field, field, value) {
			return false
		}
		_, asked = write.asked[field]
		previous = &writes[i]
	}
	// Ids and times that only the result holds are the system's own making.
	return asked || (!isIDKey(field) && !isTimestamp(value))
}
