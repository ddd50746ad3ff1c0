package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/cenkalti/backoff/v7"

	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// Opening announces a run.
type Opening struct {
	Run gate.Run `json:"run"`
	// Checks is the text of the checks file that the run is graded by.
	Checks string `json:"checks"`
}

// Closing says how a run ended.
type Closing struct {
	Status store.RunStatus `json:"status"`
}

// RunState is how far a run has got. A graded one has a Summary, or else an Error.
type RunState struct {
	RunID   string            `json:"runId"`
	State   store.HostedState `json:"state"`
	Summary *grade.Summary    `json:"summary,omitzero"`
	Error   string            `json:"error,omitzero"`
}

// RunList is a page of runs, newest first.
type RunList struct {
	Runs []store.HostedRunInfo `json:"runs"`
}

// Report is a job's last word. The server reads from it which runs the job made,
// and decides on those itself.
type Report struct {
	Result *gate.Result `json:"result"`
	// HandOff is a closed run whose grading the job did not wait out. The server
	// completes the result with it.
	HandOff string `json:"handOff,omitzero"`
}

// Receipt is what a report changed.
type Receipt struct {
	Admission gate.Admission `json:"admission"`
	Channels  []gate.Channel `json:"channels"`
	Closed    []string       `json:"closed"`
	// Posts is set if the GitHub App will post the result.
	Posts bool `json:"posts"`
	// Result is the server's verdict. It is absent if a run was handed off.
	Result *gate.Result `json:"result,omitzero"`
}

// ChannelList holds the open isolation channels.
type ChannelList struct {
	Channels []gate.Channel `json:"channels"`
}

// State gives what earlier jobs left for a version.
func (c *Client) State(ctx context.Context, versionID string) (state gate.State, err error) {
	if err := c.call(ctx, http.MethodGet, Prefix+"/versions/"+versionID+"/state", nil, &state); err != nil {
		return state, fmt.Errorf("read the baseline from %s: %w", c, err)
	}
	return state, nil
}

// OpenRun announces a run before its first span.
func (c *Client) OpenRun(ctx context.Context, opening Opening) error {
	if err := c.call(ctx, http.MethodPost, Prefix+"/runs", opening, nil); err != nil {
		return fmt.Errorf("open a run on %s: %w", c, err)
	}
	return nil
}

// CloseRun has the server grade a run whose spans it has.
func (c *Client) CloseRun(ctx context.Context, runID string, status store.RunStatus) error {
	if err := c.call(ctx, http.MethodPost, Prefix+"/runs/"+runID+"/close", Closing{status}, nil); err != nil {
		return fmt.Errorf("close run %s on %s: %w", runID, c, err)
	}
	return nil
}

// A small run is graded at once, so the first polls come soon.
const firstPoll = 100 * time.Millisecond

// AwaitGrade asks for a closed run's summary at least every poll, until ctx ends.
// It outlasts an outage of the server, since another replica may be grading.
func (c *Client) AwaitGrade(ctx context.Context, runID string, poll time.Duration) (*grade.Summary, error) {
	pauses := &backoff.ExponentialBackOff{InitialInterval: min(firstPoll, poll), Multiplier: 2, MaxInterval: poll}
	summary, err := backoff.Retry(ctx, func() (*grade.Summary, error) {
		var run RunState
		switch err := c.call(ctx, http.MethodGet, Prefix+"/runs/"+runID, nil, &run); {
		case err != nil && !mayPass(err):
			return nil, backoff.Permanent(fmt.Errorf("read run %s from %s: %w", runID, c, err))
		case run.Error != "":
			return nil, backoff.Permanent(errors.New(run.Error))
		case run.Summary == nil:
			return nil, errors.New("the run is not graded yet")
		}
		return run.Summary, nil
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0))
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), backoff.AsRetryError(err).LastErr)
	}
	return summary, nil
}

// Report ends a job.
func (c *Client) Report(ctx context.Context, report Report) (receipt Receipt, err error) {
	if err := c.call(ctx, http.MethodPost, Prefix+"/results", report, &receipt); err != nil {
		return receipt, fmt.Errorf("report the result to %s: %w", c, err)
	}
	return receipt, nil
}

// Channels lists the open isolation channels.
func (c *Client) Channels(ctx context.Context) (list ChannelList, err error) {
	if err := c.call(ctx, http.MethodGet, Prefix+"/channels", nil, &list); err != nil {
		return list, fmt.Errorf("list the isolation channels on %s: %w", c, err)
	}
	return list, nil
}

// CloseChannel closes a tool's isolation channel, and lists those that are left.
func (c *Client) CloseChannel(ctx context.Context, tool string) (list ChannelList, err error) {
	if err := c.call(ctx, http.MethodDelete, Prefix+"/channels/"+url.PathEscape(tool), nil, &list); err != nil {
		return list, fmt.Errorf("close the isolation channel on %s: %w", c, err)
	}
	return list, nil
}
