package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// A small run is graded at once, so the first polls come sooner than Poll.
const firstPoll = 100 * time.Millisecond

// Backend is the gate.Backend of a job that has a team server.
type Backend struct {
	Client *Client
	// Spans gives the job's own store, which holds only what bench_redact let through.
	Spans    func() *store.Store
	Lockfile *benchmark.Lockfile
	Grader   *grade.Grader
	// Wait limits the grading of each run, and Poll is the longest pause between asking.
	Wait, Poll time.Duration
	// Warn is told what becomes of a run that was not waited for.
	Warn func(string)

	unusable bool   // State failed, and has said why
	posts    bool   // the GitHub App has taken the result
	ungraded string // the run whose grading outlived Wait
}

var _ gate.Backend = (*Backend)(nil)

// State implements gate.Backend.
func (b *Backend) State(ctx context.Context, versionID string) (state gate.State, err error) {
	if err := b.Client.call(ctx, http.MethodGet, Prefix+"/versions/"+versionID+"/state", nil, &state); err != nil {
		b.unusable = true
		return state, fmt.Errorf("read the baseline from %s: %w", b.Client, err)
	}
	return state, nil
}

// Open implements gate.Backend.
func (b *Backend) Open(ctx context.Context, run gate.Run) error {
	if run.Purpose == gate.Main {
		if err := b.Client.AddVersion(ctx, b.Lockfile); err != nil {
			return err
		}
	}
	checks, err := b.Grader.File().Encode()
	if err != nil {
		return err
	}
	if err := b.Client.call(ctx, http.MethodPost, Prefix+"/runs", Opening{Run: run, Checks: string(checks)}, nil); err != nil {
		return fmt.Errorf("open a run on %s: %w", b.Client, err)
	}
	return nil
}

// Grade sends the run's spans, closes it and waits.
func (b *Backend) Grade(ctx context.Context, runID string) (*grade.Summary, error) {
	run, err := b.Spans().Run(ctx, runID)
	if err != nil {
		return nil, err
	}
	if err := b.Client.upload(ctx, b.Spans(), runID); err != nil {
		return nil, fmt.Errorf("send the spans of run %s to %s: %w", runID, b.Client, err)
	}
	if err := b.Client.call(ctx, http.MethodPost, Prefix+"/runs/"+runID+"/close", Closing{run.Status}, nil); err != nil {
		return nil, fmt.Errorf("close run %s on %s: %w", runID, b.Client, err)
	}
	waiting, cancel := context.WithTimeout(ctx, b.Wait)
	defer cancel()
	summary, err := b.await(waiting, runID)
	if err != nil && waiting.Err() != nil && ctx.Err() == nil {
		b.ungraded = runID
		return nil, fmt.Errorf("the server had not graded run %s after %s", runID, b.Wait)
	}
	return summary, err
}

// await outlasts an outage of the server, since another replica may be grading.
func (b *Backend) await(ctx context.Context, runID string) (*grade.Summary, error) {
	for pause := min(firstPoll, b.Poll); ; pause = min(2*pause, b.Poll) {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		var run RunState
		switch err := b.Client.call(ctx, http.MethodGet, Prefix+"/runs/"+runID, nil, &run); {
		case err != nil && !mayPass(err):
			return nil, fmt.Errorf("read run %s from %s: %w", runID, b.Client, err)
		case run.Error != "":
			return nil, errors.New(run.Error)
		case run.Summary != nil:
			return run.Summary, nil
		}
	}
}

// Finish reports the result, and hands off a run that is not graded yet.
func (b *Backend) Finish(ctx context.Context, result *gate.Result) error {
	if b.unusable {
		return nil
	}
	var receipt Receipt
	if err := b.Client.call(ctx, http.MethodPost, Prefix+"/results", Report{Result: result, HandOff: b.ungraded}, &receipt); err != nil {
		result.Admission = gate.Admission{Asked: result.Job.AsksToBeBaseline(), Reason: "the server did not take its result"}
		return fmt.Errorf("report the result to %s: %w", b.Client, err)
	}
	result.Admission, result.Channels, result.Closed = receipt.Admission, receipt.Channels, receipt.Closed
	b.posts = receipt.Posts
	switch {
	case b.ungraded != "" && b.posts:
		b.Warn("run " + b.ungraded + " is handed off, and the GitHub App will post its result")
	case b.ungraded != "":
		b.Warn("nothing will post the result of run " + b.ungraded + "; run the job again with a longer --wait")
	}
	return nil
}

// PostsCheckRun reports whether the server, after Finish, will post the check run.
func (b *Backend) PostsCheckRun() bool { return b.posts }
