package world

import (
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// A sub-agent is held in one of two places: its tool is answered whole, or it works and its own
// calls are answered. The recording has both, and a case run owes the one that it chose.

// learnRole completes a tool from what its recorded calls show it to be.
func (w *World) learnRole(t *tool, names []string) {
	var answered, shown, writes int
	var usesTools bool
	for _, step := range w.steps {
		if step.Kind != benchmark.StepTool || !slices.Contains(names, step.Tool) {
			continue
		}
		if step.Result != nil {
			answered++
		}
		if !step.Retriever && (step.SubAgent == nil || len(step.SubAgent.Steps) == 0) {
			continue
		}
		if shown++; StepWrites(*step.Step, w.manifest) {
			writes++
		}
		t.delegates, usesTools = t.delegates || step.Delegates(), usesTools || (step.Delegates() && step.SubAgent.UsesTools())
		if step.Retriever && w.manifest.Tools[names[0]].Kind == "" {
			t.Kind = benchmark.Retrieval
		}
	}
	t.writes = t.writes && (shown == 0 || writes > 0)
	switch declared := w.manifest.Tools[names[0]].Kind; {
	case declared == benchmark.Agent:
		t.delegates, t.mayOpen = true, shown > 0 || answered == 0
	case !usesTools && t.writes && (declared == benchmark.Write || kindOfVerb(t.words) == benchmark.Write):
		// A write whose model can do nothing has its effect by its own code.
		t.delegates = t.delegates && kindOfVerb(t.words) != benchmark.Write
	default:
		t.mayOpen = t.delegates && declared != benchmark.NeverFakeable
	}
}

// noteOpen takes it that the sub-agents around a call are at work.
func (w *World) noteOpen(call *recordedCall) {
	for outer := call.within; outer != nil; outer = outer.within {
		w.tool(outer.step.Tool).ranOpen = true
	}
}

// SawDelegate tells the world of a tool whose sub-agent the agent's spans show at work.
func (w *World) SawDelegate(name string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tool(name).ranOpen = true
}

// TrustAgent takes an adapter's word that a framework made this tool of an agent. Such a
// tool has no code of its own, and so no effect, whatever its name suggests.
func (w *World) TrustAgent(name string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	t := w.tool(name)
	t.mayOpen = t.mayOpen || (t.Kind != benchmark.NeverFakeable && t.Kind != benchmark.Agent)
}

// skipSubAgent counts the writes of a call that was answered whole as made.
func (w *World) skipSubAgent(call *recordedCall) {
	if call.step.SubAgent == nil {
		return
	}
	for _, write := range w.writes {
		for outer := write.within; outer != nil; outer = outer.within {
			write.made = write.made || outer == call
		}
	}
}

// isOpen reports whether the sub-agent's own calls stand in the place of this one.
func (c *recordedCall) isOpen() bool {
	t := c.tool
	return t.mayOpen && !t.heldWhole && (t.Kind == benchmark.Agent || (t.ranOpen && c.step.Delegates()))
}

// isHidden reports whether the call belongs to a sub-agent that this case run had no way to let work.
func (w *World) isHidden(c *recordedCall) bool {
	for outer := c.within; outer != nil; outer = outer.within {
		if t := w.tool(outer.step.Tool); t.heldWhole || t.Kind == benchmark.NeverFakeable || !outer.step.Delegates() {
			return true
		}
	}
	return false
}

// dueCalls lists the turn's calls as this case run should have made them.
func (w *World) dueCalls() []*recordedCall {
	return slices.DeleteFunc(slices.Clone(w.turn), func(c *recordedCall) bool { return c.isOpen() || w.isHidden(c) })
}

func (w *World) providerCalls() []*recordedCall {
	return slices.DeleteFunc(turnCalls(w.steps, benchmark.StepProvider), w.isHidden)
}

// RecordedCalls lists what production's agent was told by tools, as this case run held them.
func (w *World) RecordedCalls() []benchmark.Step {
	w.mu.Lock()
	defer w.mu.Unlock()
	steps := []benchmark.Step{}
	for _, call := range slices.Concat(w.dueCalls(), w.providerCalls()) {
		if call.tool == nil || call.tool.Kind != benchmark.HandOff {
			steps = append(steps, call.step)
		}
	}
	return append(steps, w.deniedCalls(false)...)
}
