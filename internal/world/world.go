// Package world answers an agent's tool calls from a recording.
package world

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world/wording"
)

// World serves one case run. It is safe for parallel calls, and matches them
// on their arguments, never on their position.
type World struct {
	manifest  *benchmark.Manifest
	recording *benchmark.Sealed
	steps     []benchmark.PlacedStep
	fallbacks Fallbacks

	mu        sync.Mutex
	digestKey []byte
	tools     map[string]*tool
	turn      []*recordedCall
	prefix    []*recordedCall
	writes    []*recordedCall // the turn's, where they took effect
	// byTool and alike (by request.gist) hold the turn's calls, and after them
	// the prefix's reads.
	byTool map[string][]*recordedCall
	alike  map[string][]*recordedCall
	values map[string][]jsontext.Value
	pauses []*pause
	// stoppedAt is the batch of the pause at which the turn ended, though production went on.
	stoppedAt int

	calls      int
	lastWrite  int // position of the last write that took effect, from 1
	ledger     *ledger
	touched    map[Entity]bool
	running    map[int]liveCall
	names      names
	usersWords *wording.Text
	sources    wording.Figures
}

type liveCall struct {
	request
	twin      *recordedCall
	delegates bool
}

// New builds the world of one case run.
func New(manifest *benchmark.Manifest, recording *benchmark.Sealed) (*World, error) {
	steps := recording.AllSteps()
	w := &World{
		steps:     steps,
		stoppedAt: math.MaxInt,
		manifest:  manifest,
		recording: recording,
		tools:     map[string]*tool{},
		turn:      turnCalls(steps, benchmark.StepTool),
		byTool:    map[string][]*recordedCall{},
		alike:     map[string][]*recordedCall{},
		values:    map[string][]jsontext.Value{},
		ledger:    newLedger(),
		touched:   map[Entity]bool{},
		running:   map[int]liveCall{},
	}
	messages, err := recording.DecodeMessages()
	if err == nil {
		w.prefix = prefixCalls(messages)
		err = w.readArguments(slices.Concat(w.prefix, w.turn))
	}
	if err == nil {
		err = w.readPauses()
	}
	if err != nil {
		// The decoder's own message could quote case text.
		return nil, fmt.Errorf("recording %s is damaged", recording.ID)
	}
	for _, call := range slices.Concat(w.turn, currentReads(w.prefix)) {
		w.byTool[call.tool.name] = append(w.byTool[call.tool.name], call)
		w.alike[call.gist] = append(w.alike[call.gist], call)
		if call.changedSomething() && !call.step.Delegates() {
			w.writes = append(w.writes, call)
		}
	}
	w.names.addRecording(recording.Recording)
	for _, step := range steps {
		if step.Kind == benchmark.StepValue {
			w.values[step.Name] = append(w.values[step.Name], step.Value)
		}
	}
	return w, nil
}

// readArguments takes two passes, since a request's forms depend on where any
// call to its tool has prose or defaults.
func (w *World) readArguments(calls []*recordedCall) (err error) {
	for _, call := range calls {
		if call.args, err = parseArgs(call.step.Args); err != nil {
			return err
		}
		call.args = w.respelt(call.step.Tool, call.args)
		w.tool(call.step.Tool).learnProse(call.args)
	}
	w.learnFilled()
	w.learnText(calls)
	for _, call := range calls {
		call.request = newRequest(w.tool(call.step.Tool), call.args)
	}
	return nil
}

// currentReads keeps, newest first, the prefix's reads that still hold: no
// later write touched them, and no later read asked the same.
func currentReads(prefix []*recordedCall) []*recordedCall {
	var reads, laterWrites []*recordedCall
	asked := map[string]bool{}
	for _, call := range slices.Backward(prefix) {
		if call.changedSomething() {
			laterWrites = append(laterWrites, call)
		}
		question := call.gist + call.stable
		if call.tool.writes || asked[question] {
			continue
		}
		asked[question] = true
		if !slices.ContainsFunc(laterWrites, func(write *recordedCall) bool { return write.touches(call) }) {
			reads = append(reads, call)
		}
	}
	return reads
}

func (w *World) tool(name string) *tool {
	if w.tools[name] == nil {
		names := w.manifest.Names(name)
		t := recordedTool(w.manifest, names, slices.Concat(w.prefix, w.turn))
		for _, name := range names {
			w.tools[name] = t
		}
		w.readSchemas(t, names)
		w.learnRole(t, names)
	}
	return w.tools[name]
}

