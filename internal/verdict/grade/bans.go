package grade

import (
	"context"
	"maps"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// knowing gives the grader for one run, which knows what tools there are. A ban on
// any other name could never fail.
func (g *Grader) knowing(ctx context.Context, db Store, run *store.Run) (*Grader, error) {
	if run.Plan.Tools == nil {
		return g, nil
	}
	known := maps.Clone(run.Plan.Tools)
	isLacking := func() bool { return slices.ContainsFunc(g.file.Checks, known.Lacks) }
	// Only the spans' content has the tools that were offered, so one case run of each toolset is read.
	offering := map[string]benchspan.CaseRun{}
	if isLacking() {
		err := db.EachCaseRun(ctx, run.ID, func(id benchspan.CaseRun, facts []benchspan.Facts) error {
			for _, fact := range facts {
				if !fact.Bool(benchspan.Invented) {
					known.Add(fact.Str(benchspan.Tool))
				}
				if fact.Str(benchspan.Executor) != string(genai.ExecutorNone) && fact.Str(benchspan.Executor) != "" {
					known.Add(fact.Str(benchspan.ToolName))
				}
				for _, tool := range fact.Strs(benchspan.ProviderTools) {
					known.Add(tool)
				}
				if toolset := fact.Str(benchspan.ToolHash) + fact.Str(benchspan.MCPSurfaceHash); toolset != "" {
					offering[toolset] = id
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	for _, toolset := range sortedKeys(offering) {
		telemetry, err := db.Telemetry(ctx, offering[toolset])
		if err != nil {
			return nil, err
		}
		addOffered(known, telemetry)
	}

	knowing := *g
	knowing.checks = slices.Clone(g.checks)
	for i := range knowing.checks {
		check := &knowing.checks[i]
		if check.bansDeclared = known[check.ToolNotUsed]; known.Lacks(check.UserCheck) {
			check.noSuchTool, _ = known.NoSuchTool(check.ToolNotUsed)
		}
	}
	return &knowing, nil
}

func addOffered(known benchmark.KnownTools, telemetry store.Telemetry) {
	add := func(view *genai.View) {
		definitions, _ := view.Toolset().Definitions()
		for _, definition := range definitions {
			known.Add(definition.Name)
		}
	}
	for span := range eachSpan(telemetry.Traces) {
		add(genai.ReadSpan(span.scope.Scope().Name(), span.Span))
	}
	for _, resource := range telemetry.Logs.ResourceLogs().All() {
		for _, scope := range resource.ScopeLogs().All() {
			for _, record := range scope.LogRecords().All() {
				add(genai.ReadLog(scope.Scope().Name(), record))
			}
		}
	}
}

// checkBan is for a case run that shows no call to the banned tool.
func (c userCheck) checkBan(e *evidence) finding {
	switch {
	case c.noSuchTool != "":
		return unknown("%s", c.noSuchTool)
	case spansLost(e.facts) && !c.bansDeclared: // the provider may have run it
		return unknown(someSpansLost)
	}
	return finding{}
}
