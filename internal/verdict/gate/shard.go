package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const (
	shardFileVersion = 1
	// maxShards is the most jobs that a GitHub matrix has.
	maxShards = 256
	// ShardPattern matches the names of shards' files.
	ShardPattern = "shard-*-of-*.json"
)

// Shard is part Index of Count, from 1. The zero value is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// ParseShard reads "2/4". The empty text is the whole.
func ParseShard(text string) (Shard, error) {
	if text == "" {
		return Shard{}, nil
	}
	index, count, _ := strings.Cut(text, "/")
	var shard Shard
	shard.Index, _ = strconv.Atoi(index) // 0 is refused below
	shard.Count, _ = strconv.Atoi(count)
	if shard.Index < 1 || shard.Index > shard.Count || shard.Count > maxShards {
		return Shard{}, fmt.Errorf("--shard is %q, and must be i/n with i from 1 to n, and n at most %d", text, maxShards)
	}
	return shard, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// IsPart is false for a job that is not sharded.
func (s Shard) IsPart() bool { return s.Count > 0 }

// Of deals the cases out in turn, which evens out the strata too.
func (s Shard) Of(cases []benchmark.Case) (own []benchmark.Case) {
	if !s.IsPart() {
		return cases
	}
	for i := s.Index - 1; i < len(cases); i += s.Count {
		own = append(own, cases[i])
	}
	return own
}

type shardFile struct {
	ShardVersion int     `json:"shardVersion"`
	Shard        Shard   `json:"shard"`
	Result       *Result `json:"result"`
}

// FileName is where Save puts the shard's result.
func (s Shard) FileName() string { return fmt.Sprintf("shard-%d-of-%d.json", s.Index, s.Count) }

// Save writes the shard's result into dir, for Merge.
func (s Shard) Save(dir string, result *Result) error {
	return writeJSON(filepath.Join(dir, s.FileName()), shardFile{shardFileVersion, s, result})
}

// Merge joins the files of every shard of one job. lockfile is the checkout's,
// and a case that it owes and no shard ran is unknown.
func Merge(ctx context.Context, paths []string, lockfile *benchmark.Lockfile) (*Result, error) {
	shards, err := readShards(paths)
	if err != nil {
		return nil, err
	}
	merged := *shards[0].Result
	merged.MainRuns, merged.Shard, merged.Spending = nil, Shard{}, Spending{}
	related, graded := map[string][]store.Link{}, map[string]*grade.Summary{}
	for _, shard := range shards {
		part := shard.Result
		if part.Error != "" {
			return nil, fmt.Errorf("shard %s: %s", shard.Shard, part.Error)
		}
		if what := merged.differsIn(part); what != "" {
			return nil, fmt.Errorf("shards %s and %s differ in their %s; run all of them again", shards[0].Shard, shard.Shard, what)
		}
		if part.Main == nil || part.Cached {
			continue
		}
		sum, own := merged.Spending, part.Spending
		merged.Spending = Spending{sum.Most + own.Most, sum.Spent + own.Spent, sum.Capped || own.Capped}
		main := part.Main.Run.RunID
		merged.MainRuns = append(merged.MainRuns, main)
		for _, run := range part.Runs() {
			link := store.Link{RunID: run.RunID, Purpose: run.Purpose}
			if run.RunID != main {
				link.Follows = main
			}
			related[main], graded[run.RunID] = append(related[main], link), run.Summary
		}
	}
	if merged.Key.VersionID != lockfile.Benchmark.VersionID {
		return nil, fmt.Errorf("the shards ran another version than %s pins", benchmark.LockfileName)
	}
	if merged.Cached {
		return &merged, nil
	}

	return &merged, merged.Decide(ctx, Evidence{
		Related:   func(_ context.Context, runID string) ([]store.Link, error) { return related[runID], nil },
		Summarize: func(_ context.Context, runID string) (*grade.Summary, error) { return graded[runID], nil },
	}, merged.Job.Due(lockfile))
}

// readShards gives each shard once, in order.
func readShards(paths []string) ([]shardFile, error) {
	if len(paths) == 0 {
		return nil, errors.New("there is no shard to merge; `benchcol ci --shard i/n` writes one under --out")
	}
	shards := make([]shardFile, len(paths))
	for i, path := range paths {
		shard := &shards[i]
		if err := readJSON(path, shard); err != nil {
			return nil, err
		}
		if shard.ShardVersion != shardFileVersion {
			return nil, fmt.Errorf("%s is not a shard's file of version %d", path, shardFileVersion)
		}
		if shard.Shard.Count != shards[0].Shard.Count {
			return nil, fmt.Errorf("shards %s and %s are not of one job", shards[0].Shard, shard.Shard)
		}
	}
	slices.SortFunc(shards, func(a, b shardFile) int { return cmp.Compare(a.Shard.Index, b.Shard.Index) })
	for i := range max(len(shards), shards[0].Shard.Count) {
		switch {
		case i >= len(shards) || shards[i].Shard.Index > i+1:
			return nil, fmt.Errorf("shard %d/%d is missing", i+1, shards[0].Shard.Count)
		case shards[i].Shard.Index <= i:
			return nil, fmt.Errorf("shard %s is given twice", shards[i].Shard)
		}
	}
	return shards, nil
}

func (r *Result) differsIn(other *Result) string {
	switch {
	case r.Job != other.Job:
		return "commit, kind or trigger"
	case r.Key != other.Key:
		return "version, harness, manifest or checks"
	case r.Cached != other.Cached || r.Baseline.RunID() != other.Baseline.RunID():
		return "baseline"
	}
	return ""
}