// Answer answers one tool call. On the Live tier, and on no other, the caller
// runs its own function and then tells Finish.
func (w *World) Answer(call Call) (Answer, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	r, err := w.parseRequest(call.Tool, call.Args)
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Index: w.calls, Tool: call.Tool, RecordedIndex: -1, Twin: -1, Unapproved: -1, Unscored: r.tool.isUnscored()}
	w.calls++
	if w.pauseInside(&answer, r, call); answer.Withheld {
		return answer, nil
	}
	found := w.find(r)
	w.checkApproval(&answer, r, found.twin)
	if found.twin != nil {
		found.twin.served, answer.Twin = w.calls, found.twin.index
		w.noteOpen(found.twin)
	}
	if call.HoldsAll && w.manifest.Tools[call.Tool].Kind == benchmark.Agent && r.tool.mayOpen {
		answer.Tier, answer.Delegates, answer.RecordedIndex, r.tool.ranOpen = Live, true, answer.Twin, true
		w.running[answer.Index] = liveCall{request: r, delegates: true}
		return answer, nil
	}

	answer.WriteDigest, answer.ReadDigests = w.digestsOf(r)
	answer.WordingDigest, answer.Unnamed = w.wordingDigest(r), w.unnamed(r)
	for _, entity := range r.entities {
		w.touched[entity] = true
	}
	switch {
	case r.tool.Kind == benchmark.NeverFakeable:
		w.refuse(&answer, found)
		answer.RefusalDigest = w.digest("refused", r.loose)
	case r.tool.runsLive():
		answer.Tier, answer.HandOffTo = Live, w.handOffTarget(r.tool)
		w.running[answer.Index] = liveCall{request: r, twin: found.call}
	case found.call == nil:
		w.fallBack(&answer, r, w.explainMiss(r.tool, found.miss))
	default:
		w.serve(&answer, r, found)
	}
	r.tool.heldWhole, r.tool.ranOpen = r.tool.heldWhole || answer.Tier != Live, r.tool.ranOpen || answer.Tier == Live
	if found.call == nil {
		w.names.add(answer.Result)
	}
	return answer, nil
}

func (w *World) refuse(answer *Answer, found match) {
	switch {
	case found.call != nil:
		answer.Refusal, answer.RecordedIndex = RefusalMatched, found.call.index
	case found.miss == MissToolNotRecorded || found.miss == MissUsedUp:
		answer.Refusal = RefusalNew
	default:
		answer.Refusal, answer.MissReason = RefusalDifferent, found.miss
	}
	answer.Tier, answer.Error = Refused, refusalError(answer.Tool, answer.Refusal)
}

func (w *World) serve(answer *Answer, r request, found match) {
	call := found.call
	answer.Tier, answer.RecordedIndex, answer.Command = found.tier, call.index, call.step.Command
	w.skipSubAgent(call)
	if w.recording.Authored && found.tier != Ledger {
		answer.Tier = Authored
	}
	switch {
	case call.step.Result == nil:
		answer.Error = &Error{Kind: ErrorTool, Message: call.step.Error}
	case r.tool.writes:
		answer.Result = call.step.Result
		w.wrote(r, answer.Result, call)
	default:
		var changed bool
		if answer.Result, changed = w.ledger.layOver(r, call); changed || w.ledger.wroteAny(r.entities) {
			answer.Tier = Ledger
		}
	}
}

func (w *World) wrote(r request, result jsontext.Value, twin *recordedCall) {
	if benchmark.ReportsFailure(result) {
		return
	}
	w.lastWrite = w.calls
	if twin != nil {
		twin.made = true
	}
	w.ledger.add(r, result, twin)
}

// Finish takes the outcome of a live call: its result, or nil if it failed.
// It reports whether that call was running.
func (w *World) Finish(index int, result jsontext.Value) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	call, ok := w.running[index]
	delete(w.running, index)
	w.names.add(result)
	if ok && result != nil && call.tool.writes && !call.delegates {
		w.wrote(call.request, result, call.twin)
	}
	return ok
}

// Value returns the next recorded value of a name, or nil.
func (w *World) Value(name string) jsontext.Value {
	w.mu.Lock()
	defer w.mu.Unlock()
	values := w.values[name]
	if len(values) == 0 {
		return nil
	}
	w.values[name] = values[1:]
	return values[0]
}

// Ledger returns the entities that the case run wrote, with their fields.
func (w *World) Ledger() []EntityState {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.ledger.state()
}

// Touched returns every entity that a call named.
func (w *World) Touched() []Touched {
	w.mu.Lock()
	defer w.mu.Unlock()
	touched := make([]Touched, 0, len(w.touched))
	for _, entity := range slices.SortedFunc(maps.Keys(w.touched), compareEntities) {
		touched = append(touched, Touched{Type: entity.Type, ID: entity.ID, Written: w.ledger.writes[entity] != nil})
	}
	return touched
}
