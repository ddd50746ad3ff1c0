package grade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
)

// tiersByDoubt ends with the tier that says least about production.
var tiersByDoubt = []string{"captured", "ledger", "refused", "live", "authored", "approximate", "accepted", "remote", "miss"}

// Summarizer builds a Summary, one case run at a time and in any order.
type Summarizer struct {
	grader  *Grader
	summary *Summary
	cases   map[string]*CaseSummary
	// invented counts, by tool, the calls whose name nothing vouched for.
	invented map[string]int
}

// Summarize starts the summary of a run of these cases.
func (g *Grader) Summarize(cases []benchmark.Case) *Summarizer {
	summary := &Summary{
		SummaryVersion: summaryVersion, GraderVersion: Version, ChecksDigest: g.digest, CostLimits: g.costLimits,
		Tiers: map[string]int{}, EndStateErrors: map[string]int{},
	}
	for _, c := range cases {
		notes := g.file.Cases[c.ID]
		summary.Cases = append(summary.Cases, CaseSummary{Case: c, Label: notes.Label, Accepted: notes.Accepted != nil})
	}
	return &Summarizer{grader: g, summary: summary, cases: summary.ByID(), invented: map[string]int{}}
}

// Add grades a case run. One of a case that is not the run's only adds its tools.
func (s *Summarizer) Add(run CaseRun) {
	s.summary.addFacts(run.Facts)
	for _, fact := range run.Facts {
		if fact.Bool(benchspan.Invented) {
			s.invented[fact.Str(benchspan.Tool)]++
		}
	}
	c := s.cases[run.Case.ID]
	if c == nil {
		return
	}
	seen := observe.Read(run.Facts)
	c.Observed.Merge(seen)
	result, outcomes := s.grader.grade(run)
	for _, outcome := range outcomes {
		c.Expectations = append(c.Expectations, outcome.ID)
	}
	c.Expectations = union(c.Expectations)
	graded := RunSummary{Repeat: run.Repeat, Result: result}
	if e, _ := gather(run.Facts); e != nil {
		graded.Tier, graded.Behaviour = e.leastFaithfulTier(), e.behaviour()
	}
	if hasUsage(seen, run.Facts) {
		graded.Tokens = new(seen.InputTokens + seen.OutputTokens)
	}
	if seen.ModelCalls > 0 && !spansLost(run.Facts) {
		graded.ModelCalls = new(seen.ModelCalls)
	}
	if hasLatency(seen) {
		graded.LatencyMs = new(int(seen.LatencyMs))
	}
	c.Runs = append(c.Runs, graded)
	s.countJudges(run)
}

// Finish returns the summary, in which each case owes this many repeats. The
// caller names the run.
func (s *Summarizer) Finish(repeats int) *Summary {
	for _, c := range s.cases {
		c.owe(repeats)
	}
	s.summary.withholdTools(s.invented)
	return s.summary
}

func (s *Summary) addFacts(facts []benchspan.Facts) {
	s.Tools.Merge(observe.Tools(facts))
	s.BypassedTools = union(s.BypassedTools, observe.Bypassed(facts)...)
	for _, fact := range facts {
		if tier := fact.Str(benchspan.Tier); tier != "" {
			s.Tiers[tier]++
		}
		for _, word := range fact.Strs(benchspan.Warnings) {
			if text, known := benchspan.WarningTexts[word]; known {
				s.WorkerWarnings = union(s.WorkerWarnings, text)
			}
		}
		if fact.Bool(benchspan.Unscored) {
			s.UnscoredRetrievalTools = union(s.UnscoredRetrievalTools, fact.Str(benchspan.Tool))
		}
		if fact.Str(benchspan.Failure) == benchspan.FailureEndState {
			s.EndStateErrors[fact.Str(benchspan.Cause)]++
		}
	}
}

func (e *evidence) leastFaithfulTier() string {
	least := ""
	for _, call := range e.calls {
		if tier := call.Str(benchspan.Tier); slices.Index(tiersByDoubt, tier) > slices.Index(tiersByDoubt, least) {
			least = tier
		}
	}
	return least
}

func (e *evidence) behaviour() string {
	var acts, reads []string
	for _, call := range e.calls {
		if digest := call.Str(benchspan.WriteDigest) + call.Str(benchspan.RefusalDigest); digest != "" {
			acts = append(acts, digest)
		}
		reads = append(reads, call.Strs(benchspan.ReadDigests)...)
	}
	slices.Sort(acts)
	return shortHash(fmt.Append(nil, acts, union(reads), e.root.Bool(benchspan.Answered)))
}

func shortHash(data []byte) string { return strings.TrimPrefix(benchmark.Hash(data), "sha256:")[:16] }
