package ci

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/world"
	"github.com/benchcol/benchcol/replay/internal/project"
	"github.com/benchcol/benchcol/replay/internal/runner"
)

// probe runs one case twice on one worker, with only the declared resets
// between. Its spans go to a store that is thrown away, so nothing grades them.
func (j *job) probe(ctx context.Context, due []benchmark.Case, open []gate.Channel) (_ *gate.Probe, err error) {
	dir, err := os.MkdirTemp("", "benchcol-probe-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	manifest, chosen := j.project.Settings.Manifest, j.caseToProbe(due, open)
	watcher := newWatcher(manifest, j.project.Version.Recordings.Open(chosen.ID))
	settings := j.project.Settings
	settings.Store, settings.Watch = filepath.Join(dir, "probe.db"), watcher.Watch
	settings.Judging.Judges = nil
	db, err := store.Open(ctx, settings.Store)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	j.log("isolation probe: case %s, twice", chosen.ID)
	run, incomplete := store.Run{ID: runner.NewRunID(), Plan: store.Plan{Cases: []benchmark.Case{chosen}, Repeats: probeRepeats}}, false
	work := j.project.Work(run.Plan, 1, func(done *runner.Result) { incomplete = incomplete || done.Error != nil })
	work.Begin = func() { j.result.Spending.Spent++ }
	_, err = project.Execute(ctx, settings, db, run, work)
	// After a case that ended early, the main run may have another that gives the proof.
	if unproven, _ := errors.AsType[*runner.UnprovenError](err); err != nil && (unproven == nil || !unproven.EndedEarly) {
		return nil, err
	}
	probe := watcher.Result()
	probe.Incomplete = incomplete
	for _, channel := range open {
		if !world.RunsLive(channel.Tool, manifest) {
			probe.Clean = append(probe.Clean, channel.Tool)
		}
	}
	return &probe, nil
}

// caseToProbe is the one that showed an open channel, or else the one that can
// show most. That is a due case, unless another has live tools that they lack or
// is safer to run first.
func (j *job) caseToProbe(due []benchmark.Case, open []gate.Channel) benchmark.Case {
	for _, channel := range open {
		if at := slices.IndexFunc(j.project.Version.Cases, func(c benchmark.Case) bool { return c.ID == channel.CaseID }); at >= 0 {
			return j.project.Version.Cases[at]
		}
	}
	reach, asFirst := map[string]int{}, map[string]int{}
	for id := range j.project.Version.Recordings {
		recording := j.project.Version.Recordings.Open(id)
		reach[id], asFirst[id] = reachOf(j.project.Settings.Manifest, recording), j.project.Settings.RankAsFirst(recording)
	}
	return slices.MaxFunc(slices.Concat(due, j.project.Version.Cases), func(a, b benchmark.Case) int {
		return cmp.Or(cmp.Compare(reach[a.ID], reach[b.ID]), cmp.Compare(asFirst[a.ID], asFirst[b.ID]))
	})
}
