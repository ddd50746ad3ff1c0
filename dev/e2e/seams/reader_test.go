//go:build unix

package seams

import (
	"bufio"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

var (
	codeBlock  = regexp.MustCompile("(?ms)^```(\\w+)(?: (file|only)=(\\S+))?\n(.*?)^```$")
	failedCase = regexp.MustCompile(`--case (rec_\w+)`)
	listensOn  = regexp.MustCompile(`(?:Starting HTTP server.*"endpoint": "|the service is at http://)([\d.:]+)`)
)

// reader follows a page of the docs in a project, as a person would.
type reader struct {
	*projecttest.Project
	t        *testing.T
	language string
	// replace holds what the reader fills in, such as a case's id.
	replace map[string]string
	// interrupt presses Ctrl-C in the second terminal, if something runs there.
	interrupt func()
	// printed is all that benchcol wrote.
	printed string
}

func page(t *testing.T, name string) string {
	text, err := os.ReadFile(repotest.Path("docs/" + name))
	require.NoError(t, err)
	return string(text)
}

// follow does what each code block says, unless it is for the other language.
func (r *reader) follow(markdown string) {
	for _, block := range codeBlock.FindAllStringSubmatch(markdown, -1) {
		syntax, target, body := block[1], block[3], block[4]
		foreign := map[string]string{"python": ".ts", "typescript": ".py"}[r.language]
		switch {
		case (block[2] == "only" && target != r.language) || strings.HasSuffix(target, foreign):
		case syntax == "sh":
			for line := range strings.Lines(body) {
				r.enter(strings.TrimSpace(line))
			}
		case syntax == "diff":
			r.patch(target, body)
		case target != "": // any other block shows what a command gives
			r.Write(target, strings.Replace(body, ":4318", ":0", 1))
		}
	}
}

func (r *reader) enter(line string) {
	for placeholder, value := range r.replace {
		line = strings.ReplaceAll(line, placeholder, value)
	}
	if assignment, ok := strings.CutPrefix(line, "export "); ok {
		name, value, _ := strings.Cut(assignment, "=")
		r.Setenv(name, r.Exec(0, "sh", "-ec", "value="+value+`; printf %s "$value"`).Stdout)
		return
	}
	if strings.HasPrefix(line, "benchcol collector") {
		r.startBeside(line, "127.0.0.1:4318", "Everything is ready")
		return
	}
	if strings.HasPrefix(line, "benchcol capture") {
		r.startBeside(strings.Replace(line, "3000", "0", 1), "127.0.0.1:3000", "the service is at")
		return
	}
	if strings.HasPrefix(line, "benchcol ") && r.interrupt != nil {
		r.interrupt()
		r.interrupt = nil
	}
	status := 0
	if strings.HasSuffix(line, "# exits 1") {
		status = 1
	}
	output := r.Exec(status, "sh", "-c", line)
	r.t.Logf("$ %s\n%s%s", line, output.Stderr, output.Stdout)
	if strings.HasPrefix(line, "benchcol ") {
		r.printed += output.Stderr + output.Stdout
	}
	if found := failedCase.FindStringSubmatch(output.Stderr + output.Stdout); status == 1 && found != nil {
		r.replace["CASE"] = found[1]
	}
}

// patch applies hunks that blank lines divide.
func (r *reader) patch(name, diff string) {
	for hunk := range strings.SplitSeq(diff, "\n\n") {
		var old, replacement []string
		for line := range strings.SplitSeq(strings.TrimSuffix(hunk, "\n"), "\n") {
			if line[0] != '+' {
				old = append(old, line[1:])
			}
			if line[0] != '-' {
				replacement = append(replacement, line[1:])
			}
		}
		r.Edit(name, strings.Join(old, "\n"), strings.Join(replacement, "\n"))
	}
}

// startBeside runs a command in a second terminal. It learns the port, which is a free one in place of the page's.
func (r *reader) startBeside(line, address, ready string) {
	command := r.Command(strings.Fields(line)...)
	log, err := command.StderrPipe()
	require.NoError(r.t, err)
	require.NoError(r.t, command.Start())
	r.t.Cleanup(func() { _ = command.Process.Signal(os.Interrupt) })
	for lines := bufio.NewScanner(log); !strings.Contains(lines.Text(), ready); {
		require.True(r.t, lines.Scan(), lines.Text())
		if found := listensOn.FindStringSubmatch(lines.Text()); found != nil {
			r.replace[address] = found[1]
		}
	}
	r.interrupt = func() {
		require.NoError(r.t, command.Process.Signal(os.Interrupt))
		_, _ = io.Copy(io.Discard, log)
		require.NoError(r.t, command.Wait())
	}
}
