// Package observe derives the post-run reads from stored facts. No read depends
// on the order of the facts, or on how often each was sent.
package observe

import (
	"maps"
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/recipe"
)

// Observed is what the spans of a case run, or of a whole run, show of the agent.
type Observed struct {
	Activity
	RunHashes []string `json:"runHashes"`
	// RootEndedEarly is set when a hash landed after its root span had ended,
	// as when a handler returns a stream.
	RootEndedEarly bool `json:"rootEndedEarly"`
	// ToolCalls counts the agent's tool spans or, where those are missing, the
	// calls in the model's answers.
	ToolCalls int `json:"toolCalls"`
	// UnseenTools were asked for, and reached neither the seam nor a span.
	UnseenTools []string `json:"unseenTools,omitempty"`
	// RealRetrievers have spans, and did not ask the world.
	RealRetrievers []string `json:"realRetrievers,omitempty"`
	// LatencyMs is the time from the agent's first span to the end of its last.
	LatencyMs int64 `json:"latencyMs"`
	// Agents divides the activity by the innermost agent's name. Calls that are
	// under no agent have the empty name.
	Agents map[string]Activity `json:"agents,omitempty"`
}

// Activity is what some model calls show. Lists are sorted and distinct, and an
// empty one means unknown.
type Activity struct {
	PromptHashes     []string `json:"promptHashes"`
	ToolHashes       []string `json:"toolHashes"`
	ModelHashes      []string `json:"modelHashes"`
	MCPSurfaceHashes []string `json:"mcpSurfaceHashes"`
	Checkpoints      []string `json:"checkpoints"`
	// Models lists the checkpoints that each requested model resolved to.
	Models map[string][]string `json:"models,omitempty"`
	// CutShort names the surfaces that some call lost to an SDK limit.
	CutShort []string `json:"cutShort,omitempty"`
	Dialects []string `json:"dialects,omitempty"`

	ModelCalls   int `json:"modelCalls"`
	InputTokens  int `json:"inputTokens"`
	OutputTokens int `json:"outputTokens"`
	// CallsWithoutUsage counts the model calls that the tokens leave out.
	CallsWithoutUsage int   `json:"callsWithoutUsage"`
	ModelLatencyMs    int64 `json:"modelLatencyMs"`
}

var surfaceOfHash = map[string]string{
	benchspan.PromptHash:     benchspan.SurfacePrompt,
	benchspan.ToolHash:       benchspan.SurfaceTools,
	benchspan.ModelHash:      benchspan.SurfaceModel,
	benchspan.MCPSurfaceHash: benchspan.SurfaceMCP,
}

// Read derives what was observed from the facts of one case run.
func Read(facts []benchspan.Facts) Observed {
	t := newTree(facts)
	calls := t.modelCalls()
	agents := map[string]*Activity{}
	activityOf := func(agent string) *Activity {
		if agents[agent] == nil {
			agents[agent] = &Activity{}
		}
		return agents[agent]
	}
	underRoot := map[*node][]string{}
	for _, call := range calls {
		root := call.reports[0].root
		if root.isRelayed() { // with no span of the agent's around them, the turn's calls are one run
			root = nil
		}
		underRoot[root] = append(underRoot[root], activityOf(call.agent()).addCall(call)...)
	}
	observed := Observed{ToolCalls: t.countToolCalls(calls), UnseenTools: t.unseenTools(calls), RealRetrievers: t.realRetrievers(), LatencyMs: t.latencyMs()}
	for _, n := range t.nodes {
		for key := range surfaceOfHash {
			hash := n.Str(key)
			if hash == "" {
				continue
			}
			observed.RootEndedEarly = observed.RootEndedEarly || n.End > n.root.End+clockSlack
			// With no model call to speak for it, as when another SDK stamped the
			// hashes itself, a hash counts wherever it stands.
			if key == benchspan.MCPSurfaceHash || len(calls) == 0 {
				activityOf(n.agent).addHashes(key, hash)
				underRoot[n.root] = append(underRoot[n.root], hash)
			}
		}
		if checkpoint := n.Str(benchspan.Checkpoint); checkpoint != "" && len(calls) == 0 {
			activityOf(n.agent).addCheckpoint(n.Str(benchspan.Model), checkpoint)
		}
	}
	for _, hashes := range underRoot {
		if len(hashes) > 0 {
			observed.RunHashes = append(observed.RunHashes, recipe.Run(hashes))
		}
	}
	observed.RunHashes = union(nil, observed.RunHashes)
	var whole Activity
	for _, name := range slices.Sorted(maps.Keys(agents)) {
		observed.mergeAgent(name, *agents[name])
		whole.append(*agents[name])
	}
	observed.merge(whole)
	return observed
}

// addCall returns the call's hashes.
func (a *Activity) addCall(call *modelCall) (hashes []string) {
	for _, key := range []string{benchspan.PromptHash, benchspan.ToolHash, benchspan.ModelHash} {
		found := call.surface(key)
		a.addHashes(key, found...)
		hashes = append(hashes, found...)
		if len(found) == 0 && call.isCut(key) {
			a.CutShort = append(a.CutShort, surfaceOfHash[key])
		}
	}
	if call.around != nil && call.str(benchspan.Model) == "" {
		a.addCheckpoint(call.around.Str(benchspan.Model), call.around.Str(benchspan.Checkpoint))
	} else {
		a.addCheckpoint(call.str(benchspan.Model), call.str(benchspan.Checkpoint))
	}
	a.Dialects = append(a.Dialects, call.strs(benchspan.Dialect)...)
	input, hasInput := call.count(benchspan.InputTokens)
	output, hasOutput := call.count(benchspan.OutputTokens)
	a.ModelCalls++
	a.InputTokens += input
	a.OutputTokens += output
	if !hasInput || !hasOutput {
		a.CallsWithoutUsage++
	}
	a.ModelLatencyMs += milliseconds(call.latency())
	return hashes
}

// latency leaves out the tools that some frameworks run inside the model's span.
func (c *modelCall) latency() pcommon.Timestamp {
	report := c.reports[0]
	if report.firstTool > report.Start {
		return min(report.duration(), report.firstTool-report.Start)
	}
	return report.duration()
}

func (a *Activity) hashes(key string) *[]string {
	switch key {
	case benchspan.PromptHash:
		return &a.PromptHashes
	case benchspan.ToolHash:
		return &a.ToolHashes
	case benchspan.ModelHash:
		return &a.ModelHashes
	}
	return &a.MCPSurfaceHashes
}

func (a *Activity) addHashes(key string, hashes ...string) {
	*a.hashes(key) = append(*a.hashes(key), hashes...)
}

func (a *Activity) addCheckpoint(model, checkpoint string) {
	if checkpoint != "" {
		a.Checkpoints = append(a.Checkpoints, checkpoint)
	}
	if model == "" {
		return
	}
	if a.Models == nil {
		a.Models = map[string][]string{}
	}
	a.Models[model] = append(a.Models[model], checkpoint)
}

func (t *tree) latencyMs() int64 {
	var first, last pcommon.Timestamp
	for _, n := range t.nodes {
		if n.role == "" || n.Start == 0 {
			continue
		}
		if first == 0 || n.Start < first {
			first = n.Start
		}
		last = max(last, n.Start, n.End)
	}
	return milliseconds(last - first)
}

func milliseconds(d pcommon.Timestamp) int64 { return int64((d + 500_000) / 1_000_000) }
