//go:build unix

// Package viewer_test opens the real binary's pages, in Chromium where .ci/viewer
// names one.
package viewer_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

const markup = `<img src=x onerror="document.title='ran'"><script>document.title='ran'</script><b>bold</b>`

// newShop pins the support example, with markup and personal values in the turn
// that lowering the refund limit breaks.
func newShop(t *testing.T) *projecttest.Project {
	p := projecttest.New(t).Copy("dev/examples/support").WithModel()
	p.Exec(0, "cp", projecttest.Build(t, "dev/examples/support"), "agent")
	p.Edit("otis-benchmark.json", `["go", "run", "."]`, `["./agent"]`)
	said, err := json.Marshal("It is B-2057. Write to ada.byron@example.org. " + markup)
	require.NoError(t, err)
	p.Edit("conversations.jsonl", `"It is B-2057."`, string(said))
	p.Edit("conversations.jsonl", "I would like a refund.", "I would like a refund. My password is hunter2secret!")
	lines := strings.SplitAfter(p.Read("conversations.jsonl"), "\n")
	p.Write("refunds.jsonl", lines[1]+lines[2]+lines[4])
	p.Write("orders.jsonl", lines[0]+lines[3]+lines[5])
	p.Benchcol(0, "record", "--workflow", "refunds", "refunds.jsonl")
	p.Benchcol(0, "record", "--workflow", "orders", "orders.jsonl")
	p.Benchcol(0, "pin")
	return p
}

// lowerTheRefundLimit builds the agent again, since it embeds its prompt.
func lowerTheRefundLimit(p *projecttest.Project) {
	p.Edit("prompt.txt", "$200", "$20")
	p.Write("overlay.json", fmt.Sprintf(`{"Replace": {%q: %q}}`, repotest.Path("dev/examples/support/prompt.txt"), filepath.Join(p.Root, "prompt.txt")))
	p.Exec(0, "go", "build", "-C", repotest.Path("dev/examples/support"), "-overlay", filepath.Join(p.Root, "overlay.json"), "-o", filepath.Join(p.Root, "agent"))
}

// start runs a command that serves pages until the test ends, and returns the
// address that it prints. Ctrl-C must end it cleanly.
func start(t *testing.T, p *projecttest.Project, command string) string {
	t.Helper()
	cmd := p.Command("sh", "-c", "exec "+command+" --listen 127.0.0.1:0")
	cmd.Stderr = t.Output()
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		assert.NoError(t, cmd.Process.Signal(os.Interrupt))
		assert.NoError(t, cmd.Wait())
	})
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	return regexp.MustCompile(`http://[^\s"]+`).FindString(line)
}

func get(t *testing.T, url, key string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	require.NoError(t, err)
	if key != "" {
		request.SetBasicAuth("", key)
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(data)
}
