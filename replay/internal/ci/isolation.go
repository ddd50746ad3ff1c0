package ci

import (
	"bytes"
	"maps"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/world"
	"github.com/benchcol/benchcol/replay/internal/runner"
)

// origin is where an id first showed.
type origin struct {
	tool, field string
}

// answer is an id in one tool's result.
type answer struct {
	tool string
	id   digest
}

// watcher follows repeats 0 and 1 of a case, in that order.
type watcher struct {
	manifest  *benchmark.Manifest
	recording *benchmark.Sealed
	// known holds every id of the first run, created those that a write brought
	// about, and early what each tool gave before any write had.
	known   map[digest]bool
	created map[digest]origin
	early   map[answer]bool
	checked map[string]bool
	leaks   map[string]*gate.Channel
}

func newWatcher(manifest *benchmark.Manifest, recording *benchmark.Sealed) *watcher {
	return &watcher{
		manifest: manifest, recording: recording,
		known: map[digest]bool{}, created: map[digest]origin{}, early: map[answer]bool{},
		checked: map[string]bool{}, leaks: map[string]*gate.Channel{},
	}
}

// Watch takes each answered call, in order.
func (w *watcher) Watch(call runner.Exchange) {
	if call.Repeat == 0 {
		w.learn(call)
	} else {
		w.check(call)
	}
}

func (w *watcher) learn(call runner.Exchange) {
	writes := mayWrite(call.Tool, w.manifest)
	passed := map[digest]bool{}
	for _, seen := range idsIn(call.Args) {
		// An agent may make up the id of what it writes, but not a counter.
		if writes && seen.isUnique() && w.isNew(seen) {
			w.created[seen.id()] = origin{call.Tool, seen.field}
		}
		w.known[seen.id()], passed[seen.id()] = true, true
	}
	for _, seen := range idsIn(call.Result) {
		id := seen.id()
		switch _, created := w.created[id]; {
		case created:
		case writes && !passed[id] && (!seen.isUnique() || w.isNew(seen)):
			w.created[id] = origin{call.Tool, seen.field}
		default:
			w.early[answer{call.Tool, id}] = true
		}
		w.known[id] = true
	}
}

func (w *watcher) isNew(seen sighting) bool {
	text := []byte(seen.text)
	return !w.known[seen.id()] && !bytes.Contains(w.recording.Messages, text) && !bytes.Contains(w.recording.Trigger, text)
}

func (w *watcher) check(call runner.Exchange) {
	// A store that was reset may hand out the same id again, which is then the
	// second run's own.
	if mayWrite(call.Tool, w.manifest) {
		for _, seen := range idsIn(call.Args) {
			if w.created[seen.id()].tool == call.Tool {
				delete(w.created, seen.id())
			}
		}
	}
	results := idsIn(call.Result)
	for _, seen := range results {
		if w.created[seen.id()] == (origin{call.Tool, seen.field}) {
			delete(w.created, seen.id())
		}
	}
	if !call.Live {
		return
	}
	w.checked[call.Tool] = true
	for _, seen := range results {
		if from, created := w.created[seen.id()]; created && !w.early[answer{call.Tool, seen.id()}] {
			w.noteLeak(call.Tool, seen.field, from.tool)
		}
	}
}

func (w *watcher) noteLeak(tool, field, writer string) {
	if w.leaks[tool] == nil {
		w.leaks[tool] = &gate.Channel{Tool: tool, CaseID: w.recording.ID}
	}
	channel := w.leaks[tool]
	channel.Fields, channel.Writers = withName(channel.Fields, field), withName(channel.Writers, writer)
}

func withName(sorted []string, name string) []string {
	if at, found := slices.BinarySearch(sorted, name); name != "" && !found {
		return slices.Insert(sorted, at, name)
	}
	return sorted
}

// Result is what the two runs showed.
func (w *watcher) Result() gate.Probe {
	result := gate.Probe{CaseID: w.recording.ID}
	for _, tool := range slices.Sorted(maps.Keys(w.checked)) {
		if leak := w.leaks[tool]; leak != nil {
			result.Leaks = append(result.Leaks, *leak)
		} else {
			result.Clean = append(result.Clean, tool)
		}
	}
	return result
}

// mayWrite counts a live tool as a write unless its name says that it reads.
func mayWrite(tool string, manifest *benchmark.Manifest) bool {
	kind := world.KindOf(tool, manifest)
	if kind == benchmark.Live {
		kind = world.KindOf(tool, &benchmark.Manifest{})
	}
	return kind == benchmark.Write
}

// reachOf ranks a case by how much a probe of it can show: most if its recording
// has a write and tools that the user's own code answers.
func reachOf(manifest *benchmark.Manifest, recording *benchmark.Sealed) int {
	live, writes := map[string]bool{}, false
	for _, step := range recording.AllSteps() {
		if step.Kind != benchmark.StepTool {
			continue
		}
		if world.RunsLive(step.Tool, manifest) && world.KindOf(step.Tool, manifest) != benchmark.HandOff {
			live[step.Tool] = true
		}
		writes = writes || mayWrite(step.Tool, manifest)
	}
	if !writes {
		return min(len(live), 1)
	}
	return 2 * len(live)
}
