// Package isolation finds state that outlives a case run, by watching one case
// run twice. It keeps only digests of what it sees.
package isolation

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

// Probe watches repeats 0 and 1 of a case, in that order.
type Probe struct {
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

// New makes a probe of one case.
func New(manifest *benchmark.Manifest, recording *benchmark.Sealed) *Probe {
	return &Probe{
		manifest: manifest, recording: recording,
		known: map[digest]bool{}, created: map[digest]origin{}, early: map[answer]bool{},
		checked: map[string]bool{}, leaks: map[string]*gate.Channel{},
	}
}

// Watch takes each answered call, in order.
func (p *Probe) Watch(call runner.Exchange) {
	if call.Repeat == 0 {
		p.learn(call)
	} else {
		p.check(call)
	}
}

func (p *Probe) learn(call runner.Exchange) {
	writes := mayWrite(call.Tool, p.manifest)
	passed := map[digest]bool{}
	for _, seen := range idsIn(call.Args) {
		// An agent may make up the id of what it writes, but not a counter.
		if writes && seen.isUnique() && p.isNew(seen) {
			p.created[seen.id()] = origin{call.Tool, seen.field}
		}
		p.known[seen.id()], passed[seen.id()] = true, true
	}
	for _, seen := range idsIn(call.Result) {
		id := seen.id()
		switch _, created := p.created[id]; {
		case created:
		case writes && !passed[id] && (!seen.isUnique() || p.isNew(seen)):
			p.created[id] = origin{call.Tool, seen.field}
		default:
			p.early[answer{call.Tool, id}] = true
		}
		p.known[id] = true
	}
}

func (p *Probe) isNew(seen sighting) bool {
	text := []byte(seen.text)
	return !p.known[seen.id()] && !bytes.Contains(p.recording.Messages, text) && !bytes.Contains(p.recording.Trigger, text)
}

func (p *Probe) check(call runner.Exchange) {
	// A store that was reset may hand out the same id again, which is then the
	// second run's own.
	if mayWrite(call.Tool, p.manifest) {
		for _, seen := range idsIn(call.Args) {
			if p.created[seen.id()].tool == call.Tool {
				delete(p.created, seen.id())
			}
		}
	}
	results := idsIn(call.Result)
	for _, seen := range results {
		if p.created[seen.id()] == (origin{call.Tool, seen.field}) {
			delete(p.created, seen.id())
		}
	}
	if !call.Live {
		return
	}
	p.checked[call.Tool] = true
	for _, seen := range results {
		if from, created := p.created[seen.id()]; created && !p.early[answer{call.Tool, seen.id()}] {
			p.noteLeak(call.Tool, seen.field, from.tool)
		}
	}
}

func (p *Probe) noteLeak(tool, field, writer string) {
	if p.leaks[tool] == nil {
		p.leaks[tool] = &gate.Channel{Tool: tool, CaseID: p.recording.ID}
	}
	channel := p.leaks[tool]
	channel.Fields, channel.Writers = withName(channel.Fields, field), withName(channel.Writers, writer)
}

func withName(sorted []string, name string) []string {
	if at, found := slices.BinarySearch(sorted, name); name != "" && !found {
		return slices.Insert(sorted, at, name)
	}
	return sorted
}

// Result is what the two runs showed.
func (p *Probe) Result() gate.Probe {
	result := gate.Probe{CaseID: p.recording.ID}
	for _, tool := range slices.Sorted(maps.Keys(p.checked)) {
		if leak := p.leaks[tool]; leak != nil {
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

// Reach ranks a case by how much a probe of it can show: most if its recording
// has a write and tools that the user's own code answers.
func Reach(manifest *benchmark.Manifest, recording *benchmark.Sealed) int {
	live, writes := map[string]bool{}, false
	for _, step := range recording.Steps {
		if step.Kind != benchmark.StepTool {
			continue
		}
		if world.RunsLive(step.Tool, manifest) {
			live[step.Tool] = true
		}
		writes = writes || mayWrite(step.Tool, manifest)
	}
	if !writes {
		return min(len(live), 1)
	}
	return 2 * len(live)
}
