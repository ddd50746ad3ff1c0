package server

import (
	"context"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// reported is a job's report with who sent it, as a task carries it.
type reported struct {
	api.Report `json:",inline"`
	Caller     auth.Caller `json:"caller"`
}

func (s *Server) takeReport(r *http.Request, body api.Report) (api.Receipt, error) {
	ctx := r.Context()
	report, result := reported{body, auth.CallerFrom(ctx)}, body.Result
	if err := s.checkReport(ctx, body); err != nil {
		return api.Receipt{}, err
	}
	var err error
	if result.Cached {
		err = s.repeatBaseline(ctx, result)
	} else {
		err = s.record(ctx, report)
	}
	switch {
	case err != nil:
		return api.Receipt{}, err
	case report.HandOff != "":
		err = s.schedule(ctx, taskConclude, report.HandOff, report, 0)
	default:
		err = s.queuePost(ctx, report)
	}
	return api.Receipt{Admission: result.Admission, Channels: result.Channels, Closed: result.Closed, Posts: s.postsFor(report.Caller)}, err
}

// checkReport holds a report to runs that its sender opened and closed. The
// summaries are the sender's word, as the spans behind them were: a sharded job
// merges them, and its judges add to them.
func (s *Server) checkReport(ctx context.Context, report api.Report) error {
	result := report.Result
	if result == nil || !idPattern.MatchString(result.Key.VersionID) || result.Baseline != nil && result.Baseline.Summary() == nil {
		return fail(http.StatusBadRequest, "result must have key.versionId, and any baseline must have its run")
	}
	if result.Cached {
		if report.HandOff != "" {
			return fail(http.StatusBadRequest, "a cached result has no run to hand off")
		}
		return nil
	}
	var runIDs []string
	for _, stage := range []*gate.Stage{result.Main, result.Escalation} {
		if stage != nil && stage.Run == nil {
			return fail(http.StatusBadRequest, "a stage of result must have its run")
		}
		if stage != nil {
			runIDs = append(runIDs, stage.Run.RunID)
		}
	}
	if report.HandOff != "" {
		runIDs = append(runIDs, report.HandOff)
	}
	for _, id := range runIDs {
		run, err := s.ownRun(ctx, id)
		if err != nil {
			return err
		}
		if run.state.State == store.HostedOpen || run.Run.Key != result.Key {
			return fail(http.StatusConflict, "run %s is still open, or has another key than the result", id)
		}
	}
	return nil
}

// repeatBaseline makes a cached result say what this server's baseline says.
func (s *Server) repeatBaseline(ctx context.Context, result *gate.Result) error {
	state, err := s.loadState(ctx, result.Key.VersionID)
	if err != nil {
		return err
	}
	if state.Baseline == nil || state.Baseline.Key != result.Key {
		return fail(http.StatusConflict, "the result is cached from a baseline that the server no longer has")
	}
	result.Baseline, result.Main, result.Escalation, result.Channels = state.Baseline, &state.Baseline.Stage, nil, state.Isolation.Open
	return nil
}

// record keeps what a job found, and sets its result's admission and channels.
// What the job says of its own branch counts only where its credential backs it.
func (s *Server) record(ctx context.Context, report reported) error {
	result := report.Result
	distrust := s.distrust(report.Caller)
	claimed := result.Job.DefaultBranch
	result.Job.DefaultBranch = claimed && distrust == ""
	if job := report.Caller.Job; job != nil && result.Job.DefaultBranch {
		result.Job.Commit = job.SHA
	}
	err := s.updateState(ctx, result.Key.VersionID, func(state *gate.State) {
		after := state.After(result)
		if !result.Job.DefaultBranch {
			// A fix on a branch is not yet a fix for everyone.
			for _, channel := range state.Isolation.Open {
				if slices.Contains(result.Closed, channel.Tool) {
					after.Isolation.Open = append(slices.Clip(after.Isolation.Open), channel)
				}
			}
		}
		// A result that comes late replaces no baseline that was set meanwhile.
		if result.Admission.Admitted && report.HandOff != "" && baselineRun(state.Baseline) != baselineRun(result.Baseline) &&
			baselineRun(state.Baseline) != result.Main.Run.RunID {
			after.Baseline, result.Admission.Admitted, result.Admission.Reason = state.Baseline, false, "a later job has set the baseline"
		}
		*state = after
	})
	if claimed && distrust != "" && result.Admission.Asked {
		result.Admission.Reason = distrust
	}
	return err
}

func baselineRun(baseline *gate.Baseline) string {
	if baseline == nil {
		return ""
	}
	return baseline.Summary().RunID
}

// distrust says why a caller is not believed to run the default branch, if it is not.
func (s *Server) distrust(caller auth.Caller) string {
	switch {
	case caller.Job == nil && !caller.Can(auth.BaselinesWrite):
		return "its bench key lacks the scope " + string(auth.BaselinesWrite)
	case caller.Job != nil && (s.exchange == nil || !s.exchange.OnDefaultBranch(caller.Job)):
		return "GitHub does not vouch for it as a push or a schedule on the server's default branch"
	}
	return ""
}

// concludeTask finishes a result whose job did not wait for its last run.
func (s *Server) concludeTask(ctx context.Context, task *store.Task) error {
	var report reported
	if err := json.Unmarshal(task.Payload, &report); err != nil {
		return err
	}
	if err := s.complete(ctx, report.Result, report.HandOff); err != nil {
		return err
	}
	if err := s.record(ctx, report); err != nil {
		return err
	}
	return s.queuePost(ctx, report)
}

// complete puts a run where its job would have put it. A run that is not graded
// leaves the result in error.
func (s *Server) complete(ctx context.Context, result *gate.Result, runID string) error {
	run, err := s.graded(ctx, runID)
	if err != nil || run.state.Summary == nil {
		return err
	}
	summary := run.state.Summary
	result.Error = ""
	switch run.Run.Purpose {
	case gate.Main:
		version, err := s.db.Version(ctx, result.Key.VersionID)
		if err != nil {
			return err
		}
		// One shard is not the job, and must not pass for it.
		due := slices.DeleteFunc(result.Job.Due(version), func(c benchmark.Case) bool { return slices.Contains(run.Run.Plan.Retired, c.ID) })
		summary.Owe(due, run.Run.Plan.Repeats)
		result.Main = gate.NewStage(summary, result.Baseline, nil)
	case gate.Escalation:
		result.Escalation = gate.NewStage(summary, result.Baseline, nil)
	case gate.Confirmation:
		return s.confirm(ctx, result, run)
	}
	if len(grade.ToConfirm(summary, result.Baseline.Summary())) > 0 {
		result.Error = "the job had ended, so no fresh repeats confirmed these failures"
	}
	return nil
}

func (s *Server) confirm(ctx context.Context, result *gate.Result, confirmation *hostedRun) error {
	confirmed, err := s.graded(ctx, confirmation.Run.Follows)
	if err != nil {
		return err
	}
	if confirmed.owner != confirmation.owner || confirmed.state.Summary == nil {
		result.Error = "the run that was to be confirmed is not graded"
		return nil
	}
	stage := gate.NewStage(confirmed.state.Summary, result.Baseline, confirmation.state.Summary)
	if confirmed.Run.Purpose == gate.Escalation {
		result.Escalation = stage
	} else {
		result.Main = stage
	}
	return nil
}
