package grade

import (
	"cmp"
	"maps"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
)

const summaryVersion = 1

// Summary is a graded run. It holds no case text, and is all that a later run
// needs of its baseline.
type Summary struct {
	SummaryVersion int    `json:"summaryVersion"`
	GraderVersion  int    `json:"graderVersion"`
	ChecksDigest   string `json:"checksDigest"`
	RunID          string `json:"runId"`
	VersionID      string `json:"versionId"`
	// Completed is false for a run that was stopped, or is known only by its spans.
	Completed bool              `json:"completed"`
	Harness   benchmark.Harness `json:"harness,omitzero"`
	Cases     []CaseSummary     `json:"cases"`

	Tiers                  map[string]int  `json:"tiers"`
	Tools                  observe.ToolUse `json:"tools"`
	UnscoredRetrievalTools []string        `json:"unscoredRetrievalTools"`
	// BypassedTools ran without asking the world.
	BypassedTools []string `json:"bypassedTools"`
	// EndStateErrors counts, by cause, the case runs whose end-state read failed.
	EndStateErrors map[string]int `json:"endStateErrors"`
	// WorkerWarnings say what the workers could not do about telemetry.
	WorkerWarnings []string `json:"workerWarnings"`
	// Retired are the cases that were left out, since their recording was erased.
	Retired []string    `json:"retired"`
	Judges  []Judgement `json:"judges,omitempty"`
	// CostLimits are those of the checks file, which need a baseline to be decided.
	CostLimits []benchmark.UserCheck `json:"costLimits,omitempty"`
}

// CaseSummary is the repeats of one case.
type CaseSummary struct {
	benchmark.Case
	Runs []RunSummary `json:"runs"`
	// Expectations are the ids of those that any repeat had. Tally counts each.
	Expectations []string `json:"expectations,omitempty"`
	// Shard is the run that has the case's spans, in a summary of several.
	Shard string `json:"shard,omitzero"`
	// Observed is merged over the repeats.
	Observed observe.Observed `json:"observed"`
	// TextInHarness lists the harness files that hold the case's text.
	TextInHarness []string        `json:"textInHarness,omitempty"`
	Label         benchmark.Label `json:"label,omitzero"`
	Accepted      bool            `json:"accepted,omitzero"`
}

// RunSummary is one case run.
type RunSummary struct {
	Repeat int `json:"repeat"`
	Result
	// Tier is the least faithful that answered a call.
	Tier string `json:"tier,omitzero"`
	// Behaviour is the same for repeats that made the same writes and refused
	// calls, and read the same entities.
	Behaviour string `json:"behaviour,omitzero"`
	// Tokens, ModelCalls and LatencyMs are absent where the agent's spans do not show them.
	Tokens     *int `json:"tokens,omitzero"`
	ModelCalls *int `json:"modelCalls,omitzero"`
	LatencyMs  *int `json:"latencyMs,omitzero"`
}

// Judgement counts one model judge's answers.
type Judgement struct {
	Name string `json:"name"`
	Counts
	// FailedCases got a no in some repeat.
	FailedCases []string `json:"failedCases"`
	// Problem is one reason for an unknown.
	Problem string `json:"problem,omitzero"`
}

// Counts tallies case runs by verdict.
type Counts struct {
	CaseRuns int `json:"caseRuns"`
	Passed   int `json:"passed"`
	Failed   int `json:"failed"`
	Unknown  int `json:"unknown"`
}

// Add counts one case run.
func (c *Counts) Add(verdict Verdict) {
	c.CaseRuns++
	switch verdict {
	case Passed:
		c.Passed++
	case Failed:
		c.Failed++
	default:
		c.Unknown++
	}
}

// Counts tallies the case's repeats.
func (c *CaseSummary) Counts() (counts Counts) {
	for _, run := range c.Runs {
		counts.Add(run.Verdict)
	}
	return counts
}

// FirstFailure is the first repeat that failed, or else the first that is
// unknown. If all passed, it is nil.
func (c *CaseSummary) FirstFailure() *RunSummary {
	for _, verdict := range []Verdict{Failed, Unknown} {
		if at := slices.IndexFunc(c.Runs, func(run RunSummary) bool { return run.Verdict == verdict }); at >= 0 {
			return &c.Runs[at]
		}
	}
	return nil
}

// Counts tallies all case runs.
func (s *Summary) Counts() (counts Counts) {
	for _, c := range s.Cases {
		for _, run := range c.Runs {
			counts.Add(run.Verdict)
		}
	}
	return counts
}

// ByID is empty for a nil summary.
func (s *Summary) ByID() map[string]*CaseSummary {
	cases := map[string]*CaseSummary{}
	if s != nil {
		for i := range s.Cases {
			cases[s.Cases[i].ID] = &s.Cases[i]
		}
	}
	return cases
}

// Owing gives the summary with each of these cases that it lacks added as unknown,
// but for those that it retired.
func (s *Summary) Owing(cases []benchmark.Case) *Summary {
	accounted := s.ByID()
	for _, id := range s.Retired {
		accounted[id] = nil
	}
	owing := *s
	owing.Cases = slices.Clip(s.Cases)
	for _, owed := range cases {
		if _, ok := accounted[owed.ID]; !ok {
			absent := CaseSummary{Case: owed}
			absent.owe(1)
			owing.Cases = append(owing.Cases, absent)
		}
	}
	if len(owing.Cases) == len(s.Cases) {
		return s
	}
	return &owing
}

func (c *CaseSummary) owe(repeats int) {
	done := map[int]bool{}
	for _, run := range c.Runs {
		done[run.Repeat] = true
	}
	for repeat := range repeats {
		if !done[repeat] {
			c.Runs = append(c.Runs, RunSummary{Repeat: repeat, Result: Result{Verdict: Unknown, Check: "evidence", Detail: noSpans}})
		}
	}
	slices.SortFunc(c.Runs, func(a, b RunSummary) int { return cmp.Compare(a.Repeat, b.Repeat) })
}

// Changes pairs the harness and the observed surfaces with the baseline's.
func (s *Summary) Changes(baseline *Summary) observe.Changes {
	return s.observed().ChangesFrom(baseline.observed())
}

func (s *Summary) observed() observe.Run {
	run := observe.Run{Harness: s.Harness, Tools: s.Tools, Cases: map[string]observe.Observed{}}
	for _, c := range s.Cases {
		// A case that never ran has shown nothing to compare.
		if len(c.Observed.Agents) > 0 || slices.ContainsFunc(c.Runs, func(r RunSummary) bool { return r.Behaviour != "" }) {
			run.Cases[c.ID] = c.Observed
		}
	}
	return run
}

func union(set []string, more ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(set, more))))
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
