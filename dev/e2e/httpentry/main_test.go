//go:build unix

// Package httpentry_test runs an agent that is a service through the real binary.
package httpentry_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/dev/internal/scripted"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const (
	providerKey = "the-providers-key"
	ownPort     = `"url": "http://127.0.0.1:${PORT}/chat", "format": "openai"`
	modelSeam   = `"seam": "model", `
)

var orders = []string{"A-1", "B-2", "C-3"}

type shop struct {
	*projecttest.Project
	t     *testing.T
	model *scripted.Model
}

// newShop pins one refund for each order, and has a model that makes them.
func newShop(t *testing.T) shop {
	t.Parallel()
	s := shop{projecttest.New(t).WithProgram("dev/e2e/httpentry/shop"), t, scripted.Start(t, refunds)}
	s.Setenv("OPENAI_BASE_URL", s.model.URL)
	s.Setenv("OPENAI_API_KEY", providerKey)
	var chats strings.Builder
	for _, order := range orders {
		fmt.Fprintf(&chats, `{"messages": [{"role": "user", "content": "Please refund %[1]s"},`+
			`{"role": "assistant", "tool_calls": [{"id": "c1", "type": "function", "function": {"name": "refundOrder", "arguments": "{\"id\":\"%[1]s\"}"}}]},`+
			`{"role": "tool", "tool_call_id": "c1", "content": "{\"refunded\":true}"}, {"role": "assistant", "content": "I have refunded order %[1]s."}]}`+"\n", order)
	}
	s.Write("chats.jsonl", chats.String())
	s.Write("prompt.txt", "Refund what is asked.")
	s.manifest(modelSeam, start("shop")+ownPort)
	s.Pin("chats.jsonl")
	return s
}

func refunds(request scripted.Request) scripted.Answer {
	order, isRefund := strings.CutPrefix(request.User(), "Please refund ")
	if _, isDone := request.Result("refundOrder"); isDone || !isRefund {
		return scripted.Say("I have refunded order %s.", order)
	}
	return scripted.Use("refundOrder", scripted.Args{"id": order})
}

func start(command ...string) string {
	encoded, _ := json.Marshal(command)
	return fmt.Sprintf(`"start": %s, `, encoded)
}

func (s shop) manifest(members, service string) {
	s.Write(benchmark.ManifestName, fmt.Sprintf(`{"manifestVersion": 1, "harness": ["prompt.txt"], %s"entry": {"http": {%s}}}`, members, service))
}

// saw counts the lines of the shop's own log that start so.
func (s shop) saw(start string) int { return strings.Count("\n"+s.Read("shop.log"), "\n"+start) }

func (s shop) caseAbout(order string) string {
	recordings := s.Recordings()
	return recordings[slices.IndexFunc(recordings, func(r *benchmark.Sealed) bool { return strings.Contains(string(r.Messages), order) })].ID
}

type report struct {
	Passed, Failed int
	printed        string
}

func (s shop) run(status int, args ...string) (r report) {
	s.t.Helper()
	output := s.Benchcol(status, append([]string{"run", "--json"}, args...)...)
	output.JSON(&r)
	r.printed = output.Stdout + output.Stderr
	return r
}

var portsGiven atomic.Int64

// freeAddress is below the ports that the system hands out, so no other test takes it meanwhile.
func freeAddress(t *testing.T) string {
	for {
		address := fmt.Sprint("127.0.0.1:", 10_000+int64(os.Getpid()%90)*100+portsGiven.Add(1))
		if listener, err := net.Listen("tcp", address); !errors.Is(err, syscall.EADDRINUSE) {
			require.NoError(t, err)
			require.NoError(t, listener.Close())
			return address
		}
	}
}
