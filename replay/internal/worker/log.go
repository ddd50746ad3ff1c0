package worker

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/store"
)

const (
	maxOutputPerJob = 32 << 20
	// keptOutput is how much of the end of a job's output is saved.
	keptOutput = 128 << 10
)

// Log is the file that a worker's stdout and stderr go to, redacted. Output is
// held until Save, so that redaction sees whole values.
type Log struct {
	Path   string
	Policy *policy.Policy

	mu      sync.Mutex
	pending []byte
	dropped int
	// midLine says that a cut fell inside a line that has not ended yet.
	midLine bool
	// surrogates are the last entry's, whose output may still be on its way.
	surrogates []string
}

func (l *Log) append(output []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pending = append(l.pending, output...)
	if len(l.pending) > 2*keptOutput {
		l.drop(len(l.pending) - keptOutput)
		l.midLine = true
	}
	// Half of an address or key would not be recognised, so it goes too.
	if l.midLine {
		_, rest, ended := bytes.Cut(l.pending, []byte("\n"))
		l.drop(len(l.pending) - len(rest))
		l.midLine = !ended
	}
}

func (l *Log) addLine(text string) {
	if text != "" {
		l.append([]byte(text + "\n"))
	}
}

// logWriter adds to a log as the worker's own output does.
type logWriter struct{ log *Log }

func (w logWriter) Write(output []byte) (int, error) {
	w.log.append(output)
	return len(output), nil
}

func (l *Log) drop(count int) {
	l.pending = l.pending[:copy(l.pending, l.pending[count:])]
	l.dropped += count
}

// endLine closes the last line of a process that has gone.
func (l *Log) endLine() {
	l.mu.Lock()
	open := l.midLine || (len(l.pending) > 0 && l.pending[len(l.pending)-1] != '\n')
	l.mu.Unlock()
	if open {
		l.append([]byte("\n"))
	}
}

// Entry is what the runner adds to a worker's output.
type Entry struct {
	Heading string
	// Said is more of the agent's words, such as its error's message.
	Said []string
	// Causes are the runner's own sentences, which are no content.
	Causes []string
	// Surrogates are those of the case that was run.
	Surrogates []string
}

// Save appends the complete lines printed since the last Save, and the entry.
// With only a heading it writes nothing.
func (l *Log) Save(entry Entry) error {
	l.mu.Lock()
	lines := string(l.pending[:bytes.LastIndexByte(l.pending, '\n')+1])
	dropped := l.dropped
	l.drop(len(lines))
	surrogates := slices.Concat(l.surrogates, entry.Surrogates)
	l.dropped, l.surrogates = 0, entry.Surrogates
	l.mu.Unlock()

	for _, said := range entry.Said {
		lines += said + "\n"
	}
	lines = l.Policy.Text(lines, surrogates...)
	if l.Policy.Withholds() && lines != "" {
		lines += " (the policy has `content: withhold`)"
	}
	if lines != "" && !strings.HasSuffix(lines, "\n") {
		lines += "\n"
	}
	if dropped > 0 {
		lines = fmt.Sprintf("[%d bytes left out]\n%s", dropped, lines)
	}
	for _, cause := range entry.Causes {
		lines += "benchcol: " + l.Policy.Redactor().Text(cause) + "\n"
	}
	if lines == "" {
		return nil
	}
	if err := store.MakeDir(filepath.Dir(l.Path)); err != nil {
		return err
	}
	file, err := os.OpenFile(l.Path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "--- %s\n%s", entry.Heading, lines)
	return errors.Join(err, file.Close())
}
