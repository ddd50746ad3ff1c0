package adapters

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/scripted"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/store"
)

const (
	privateQuestion = "Where is the marzipan?"
	privateAnswer   = "The marzipan is on its way."
)

// uploader is an agent of testdata/uploads whose library uploads in production.
type uploader struct {
	file string
	// uploads are patterns of requests, each of which production must make.
	uploads []string
	// settings are variables of production's that the run inherits.
	settings []string
	// spanless marks an agent that nothing instruments.
	spanless bool
	// exportsToUs marks one whose spans arrive without a host too.
	exportsToUs bool
	// environment is the folder under $BENCHCOL_TEST_VENDORS that has its library.
	environment string
}

func TestARunUploadsNothing(t *testing.T) {
	for _, u := range []uploader{
		{file: "with_agents.mjs", uploads: []string{"/v1/traces/ingest", "/again"}, spanless: true},
		{file: "with_agents_openinference.cjs", uploads: []string{"/v1/traces/ingest"}, exportsToUs: true},
		{file: "with_langsmith.mjs", uploads: []string{"/runs"}, exportsToUs: true},
		{file: "with_mastra.mjs", uploads: []string{" /ai/spans/publish", "/projects/desk/ai/spans/publish", "/v1/traces"}},
		{file: "with_agents.py", uploads: []string{"/v1/traces/ingest", "/again"}, spanless: true},
		{file: "with_agents_openinference.py", uploads: []string{"/v1/traces/ingest", "/again"}, exportsToUs: true},
	} {
		t.Run(u.file, u.check)
	}
}

func TestARunUploadsNothingToOtherVendors(t *testing.T) {
	if os.Getenv("BENCHCOL_TEST_VENDORS") == "" {
		t.Skip("needs libraries that are too large for CI: run dev/e2e/adapters/vendors.sh")
	}
	for _, u := range []uploader{
		{environment: "node", file: "with_braintrust.mjs", uploads: []string{"/logs3", "/attachment"}, exportsToUs: true},
		{environment: "node", file: "with_datadog.mjs", uploads: []string{"marzipan"}, exportsToUs: true},
		{environment: "node", file: "with_langfuse.mjs", uploads: []string{"/otel/", "/ingestion", "/scores"}, exportsToUs: true},
		{environment: "node", file: "with_opik.mjs", uploads: []string{"/traces/batch", "/spans/batch"}, exportsToUs: true},
		{environment: "node", file: "with_phoenix.mjs", uploads: []string{"/v1/traces"}},
		{environment: "node", file: "with_traceloop.mjs", uploads: []string{"/v1/traces"}},
		{environment: "node", file: "with_weave.mjs", uploads: []string{"/call/upsert_batch"}, exportsToUs: true},
		{environment: "tracers", file: "with_agents_logfire.py", uploads: []string{"/v1/traces/ingest", "/v1/traces$"}},
		{environment: "tracers", file: "with_braintrust.py", uploads: []string{"/logs3"}, exportsToUs: true},
		{environment: "tracers", file: "with_langfuse.py", uploads: []string{"/otel/", "/scores"}},
		{environment: "tracers", file: "with_langsmith.py", uploads: []string{"/runs"}, exportsToUs: true},
		{environment: "tracers", file: "with_langsmith_spans.py", uploads: []string{"/runs"}, settings: []string{"LANGSMITH_TRACING=true", "LANGSMITH_TRACING_MODE=hybrid"}, exportsToUs: true},
		{environment: "tracers", file: "with_logfire.py", uploads: []string{"/v1/traces"}},
		{environment: "tracers", file: "with_phoenix.py", uploads: []string{"/v1/traces"}},
		{environment: "traceloop", file: "with_agents_traceloop.py", uploads: []string{"/v1/traces/ingest", "/v1/traces marzipan"}},
		{environment: "loggers", file: "with_datadog.py", uploads: []string{"marzipan"}, exportsToUs: true},
		{environment: "loggers", file: "with_litellm.py", uploads: []string{"/oai/v1/log", "/project_logs/"}, exportsToUs: true},
		{environment: "loggers", file: "with_mlflow.py", uploads: []string{"/mlflow/traces"}, settings: []string{"OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf"}, exportsToUs: true},
		{environment: "loggers", file: "with_opik.py", uploads: []string{"/traces/batch"}, exportsToUs: true},
		{environment: "loggers", file: "with_weave.py", uploads: []string{"/call"}, exportsToUs: true},
		{environment: "crewai", file: "with_crewai.py", uploads: []string{"CONNECT telemetry", "/crewai_plus/"}, exportsToUs: true},
		{environment: "frameworks", file: "with_agentops.py", uploads: []string{"/v1/traces", "/logs/upload"}},
		{environment: "frameworks", file: "with_agno.py", uploads: []string{"CONNECT .*agno"}, exportsToUs: true},
		{environment: "frameworks", file: "with_haystack.py", uploads: []string{"CONNECT .*posthog"}, exportsToUs: true},
		{environment: "frameworks", file: "with_arize.py", uploads: []string{"/arize"}},
		{environment: "adk", file: "with_cloud_trace.py", uploads: []string{"BatchWriteSpans"}, spanless: true},
	} {
		t.Run(u.file, u.check)
	}
}

