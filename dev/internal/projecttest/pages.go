package projecttest

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Serve runs a command that serves pages until the test ends, and returns the
// address that it prints. Ctrl-C must end it cleanly.
func (p *Project) Serve(command string) string {
	t := p.t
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

// Background runs a program until the test ends, and returns the first line that it prints.
func (p *Project) Background(args ...string) string {
	p.t.Helper()
	cmd := p.Command(args...)
	cmd.Stderr = p.t.Output()
	stdout, err := cmd.StdoutPipe()
	require.NoError(p.t, err)
	require.NoError(p.t, cmd.Start())
	p.t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(p.t, err)
	return strings.TrimSpace(line)
}

// Get reads a page. A key that is not empty is sent as a browser would.
func Get(t testing.TB, url, key string) (status int, body string) {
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
