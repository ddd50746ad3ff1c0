// Package services gates agents that know nothing of benchcol: each is an HTTP service
// on a real client or framework, whose tools are not wrapped. Its tests run only
// under .ci/adapters.
package services

import (
	"bufio"
	"io"
	"os"
	"path"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/dev/internal/scripted"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

const jobKey = "the-key-of-the-job"

// provider has the variables by which a client finds its model.
type provider struct{ key, url, path string }

var (
	openAI    = provider{"OPENAI_API_KEY", "OPENAI_BASE_URL", "/v1"}
	anthropic = provider{"ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", ""}
	google    = provider{"GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL", ""}
)

// agent is a service of testdata.
type agent struct {
	files    []string
	start    []string
	provider provider
	route    route
	// reasons is whether its client can send a model's reasoning back.
	reasons bool
}

// shop is a project that holds one agent.
type shop struct {
	*projecttest.Project
	agent
	t     *testing.T
	model *scripted.Model
}

func newShop(t *testing.T, a agent) *shop {
	t.Helper()
	t.Parallel()
	s := &shop{Project: projecttest.New(t).WithFrameworks(), agent: a, t: t, model: scripted.Start(t, clerk)}
	s.add("prompt.txt")
	s.add(a.files...)
	s.Setenv(a.provider.key, jobKey)
	s.Setenv(a.provider.url, s.model.Origin+a.provider.path)
	if a.reasons {
		s.model.Reason()
	}
	t.Cleanup(func() { assert.Empty(t, s.model.Refusals()) })
	return s
}

// add copies files of testdata to the project's root.
func (s *shop) add(names ...string) {
	s.t.Helper()
	for _, name := range names {
		text, err := os.ReadFile(repotest.Path("dev/e2e/services/testdata/" + name))
		require.NoError(s.t, err)
		s.Write(path.Base(name), string(text))
	}
}

var serviceAddress = regexp.MustCompile(`the service is at (http://\S+)`)

// capture has the conversation with the real agent, and ends with Ctrl-C.
func (s *shop) capture() {
	s.t.Helper()
	cmd := s.Command(append([]string{"benchcol", "capture", "--port", "0", "--"}, s.start...)...)
	pipe, err := cmd.StdoutPipe()
	require.NoError(s.t, err)
	cmd.Stderr = cmd.Stdout
	require.NoError(s.t, cmd.Start())
	var printed strings.Builder
	output := io.TeeReader(pipe, &printed)
	stop := sync.OnceValue(func() error {
		_ = cmd.Process.Signal(os.Interrupt) // it may have ended
		_, _ = io.Copy(io.Discard, output)
		s.t.Log(printed.String())
		return cmd.Wait()
	})
	defer func() { _ = stop() }() // for a test that has failed already

	var address []string
	for lines := bufio.NewScanner(output); address == nil && lines.Scan(); {
		address = serviceAddress.FindStringSubmatch(lines.Text())
	}
	require.NotNil(s.t, address, "the service did not start")
	require.Equal(s.t, answers, s.route.converse(s.t, address[1]))
	require.NoError(s.t, stop())
	assert.Contains(s.t, printed.String(), "2 turns of 1 conversation")
	require.ElementsMatch(s.t, toolCalls, s.DrainRealCalls())
}