func TestARunLeavesOtherRequestsAndPreloadsAlone(t *testing.T) {
	for file, agent := range map[string]string{
		"agent.mjs": `import { request } from "node:http";
			export default async () => {
				for (const path of ["/runs/batch", "/v1/logs", "/posts/publish", "/attachment"]) await fetch(process.env.SINK + path, { method: "POST", body: "{}" });
				await new Promise((resolve) => request(process.env.SINK + "/" + globalThis.preloaded, { method: "POST" }, resolve).end());
				return "` + privateAnswer + `";
			};`,
		"agent.py": "import os, langsmith, sitecustomize\n" +
			"def run_turn(turn):\n" +
			"    langsmith.Client(os.environ['SINK'], api_key='none').request_with_retries('POST', '/runs/query')\n" +
			"    langsmith.Client(os.environ['SINK'], api_key='none').request_with_retries('POST', '/' + sitecustomize.preloaded)\n" +
			"    return '" + privateAnswer + "'\n",
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			a := newApp(t, nil)
			vendor := newVendor(t, a)
			a.Write(file, agent)
			a.Write("own.cjs", `globalThis.preloaded = "own";`)
			a.Write("lib/sitecustomize.py", `preloaded = "own"`)
			a.Setenv("NODE_OPTIONS", "--require ./own.cjs")
			a.Setenv("PYTHONPATH", "lib")
			a.Write(benchmark.ManifestName, fmt.Sprintf(`{"manifestVersion": 1, "entry": {"module": %q}}`, file))
			recordQuestion(t, a)
			a.Benchcol(0, "pin")
			a.Benchcol(0, "run")
			assert.Equal(t, map[string]string{
				"agent.mjs": "POST /runs/batch\nPOST /v1/logs\nPOST /posts/publish\nPOST /attachment\nPOST /own\n",
				"agent.py":  "POST /runs/query\nPOST /own\n",
			}[file], vendor.drain())
		})
	}
}

// check runs the agent in production, then in a run and a suite on its host, and
// in a run as a command.
func (u uploader) check(t *testing.T) {
	t.Parallel()
	language, export, command := "node", "runTurn", []string{"node", "main.mjs", u.file}
	if name, isPython := strings.CutSuffix(u.file, ".py"); isPython {
		language, export, command = "python", "run_turn", []string{"python3", "main.py", name}
	}
	a := newApp(t, func(scripted.Request) scripted.Answer { return scripted.Say(privateAnswer) }, "uploads/"+language)
	if dir := filepath.Join(os.Getenv("BENCHCOL_TEST_VENDORS"), u.environment); u.environment == "node" {
		require.NoError(t, os.Symlink(filepath.Join(dir, "node_modules"), filepath.Join(a.Root, "node_modules")))
	} else if u.environment != "" {
		a.Setenv("VIRTUAL_ENV", dir)
		command[0] = filepath.Join(dir, "bin/python")
	}
	vendor := newVendor(t, a)
	for _, setting := range u.settings {
		name, value, _ := strings.Cut(setting, "=")
		a.Setenv(name, value)
	}

	production := a.Exec(0, append(command, privateQuestion)...)
	assert.Contains(t, production.Stdout, privateAnswer)
	uploaded := vendor.drain()
	for _, pattern := range u.uploads {
		require.Regexp(t, "(?m)"+pattern, uploaded, "production does not upload\n%s", production.Stderr)
	}

	runWith := func(entry benchmark.Function, wantsSpans bool) {
		manifest, err := json.Marshal(map[string]any{"manifestVersion": 1, "entry": entry})
		require.NoError(t, err)
		a.Write(benchmark.ManifestName, string(manifest))
		a.Benchcol(0, "pin")
		var result struct {
			Passed   int
			Observed struct{ PromptHashes []string }
		}
		a.Benchcol(0, "run", "--json").JSON(&result)
		assert.Equal(t, 1, result.Passed)
		if wantsSpans {
			assert.Len(t, result.Observed.PromptHashes, 1, "no model span reached the store, with %v\n%s", entry, a.Logs())
		}
		assert.Empty(t, vendor.drain(), "a run uploaded, with %v", entry)
	}
	recordQuestion(t, a)
	runWith(benchmark.Function{Command: command}, u.exportsToUs)
	runWith(benchmark.Function{Module: u.file, Export: export}, !u.spanless)

	a.Benchcol(0, "suite", "create", "all", "--max-divergence", "1")
	var gate suite.Gate
	a.Benchcol(0, "suite", "run", "all", "--json").JSON(&gate)
	assert.Equal(t, 1, gate.Outcomes[suite.Clean]+gate.Outcomes[suite.Diverged], gate.Summary)
	assert.Empty(t, vendor.drain(), "a suite uploaded")
}

