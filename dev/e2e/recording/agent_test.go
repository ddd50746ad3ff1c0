//go:build unix

package recording_test

import (
	"bufio"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/dev/internal/scripted"
)

// chatScript is an agent that sends each line of its input to the model.
const chatScript = `while read -r line; do
  curl -s "$OPENAI_BASE_URL/chat/completions" -H "Authorization: Bearer $OPENAI_API_KEY" -H 'Content-Type: application/json' \
    -d '{"model": "m", "stream": true, "messages": [{"role": "user", "content": "'"$line"'"}]}' >/dev/null
  echo answered
done
`

func withChat(t *testing.T) *projecttest.Project {
	p := projecttest.New(t)
	p.Setenv("OPENAI_BASE_URL", scripted.Start(t, func(scripted.Request) scripted.Answer { return scripted.Say("Noted.") }).URL)
	p.Setenv("OPENAI_API_KEY", "none")
	p.Write("chat.sh", chatScript)
	return p
}

func TestCaptureRecordsUntilTheCommandEnds(t *testing.T) {
	t.Parallel()
	const customer = "ida.lovell@mail.example"
	p := withChat(t)
	output := p.Exec(0, "sh", "-c", "echo I am "+customer+" | benchcol capture --json --workflow support -- sh chat.sh")
	var result recorded
	output.JSON(&result)
	assert.Equal(t, 1, result.Added)
	assert.Regexp(t, `(?s)RUN FOR REAL.*heard 1 answer`, output.Stderr)
	assert.Contains(t, output.Stderr, "answered")
	assert.Equal(t, "support", p.Recordings()[0].Labels.Workflow)
	assert.JSONEq(t, `{"command": ["sh", "chat.sh"]}`, p.Read(".otis-bench/capture.json"))

	again := p.Benchcol(0, "capture", "sh", "-c", "echo Write to "+customer+" | sh chat.sh")
	assert.Contains(t, again.Stderr, "so it is not remembered")
	assert.NotContains(t, filesOf(t, p)+output.Stderr+again.Stderr, customer)
}

func TestCaptureEndsAllThatTheCommandStarted(t *testing.T) {
	t.Parallel()
	p := withChat(t)
	// One has lost its parent, and one has no environment and will not be told. Both hold stdout open.
	cmd := p.Command("benchcol", "capture", "--", "sh", "-c", `(sleep 600 &); env -i sh -c 'trap "" TERM; sleep 600' & sh chat.sh`)
	cmd.Stderr = t.Output()
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	_, err = io.WriteString(stdin, "Hello\n")
	require.NoError(t, err)
	lines := bufio.NewReader(stdout)
	_, err = lines.ReadString('\n')
	require.NoError(t, err)

	require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	rest, err := io.ReadAll(lines)
	require.NoError(t, err)
	require.NoError(t, cmd.Wait())
	assert.Contains(t, string(rest), "Recorded 1 turn of 1 conversation")
}

func TestCaptureSaysWhyNothingWasRecorded(t *testing.T) {
	t.Parallel()
	p := withChat(t)
	for want, args := range map[string]string{
		"its client has a base URL of its own": "true",
		"the command failed: exit status 1":    "false",
		"has not listened on PORT":             "--port 0 true",
		"the command cannot be started":        "./missing",
	} {
		assert.Contains(t, p.Benchcol(2, append([]string{"capture"}, strings.Fields(args)...)...).Stderr, want)
	}
	assert.Regexp(t, `^(\d+) port=\d+\n$`, p.Benchcol(2, "capture", "--port", "0", "sh", "-c", `[ "$0" = "port=$PORT" ] && echo $PORT $0`, "port=${PORT}").Stdout)
	assert.NoFileExists(t, p.Root+string(os.PathSeparator)+".otis-bench/capture.json")
}
