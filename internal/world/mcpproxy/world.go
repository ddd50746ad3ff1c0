package mcpproxy

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/process"
)

// world is the runner as a process that does not take jobs itself reaches it.
type world struct {
	runner     process.Runner
	client     *http.Client
	unfinished unfinished
}

func newWorld(runner process.Runner) *world {
	return &world{runner: runner, client: &http.Client{Transport: &http.Transport{}}} // with no proxy
}

// findWorld returns nil outside a run.
func findWorld() (*world, error) {
	runner, err := process.FindRunner()
	if err != nil {
		return nil, fmt.Errorf("cannot tell whether this is a run, so the MCP server was not started: %w", err)
	}
	if runner == nil {
		return nil, nil
	}
	return newWorld(*runner), nil
}

type failure struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

type answer struct {
	Tier   string         `json:"tier"`
	Job    string         `json:"job"`
	Call   *int           `json:"call"`
	Result jsontext.Value `json:"result"`
	Error  *failure       `json:"error"`
}

func (a answer) isLive() bool { return a.Tier == "live" && a.Call != nil && a.Error == nil }

// outcome is what a live tool did.
type outcome struct {
	Result jsontext.Value `json:"result,omitzero"`
	Error  *failure       `json:"error,omitzero"`
}

func (w *world) call(ctx context.Context, tool string, args any) (answer, error) {
	return w.post(ctx, "jobs/current/calls", map[string]any{"tool": tool, "args": args})
}

// declare says that the proxy holds a server's tools, and names those on a page of its listing.
// A runner that does not hear it learns so from the first call.
func (w *world) declare(ctx context.Context, prefix string, page []byte) {
	var tools []string
	for _, name := range gjson.GetBytes(page, "tools.#.name").Array() {
		tools = append(tools, prefix+name.Str)
	}
	if w != nil {
		_, _ = w.post(ctx, "tools", map[string]any{"tools": tools, "partial": true})
	}
}

func (w *world) report(ctx context.Context, to answer, what outcome) error {
	_, err := w.post(ctx, fmt.Sprintf("jobs/%s/calls/%d", url.PathEscape(to.Job), *to.Call), what)
	return err
}

func (w *world) post(ctx context.Context, path string, body any) (reply answer, err error) {
	data, err := json.Marshal(body, jsonvalue.Lenient)
	if err != nil {
		return reply, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.runner.URL+"/v1/"+path, bytes.NewReader(data))
	if err != nil {
		return reply, err
	}
	request.Header.Set("Authorization", "Bearer "+w.runner.Token)
	response, err := w.client.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	data, err = io.ReadAll(response.Body)
	switch {
	case err != nil || response.StatusCode == http.StatusNoContent:
		return reply, err
	case response.StatusCode != http.StatusOK:
		return reply, fmt.Errorf("the runner answered %d: %s", response.StatusCode, bytes.TrimSpace(data))
	}
	return reply, json.Unmarshal(data, &reply, jsonvalue.Lenient)
}