func recordQuestion(t *testing.T, a *app) {
	answer := &benchmark.Message{Role: benchmark.RoleAssistant, Content: benchmark.Content{{Type: benchmark.PartText, Text: privateAnswer}}}
	sealed, err := benchmark.Seal(benchmark.Recording{
		Conversation: "one", Turn: 1, Messages: fmt.Appendf(nil, `[{"role":"user","content":%q}]`, privateQuestion),
		Steps: []benchmark.Step{{Kind: benchmark.StepModel, Model: "gpt-4o", System: "Be brief.", Response: answer}},
	})
	require.NoError(t, err)
	db, err := store.Open(t.Context(), store.DefaultPath(a.Root))
	require.NoError(t, err)
	_, err = db.AddRecordings(t.Context(), []*benchmark.Sealed{sealed})
	require.NoError(t, err)
	require.NoError(t, db.Close())
}

// vendor stands for every vendor's service. As the agent's proxy too, it notes a
// request for any other address, and refuses it.
type vendor struct {
	mu       sync.Mutex
	requests strings.Builder
}

// harmless matches what a client sends to sign in or to read, and Datadog's
// metrics, and its traces when they hold no text.
var harmless = regexp.MustCompile(`^GET |^CONNECT pypi\.org|(/login|/graphql|/auth/token|/project/register|/v0\.\d/traces|/dogstatsd/v2/proxy)$`)

func newVendor(t *testing.T, a *app) *vendor {
	v := &vendor{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // what arrived counts, whole or not
		request := r.Method + " " + cmp.Or(r.URL.Path, r.Host)
		if strings.Contains(string(body), "marzipan") {
			request += " marzipan"
		}
		if !harmless.MatchString(request) {
			v.mu.Lock()
			v.requests.WriteString(request + "\n")
			v.mu.Unlock()
		}
		if r.Method == http.MethodConnect {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, strings.ReplaceAll(signIns[r.URL.Path], "SINK", "http://"+r.Host))
		if signIns[r.URL.Path] == "" {
			_, _ = io.WriteString(w, "{}")
		}
	}))
	server.Config.Protocols = new(http.Protocols)
	server.Config.Protocols.SetHTTP1(true)
	server.Config.Protocols.SetUnencryptedHTTP2(true) // for gRPC
	server.Start()
	t.Cleanup(server.Close)
	for _, name := range []string{"SINK", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"} {
		a.Setenv(name, server.URL)
	}
	a.Setenv("NO_PROXY", "127.0.0.1")
	a.Setenv("no_proxy", "127.0.0.1")
	a.Setenv("HOME", t.TempDir()) // for no saved sign-in or consent
	return v
}

// signIns are the answers without which a client does not go on to upload.
var signIns = map[string]string{
	"/api/apikey/login":     `{"org_info": [{"id": "team", "name": "team", "api_url": "SINK", "proxy_url": "SINK"}]}`,
	"/api/project/register": `{"project": {"id": "desk", "name": "desk"}}`,
	"/project":              `{"id": "desk"}`,
	"/v1/project":           `{"id": "desk", "name": "desk"}`,
	"/v3/auth/token":        `{"token": "none", "project_id": "desk"}`,
	"/graphql":              `{"data": {"viewer": {"username": "me", "defaultEntity": {"name": "team"}}, "project": {"name": "desk"}, "upsertModel": {"model": {"name": "desk"}}}}`,
	"/server_info":          `{"min_required_weave_python_version": "0.0.0"}`,
}

func (v *vendor) drain() string {
	v.mu.Lock()
	defer v.mu.Unlock()
	defer v.requests.Reset()
	return v.requests.String()
}
