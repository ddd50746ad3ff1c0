package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// maxShardSearch is how many of an owner's runs are looked at for unnamed shards.
const maxShardSearch = 1000

type verdictStore interface {
	gate.Archive
	gate.VerdictKeeper
	MainRunsOf(ctx context.Context, owner, versionID string, limit int) ([]string, error)
}

// job is the runs that a report is about, as this server has them.
type job struct {
	mains []*hostedRun
	// named are the other runs in the report.
	named []store.Link
}

// jobOf holds a report to runs that its sender opened. Of the report's summaries
// it reads only the ids.
func (s *Server) jobOf(ctx context.Context, report reported) (j job, _ error) {
	ctx, result := auth.WithCaller(ctx, report.Caller), report.Result
	var closed []string
	for _, run := range result.Runs() {
		if run.Summary == nil {
			return j, fail(http.StatusBadRequest, "a stage of result must have its run")
		}
		closed = append(closed, run.RunID)
	}
	if report.HandOff != "" {
		closed = append(closed, report.HandOff)
	}
	seen := map[string]bool{"": true}
	for due := slices.Concat(result.MainRuns, closed); len(due) > 0; due = due[1:] {
		if seen[due[0]] {
			continue
		}
		run, err := s.ownRun(ctx, due[0])
		switch seen[due[0]] = true; {
		case err != nil:
			return j, err
		case run.Run.Key != result.Key || (run.state.State == store.HostedOpen && slices.Contains(closed, due[0]) && !report.Overdue):
			return j, fail(http.StatusConflict, "run %s is still open, or has another key than the result", due[0])
		case run.Run.Purpose == store.MainRun:
			j.mains = append(j.mains, run)
		default:
			j.named = append(j.named, store.Link{RunID: due[0], Purpose: run.Run.Purpose, Follows: run.Run.Follows})
			due = append(due, run.Run.Follows)
		}
	}
	if len(result.MainRuns) > 0 || result.Main == nil || len(j.mains) == 0 {
		return j, nil
	}
	shards, err := s.unnamedShards(ctx, j.mains, result.Main.Run)
	j.mains = append(j.mains, shards...)
	return j, err
}

// unnamedShards serves a client whose merged summary does not name every
// shard. The others are its sender's newest runs of the remaining cases.
func (s *Server) unnamedShards(ctx context.Context, named []*hostedRun, merged *grade.Summary) (shards []*hostedRun, _ error) {
	first, wanted := named[0], merged.ByID()
	take := func(run *hostedRun) {
		for _, c := range run.Run.Plan.Cases {
			delete(wanted, c.ID)
		}
	}
	for _, run := range named {
		take(run)
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	ids, err := s.db.MainRunsOf(ctx, first.owner, first.Run.Key.VersionID, maxShardSearch)
	for i := 0; err == nil && i < len(ids) && len(wanted) > 0; i++ {
		var run *hostedRun
		if run, err = s.loadRun(ctx, ids[i]); err != nil {
			break
		}
		isSibling := run.Run.Key == first.Run.Key && run.Run.Job == first.Run.Job && run.state.State != store.HostedOpen
		if isSibling && !slices.ContainsFunc(run.Run.Plan.Cases, func(c benchmark.Case) bool { return wanted[c.ID] == nil }) {
			shards = append(shards, run)
			take(run)
		}
	}
	return shards, err
}

// decide replaces a result's stages and baseline by the server's own.
func (s *Server) decide(ctx context.Context, j job, result *gate.Result) (err error) {
	result.MainRuns, result.Shard, result.Baseline = nil, gate.Shard{}, nil
	var due []benchmark.Case
	for _, run := range j.mains {
		result.MainRuns = append(result.MainRuns, run.Run.ID)
	}
	if len(j.mains) > 0 {
		version, err := s.db.Version(ctx, result.Key.VersionID)
		if err != nil {
			return err
		}
		result.Job.Kind = cmp.Or(j.mains[0].Run.Job.Kind, result.Job.Kind)
		due = result.Job.Due(version)
		if result.Baseline, err = s.baselineOf(ctx, j.mains[0].Run); err != nil {
			return err
		}
	}
	err = result.Decide(ctx, gate.Evidence{
		Related: func(ctx context.Context, runID string) ([]store.Link, error) {
			// A run that was opened before an upgrade has no link in the store.
			links, err := s.db.Related(ctx, runID)
			if err == nil {
				links[0].Purpose = j.mains[0].Run.Stored().Purpose
			}
			return append(links, j.named...), err
		},
		Summarize: func(ctx context.Context, runID string) (*grade.Summary, error) {
			run, err := s.graded(ctx, runID)
			if err != nil {
				return nil, err
			}
			return run.state.Summary, nil
		},
	}, due)
	if errors.Is(err, gate.ErrNotOneJob) {
		return fail(http.StatusConflict, "%v", err)
	}
	if len(result.NextRound().Cases) > 0 && result.Baseline.RunID() != j.mains[0].Run.Plan.Baseline {
		result.Error = cmp.Or(result.Error, "this server does not have the baseline that the job started from; run the job again")
	}
	return err
}

// baselineOf finds the one that a run started from, if this server admitted it. It
// may have been replaced since, even by this run.
func (s *Server) baselineOf(ctx context.Context, run gate.Run) (*gate.Baseline, error) {
	if run.Plan.Baseline == "" {
		return nil, nil
	}
	state, err := s.loadState(ctx, run.Key.VersionID)
	if err != nil || state.Baseline.RunID() == run.Plan.Baseline {
		return state.Baseline, err
	}
	switch own, err := gate.AtTheTime(ctx, s.db, run.ID); {
	case err != nil:
		return nil, err
	case own != nil:
		return own.Baseline, nil
	}
	earlier, err := gate.AtTheTime(ctx, s.db, run.Plan.Baseline)
	if earlier == nil || !earlier.Admission.Admitted || earlier.Key.VersionID != run.Key.VersionID {
		return nil, err
	}
	return earlier.AsBaseline(), nil
}

// keepBaselinesVerdict gives one to a baseline from before verdicts were kept, so that
// baselineOf still finds it once it is replaced.
func (s *Server) keepBaselinesVerdict(ctx context.Context, versionID string) error {
	state, err := s.loadState(ctx, versionID)
	if err != nil || state.Baseline == nil {
		return err
	}
	b := state.Baseline
	if related, err := s.db.Related(ctx, b.RunID()); err != nil || !related[0].DecidedAt.IsZero() {
		return err
	}
	result := gate.Result{Job: gate.Job{Commit: b.Commit}, Key: b.Key, MainRuns: []string{b.RunID()}, Main: &b.Stage, Admission: gate.Admission{Asked: true, Admitted: true}}
	return result.Keep(ctx, s.db)
}

// decideAbandoned gives the verdict of a job that has gone, from the runs that it left.
func (s *Server) decideAbandoned(ctx context.Context, task *store.Task) (report reported, err error) {
	if err := json.Unmarshal(task.Payload, &report); err != nil {
		return report, err
	}
	result := report.Result
	result.Error, result.Abandoned, report.Overdue = "", false, task.Kind == taskOverdue
	j, err := s.jobOf(ctx, report)
	if err == nil {
		err = s.decide(ctx, j, result)
	}
	switch {
	case err != nil:
	case len(result.NextRound().Cases) > 0:
		result.Abandoned, result.Error = true, "the job had ended, so no fresh repeats confirmed these failures"
		err = s.decide(ctx, j, result)
	case len(result.ToEscalate()) > 0:
		result.Error = "the job ended before its escalation was graded"
	}
	return report, err
}
