package grade

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Merge joins the shards of one run, under the first one's id. It cannot know
// of a shard that is missing: see Owing.
func Merge(shards ...*Summary) (*Summary, error) {
	if len(shards) == 0 {
		return nil, errors.New("there is no shard to merge")
	}
	first := shards[0]
	if len(shards) == 1 {
		return first, nil
	}
	merged := &Summary{
		SummaryVersion: summaryVersion, GraderVersion: first.GraderVersion, ChecksDigest: first.ChecksDigest,
		RunID: first.RunID, VersionID: first.VersionID, Harness: first.Harness, Completed: true, CostLimits: first.CostLimits,
		Tiers: map[string]int{}, EndStateErrors: map[string]int{},
	}
	seen := map[string]bool{}
	for _, shard := range shards {
		if what := first.differsIn(shard); what != "" {
			return nil, fmt.Errorf("runs %s and %s differ in their %s, so they are not shards of one run", first.RunID, shard.RunID, what)
		}
		for _, c := range shard.Cases {
			if seen[c.ID] {
				return nil, fmt.Errorf("case %s is in two shards", c.ID)
			}
			seen[c.ID] = true
		}
		merged.add(shard)
	}
	slices.SortFunc(merged.Cases, func(a, b CaseSummary) int { return cmp.Compare(a.ID, b.ID) })
	return merged, nil
}

func (s *Summary) differsIn(other *Summary) string {
	switch {
	case s.VersionID != other.VersionID:
		return "version"
	case s.Harness.Hash != other.Harness.Hash:
		return "harness"
	case s.ChecksDigest != other.ChecksDigest:
		return "checks file"
	case s.GraderVersion != other.GraderVersion:
		return "grader"
	}
	return ""
}

func (s *Summary) add(shard *Summary) {
	s.Completed = s.Completed && shard.Completed
	for _, c := range shard.Cases {
		c.Shard = shard.RunID
		s.Cases = append(s.Cases, c)
	}
	s.Tools.Merge(shard.Tools)
	s.UnscoredRetrievalTools = union(s.UnscoredRetrievalTools, shard.UnscoredRetrievalTools...)
	s.BypassedTools = union(s.BypassedTools, shard.BypassedTools...)
	s.WorkerWarnings = union(s.WorkerWarnings, shard.WorkerWarnings...)
	s.Retired = union(s.Retired, shard.Retired...)
	for tier, count := range shard.Tiers {
		s.Tiers[tier] += count
	}
	for cause, count := range shard.EndStateErrors {
		s.EndStateErrors[cause] += count
	}
	for _, more := range shard.Judges {
		s.addJudgement(more)
	}
}

// Part gives one of the runs behind a summary, or nil. That of a shard has its own
// cases, and the tiers and tools of the whole.
func (s *Summary) Part(runID string) *Summary {
	part := *s
	part.RunID, part.Cases = runID, slices.DeleteFunc(slices.Clone(s.Cases), func(c CaseSummary) bool { return cmp.Or(c.Shard, s.RunID) != runID })
	if len(part.Cases) == 0 && s.RunID != runID {
		return nil
	}
	return &part
}
