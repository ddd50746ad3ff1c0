//go:build unix

package run_test

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/dev/internal/projecttest/script"
)

const patience = 2 * time.Minute

// withFault makes a project of four cases, and returns the id of the second,
// in which the worker goes wrong.
func withFault(t *testing.T, fault script.Fault) (*projecttest.Project, string) {
	t.Parallel()
	p := projecttest.New(t).WithRepeater(`{}`)
	var chats strings.Builder
	for i := range 4 {
		fmt.Fprintf(&chats, `{"messages":[{"role":"user","content":"Where is order %d?"},`+
			`{"role":"assistant","tool_calls":[{"id":"c","type":"function","function":{"name":"getOrder","arguments":"{\"id\":%[1]d}"}}]},`+
			`{"role":"tool","tool_call_id":"c","content":"shipped"},{"role":"assistant","content":"It has shipped."}]}`+"\n", i)
	}
	p.Write("chats.jsonl", chats.String())
	p.Pin("chats.jsonl")
	recordings := p.Recordings()
	turns := projecttest.FaithfulScript(recordings)
	turns[recordings[1].ID].Fault = fault
	p.WriteScript(turns)
	return p, recordings[1].ID
}

// requireNoProcess waits for the faulty worker and its child to be gone.
func requireNoProcess(t *testing.T, p *projecttest.Project) {
	pids := strings.Fields(p.Read("pids"))
	require.NotEmpty(t, pids)
	for _, pid := range pids {
		require.Eventually(t, func() bool {
			state, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output() // it fails if there is none
			return len(state) == 0 || strings.Contains(string(state), "Z")
		}, patience, 20*time.Millisecond, "process %s is left", pid)
	}
}

func TestAFaultFailsOnlyItsOwnCaseRun(t *testing.T) {
	for fault, cause := range map[script.Fault]string{
		script.Crash: "exited in the middle of its job (exit status 1)",
		script.Hang:  "timed out after 8s (--case-timeout)",
		script.Flood: "flooded its output",
	} {
		t.Run(string(fault), func(t *testing.T) {
			p, faulty := withFault(t, fault)
			limit := "1"
			if fault == script.Hang {
				limit = "8s"
			}
			result := benchcol(p, 1, "run", "--concurrency", "1", "--case-timeout", limit, "--start-timeout", "2")
			assert.Equal(t, 3, result.Passed)
			require.Equal(t, []string{faulty}, result.failedCases())
			assert.Contains(t, result.Failures[0].Detail, cause)
			assert.Contains(t, result.Failures[0].Detail, "worker-1.log")
			assert.Less(t, len(p.Logs()), 1<<20)
			requireNoProcess(t, p)
		})
	}
}

func TestAWorkersOutputGoesOnlyToItsLogRedacted(t *testing.T) {
	p, _ := withFault(t, script.Crash)
	output := p.Benchcol(1, "run")
	assert.NotContains(t, output.Stdout+output.Stderr, "database is gone")
	assert.Contains(t, p.Logs(), "the database is gone; tell [REDACTED:email]")
}

func TestAWorkerThatNeverStartsStopsTheRun(t *testing.T) {
	for name, test := range map[string]struct{ command, cause string }{
		"missing": {`["no-such-agent"]`, "executable file not found"},
		"exits":   {`["sh", "-c", "exit 7"]`, "exited before asking for a job (exit status 7)"},
		"silent":  {`["sh", "-c", "echo $$ >>pids; exec sleep 600"]`, "did not ask for a job within 3s"},
	} {
		t.Run(name, func(t *testing.T) {
			p, _ := withFault(t, "")
			p.Write("otis-benchmark.json", `{"manifestVersion": 1, "entry": {"command": `+test.command+`}}`)
			output := p.Benchcol(2, "run", "--start-timeout", "3s")
			assert.Contains(t, output.Stderr, "no worker can start")
			assert.Contains(t, output.Stderr, test.cause)
			if name == "silent" {
				requireNoProcess(t, p)
			}
		})
	}
}

func TestASignalLeavesNoProcessAndAStoreThatOpens(t *testing.T) {
	for signal, status := range map[syscall.Signal]string{syscall.SIGINT: "interrupted", syscall.SIGKILL: "unfinished"} {
		t.Run(signal.String(), func(t *testing.T) {
			p, faulty := withFault(t, script.Hang)
			run := p.Command("benchcol", "run")
			require.NoError(t, run.Start())
			require.Eventually(t, func() bool { return p.Read("pids") != "" }, patience, 20*time.Millisecond)
			require.NoError(t, run.Process.Signal(signal))
			require.Error(t, run.Wait())
			if signal == syscall.SIGINT {
				assert.Equal(t, 2, run.ProcessState.ExitCode())
			}
			requireNoProcess(t, p)

			result := benchcol(p, 0, "report", "latest")
			assert.Equal(t, status, result.Status)
			assert.Contains(t, result.failedCases(), faulty)
			assert.Zero(t, result.Failed, "what was cut off is unknown")

			p.WriteScript(projecttest.FaithfulScript(p.Recordings()))
			assert.Equal(t, 4, benchcol(p, 0, "run").Passed)
		})
	}
}

func TestTheRunnersSpansIgnoreTheEnvironment(t *testing.T) {
	p, _ := withFault(t, "")
	for name, value := range map[string]string{
		"OTEL_SDK_DISABLED": "true", "OTEL_TRACES_SAMPLER": "always_off", "OTEL_BSP_MAX_QUEUE_SIZE": "1",
		"OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT": "1", "OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT": "2", "OTEL_RESOURCE_ATTRIBUTES": "otis.bench.run_id=other",
	} {
		p.Setenv(name, value)
	}
	result := benchcol(p, 0, "run", "--repeats", "2")
	assert.Equal(t, 8, result.Passed)
	assert.Equal(t, map[string]int{"captured": 8}, result.Tiers)
}

func TestAWorkerGetsNoneOfTheJobsCredentials(t *testing.T) {
	p, _ := withFault(t, "")
	for _, name := range []string{"OTIS_BENCH_KEY", "BENCHCOL_BUNDLE_KEY", "GITHUB_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN"} {
		p.Setenv(name, "the-jobs-own")
	}
	p.Setenv("OPENAI_API_KEY", "the-agents-own")
	p.Edit("otis-benchmark.json", `"command": [`, `"command": ["sh", "-c", "env >env.txt; exec \"$0\"", `)
	p.Benchcol(0, "run", "--concurrency", "1")
	assert.NotContains(t, p.Read("env.txt"), "the-jobs-own")
	assert.Contains(t, p.Read("env.txt"), "OPENAI_API_KEY=the-agents-own")
}
