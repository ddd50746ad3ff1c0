package server

import (
	"context"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/base/github"
	"github.com/benchcol/benchcol/internal/show/markdown"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
)

// A job that has not reported by then is taken to have died: after the longest
// that GitHub lets one run, or some time after it closed its last run.
const (
	longestJob = 6 * time.Hour
	lastWords  = 30 * time.Minute
)

// postsFor reports whether the App speaks for a caller's jobs. On these events
// alone, the verified commit is the code that was tested.
func (s *Server) postsFor(caller auth.Caller) bool {
	return s.settings.App != nil && caller.Job != nil &&
		slices.Contains([]string{"pull_request", "merge_group", "push", "schedule", "workflow_dispatch"}, caller.Job.Event)
}

// jobName is the same for all shards of a job, so their merged report answers for each.
func jobName(owner string, key gate.Key) string { return owner + "/" + key.VersionID }

// expectResult sees to it that a check run is posted even if the job dies.
func (s *Server) expectResult(ctx context.Context, caller auth.Caller, run gate.Run) error {
	if !s.postsFor(caller) {
		return nil
	}
	if run.Purpose != store.MainRun {
		return s.db.Reschedule(ctx, taskOverdue, jobName(caller.Owner, run.Key), time.Now().Add(longestJob))
	}
	result := &gate.Result{Job: run.Job, Key: run.Key}
	return s.schedule(ctx, taskOverdue, jobName(caller.Owner, run.Key), reported{Report: api.Report{Result: result, HandOff: run.ID}, Caller: caller}, longestJob)
}

func (s *Server) expectResultSoon(ctx context.Context, closed *hostedRun) error {
	if s.settings.App == nil {
		return nil
	}
	if open, err := s.db.OpenRunsOf(ctx, closed.owner); err != nil || len(open) > 0 {
		return err
	}
	return s.db.Reschedule(ctx, taskOverdue, jobName(closed.owner, closed.Run.Key), time.Now().Add(lastWords))
}

// overdueTask posts what the runs of a dead job show. It sets no baseline, since
// the job never said what its isolation probe found.
func (s *Server) overdueTask(ctx context.Context, task *store.Task) error {
	report, err := s.decideAbandoned(ctx, task)
	if err != nil {
		return err
	}
	state, err := s.loadState(ctx, gate.NoVersion)
	if err != nil {
		return err
	}
	report.Result.Channels, report.HandOff = state.Isolation.Open, ""
	return s.publish(ctx, report)
}

func (s *Server) queuePost(ctx context.Context, report reported) error {
	if !s.postsFor(report.Caller) {
		return nil
	}
	name := jobName(report.Caller.Owner, report.Result.Key)
	if err := s.schedule(ctx, taskPost, name, report, 0); err != nil {
		return err
	}
	return s.db.Cancel(ctx, taskOverdue, name)
}

// postTask writes the comment first, since repeating that adds nothing.
func (s *Server) postTask(ctx context.Context, task *store.Task) error {
	var report reported
	if err := json.Unmarshal(task.Payload, &report); err != nil {
		return err
	}
	job, result := report.Caller.Job, report.Result
	client, err := s.settings.App.Client(ctx, job.Repository)
	if err != nil {
		return err
	}
	commit := job.SHA
	if number := job.PullRequest(); number != 0 {
		// The verified commit is a temporary merge, and a branch rule looks at the head.
		head, err := client.PullRequestHead(ctx, number)
		if err != nil {
			return err
		}
		if head == result.Job.Commit {
			commit = head
		}
		// A later push has results of its own, which an old comment would contradict.
		if report.HandOff != "" && commit == head {
			if err := client.SetComment(ctx, number, markdown.CommentKey+"-handed-off", markdown.Comment(result, markdown.CommentLimit)); err != nil {
				return err
			}
		}
	}
	if err = client.AddCheckRun(ctx, commit, markdown.CheckRun(result)); github.IsForbidden(err) {
		s.settings.Logger.Warn("No check run was posted: the App's installation has not approved the Checks permission")
		return nil
	}
	return err
}
