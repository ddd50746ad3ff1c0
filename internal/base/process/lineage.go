// Package process lets benchcol's processes find each other without environment
// variables: through a scratch folder that no other user can touch, and the notes
// that a runner leaves there for its workers' descendants.
package process

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	ps "github.com/shirou/gopsutil/v4/process"

	"github.com/benchcol/benchcol/internal/base/textfile"
)

const (
	folder    = "workers"
	startWait = 10 * time.Second
)

// Runner is how a worker reaches its runner.
type Runner struct{ URL, Token string }

// Announce calls start, which starts a worker and returns its process id, and
// leaves a note for the worker's descendants until withdraw is called. The note
// is named by both process ids.
func Announce(runner Runner, start func() (int, error)) (withdraw func(), err error) {
	dir, err := Scratch(folder)
	if err != nil {
		return nil, err
	}
	// A descendant that looks before the note can be named waits for this to go.
	starting, err := os.CreateTemp(dir, startingPrefix(os.Getpid()))
	if err != nil {
		return nil, err
	}
	defer os.Remove(starting.Name())
	if err := starting.Close(); err != nil {
		return nil, err
	}
	worker, err := start()
	if err != nil {
		return nil, err
	}
	note := filepath.Join(dir, noteName(os.Getpid(), worker))
	if err := textfile.Write(note, []byte(runner.URL+" "+runner.Token), 0o600); err != nil {
		return nil, err
	}
	return func() { _ = os.Remove(note) }, nil // a note left behind names processes that are gone
}

// FindRunner returns the runner above this process, or nil outside a run. MCP
// clients start servers with almost no environment, and a proxy that took that
// for production would run the real tools. After an error it is unknown which, so
// no real tool may run.
func FindRunner() (*Runner, error) {
	if url := os.Getenv("BENCHCOL_URL"); url != "" {
		return &Runner{url, os.Getenv("BENCHCOL_TOKEN")}, nil
	}
	dir, err := findScratch(folder)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errForeign) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	line := ancestry()
	for i := 1; i < len(line); i++ {
		if err := awaitStarts(dir, line[i]); err != nil {
			return nil, err
		}
		note, err := os.ReadFile(filepath.Join(dir, noteName(line[i], line[i-1])))
		if !errors.Is(err, fs.ErrNotExist) {
			url, token, _ := strings.Cut(string(note), " ")
			return &Runner{url, token}, err
		}
	}
	return nil, nil
}

// ancestry lists this process and those above it, as far as they can be seen.
func ancestry() []int {
	line := []int{os.Getpid()}
	for pid := os.Getppid(); pid > 0 && !slices.Contains(line, pid); {
		line = append(line, pid)
		parent, err := (&ps.Process{Pid: int32(pid)}).Ppid()
		if err != nil {
			break
		}
		pid = int(parent)
	}
	return line
}

func awaitStarts(dir string, runner int) error {
	for deadline := time.Now().Add(startWait); ; time.Sleep(5 * time.Millisecond) {
		starting, err := fs.Glob(os.DirFS(dir), startingPrefix(runner)+"*")
		if err != nil || len(starting) == 0 {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%s says that a run is starting: remove it if none is", filepath.Join(dir, starting[0]))
		}
	}
}

func startingPrefix(runner int) string   { return fmt.Sprintf("%d-starting-", runner) }
func noteName(runner, worker int) string { return fmt.Sprintf("%d-%d", runner, worker) }
