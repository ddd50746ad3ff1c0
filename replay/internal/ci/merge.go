package ci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/replay/internal/harness"
)

func (j *job) merge(ctx context.Context, paths []string) error {
	if j.shard.IsPart() {
		j.shard = gate.Shard{}
		return errors.New("a merge takes no --shard")
	}
	if len(paths) == 0 {
		paths = []string{j.Out}
	}
	files, err := findShards(paths)
	if err != nil {
		return err
	}
	key, err := j.readProject()
	if err != nil {
		return err
	}
	merged, err := gate.Merge(ctx, files, j.project.Lockfile)
	if err != nil {
		return err
	}
	if err := j.checkShardsAreOurs(ctx, merged, key); err != nil {
		return fmt.Errorf("%w; run all of them again", err)
	}
	if j.event != nil {
		merged.Job.DefaultBranch = merged.Job.DefaultBranch && j.event.OnDefaultBranch
	}
	j.result = *merged
	return j.openBackend()
}

// checkShardsAreOurs refuses the files that an earlier job left in a workspace.
func (j *job) checkShardsAreOurs(ctx context.Context, merged *gate.Result, key gate.Key) error {
	key.HarnessHash, key.FunctionsDigest = merged.Key.HarnessHash, merged.Key.FunctionsDigest
	switch ran := merged.Job; {
	case j.event != nil && ran.Commit != j.event.SHA:
		return fmt.Errorf("the shards ran on commit %q, and this job is for %q", ran.Commit, j.event.SHA)
	case cmp.Or(j.Kind, ran.Kind) != ran.Kind || cmp.Or(j.Trigger, ran.Trigger) != ran.Trigger:
		return fmt.Errorf("the shards ran with --kind %s --trigger %s", ran.Kind, ran.Trigger)
	case key != merged.Key:
		return errors.New("the shards ran with another manifest, checks file or grader")
	}
	// A merge installs and builds nothing, so it can only compare the files that it has.
	h, err := harness.ReadFiles(ctx, j.Root, j.project.Settings.Manifest)
	if errors.Is(err, harness.ErrEmpty) {
		return nil
	}
	if err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(h.PathDigests)) {
		if h.DiffersInLineEnds(merged.Main.Run.Harness, path) {
			return fmt.Errorf("the shards ran this checkout's %s with other line ends (CRLF against LF); %s", path, benchmark.LineEndsAdvice)
		}
		if h.PathDigests[path] != merged.Main.Run.Harness.PathDigests[path] {
			return fmt.Errorf("the shards did not run this checkout's %s", path)
		}
	}
	return nil
}

// findShards takes a file as it is, and searches a folder.
func findShards(paths []string) (files []string, _ error) {
	for _, root := range paths {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			if named, _ := filepath.Match(gate.ShardPattern, entry.Name()); named || path == root {
				files = append(files, path)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// keepMerged replaces the shards' own verdicts, if they all wrote to this job's store.
func (j *job) keepMerged(ctx context.Context) error {
	db, err := store.OpenExisting(ctx, j.project.Settings.Store)
	if err == nil {
		defer db.Close()
	}
	for i := 0; err == nil && i < len(j.result.MainRuns); i++ {
		_, err = db.Run(ctx, j.result.MainRuns[i])
	}
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, store.ErrNotFound):
		return nil
	case err != nil:
		return err
	}
	return j.result.Keep(ctx, db)
}
