package server

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
)

// reported is a job's report with who sent it, as a task carries it.
type reported struct {
	api.Report
	Caller auth.Caller `json:"caller"`
	// Overdue means that the server made the report, for a job that never did.
	Overdue bool `json:"-"`
}

func (s *Server) takeReport(r *http.Request, body api.Report) (api.Receipt, error) {
	ctx := r.Context()
	report, result := reported{Report: body, Caller: auth.CallerFrom(ctx)}, body.Result
	if result == nil || !idPattern.MatchString(result.Key.VersionID) || result.Baseline != nil && result.Baseline.Summary() == nil {
		return api.Receipt{}, fail(http.StatusBadRequest, "result must have key.versionId, and any baseline must have its run")
	}
	receipt, settle := api.Receipt{Result: result, Posts: s.postsFor(report.Caller)}, s.conclude
	switch {
	case result.Cached:
		settle = s.repeatBaseline
	case report.HandOff != "":
		receipt.Result, settle = nil, s.takeOver
	}
	err := settle(ctx, report)
	receipt.Admission, receipt.Channels, receipt.Closed = result.Admission, result.Channels, result.Closed
	return receipt, err
}

// conclude ends a job that has waited for all of its runs.
func (s *Server) conclude(ctx context.Context, report reported) error {
	report.Result.Abandoned = false
	job, err := s.jobOf(ctx, report)
	if err == nil {
		err = s.decide(ctx, job, report.Result)
	}
	if err == nil {
		err = s.record(ctx, report)
	}
	if err != nil {
		return err
	}
	return s.publish(ctx, report)
}

// takeOver keeps the probe's findings of a job that did not wait, and leaves its
// verdict to concludeTask.
func (s *Server) takeOver(ctx context.Context, report reported) error {
	if _, err := s.jobOf(ctx, report); err != nil {
		return err
	}
	report.Result.Error = cmp.Or(report.Result.Error, "the job did not wait for run "+report.HandOff)
	if err := s.record(ctx, report); err != nil {
		return err
	}
	return s.schedule(ctx, taskConclude, report.HandOff, report, 0)
}

func (s *Server) concludeTask(ctx context.Context, task *store.Task) error {
	report, err := s.decideAbandoned(ctx, task)
	if err == nil {
		err = s.record(ctx, report)
	}
	if err != nil {
		return err
	}
	return s.publish(ctx, report)
}

func (s *Server) publish(ctx context.Context, report reported) error {
	if err := report.Result.Keep(ctx, s.db); err != nil {
		return err
	}
	return s.queuePost(ctx, report)
}

// repeatBaseline makes a cached result say what this server's baseline says.
func (s *Server) repeatBaseline(ctx context.Context, report reported) error {
	if report.HandOff != "" {
		return fail(http.StatusBadRequest, "a cached result has no run to hand off")
	}
	result := report.Result
	state, err := s.loadState(ctx, result.Key.VersionID)
	if err != nil {
		return err
	}
	if state.Baseline == nil || state.Baseline.Key != result.Key {
		return fail(http.StatusConflict, "the result is cached from a baseline that the server no longer has")
	}
	result.Baseline, result.Main, result.Escalation, result.Channels = state.Baseline, &state.Baseline.Stage, nil, state.Isolation.Open
	return s.queuePost(ctx, report)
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
	if result.Job.DefaultBranch {
		if err := s.keepBaselinesVerdict(ctx, result.Key.VersionID); err != nil {
			return err
		}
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
		if result.Admission.Admitted && report.HandOff != "" && state.Baseline.RunID() != result.Baseline.RunID() &&
			state.Baseline.RunID() != result.Main.Run.RunID {
			after.Baseline, result.Admission.Admitted, result.Admission.Reason = state.Baseline, false, "a later job has set the baseline"
		}
		*state = after
	})
	if claimed && distrust != "" && result.Admission.Asked {
		result.Admission.Reason = distrust
	}
	return err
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
