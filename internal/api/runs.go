package api

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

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

// Report is a job's last word.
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
}

// ChannelList holds the open isolation channels.
type ChannelList struct {
	Channels []gate.Channel `json:"channels"`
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
