// Package observed_test drives the real binary through the harness and
// post-run reads.
package observed_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
	"github.com/benchcol/benchcol/internal/testkit/porttest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"agent": agentMain}) }

func TestScripts(t *testing.T) {
	bin := filepath.Dir(projecttest.Build(t, "cmd/benchcol"))
	captures := map[string]*genaitest.Capture{}
	for _, folder := range genaitest.Folders(t) {
		for variant, capture := range folder.Variants {
			captures[folder.Name+"/"+variant] = capture
		}
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(filepath.ListSeparator)+env.Getenv("PATH"))
			env.Setenv("BENCHCOL_LINGER", "0")
			port, err := porttest.Port()
			env.Setenv("COLLECTOR", "127.0.0.1:"+port)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// send CAPTURE RUN stamps a capture as another SDK would, and sends it.
			"send": func(ts *testscript.TestScript, _ bool, args []string) {
				traces := ptrace.NewTraces()
				captures[args[0]].Traces.CopyTo(traces)
				for _, resource := range traces.ResourceSpans().All() {
					resource.Resource().Attributes().PutStr(benchspan.RunID, args[1])
					resource.Resource().Attributes().PutStr(benchspan.CaseID, "refund")
					resource.Resource().Attributes().PutStr(benchspan.LockfileVersion, "v7")
				}
				request, err := (&ptrace.JSONMarshaler{}).MarshalTraces(traces)
				ts.Check(err)
				ts.Check(post(ts.Getenv("COLLECTOR"), request))
			},
			// sendfile FILE sends each line of OTLP JSON.
			"sendfile": func(ts *testscript.TestScript, _ bool, args []string) {
				data, err := os.ReadFile(ts.MkAbs(args[0]))
				ts.Check(err)
				for line := range bytes.Lines(data) {
					ts.Check(post(ts.Getenv("COLLECTOR"), line))
				}
			},
		},
	})
}

// post waits for the collector to listen.
func post(address string, request []byte) error {
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		response, err := http.Post("http://"+address+"/v1/traces", "application/json", bytes.NewReader(request))
		if err != nil && time.Now().Before(deadline) {
			continue
		} else if err != nil {
			return err
		}
		response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("the collector answered %s", response.Status)
		}
		return nil
	}
}
