package misses

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/cases/pin"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/policy"
)

const todo = `Add the tool's "result", or an "error", and run: benchcol pin --update`

// Pinned is what Pin wrote.
type Pinned struct {
	Copied int `json:"copied"`
	ToFill int `json:"toFill"`
	// VersionID is empty if there was nothing to write.
	VersionID string   `json:"versionId,omitzero"`
	Warnings  []string `json:"warnings,omitempty"`
}

// Pin adds a fixture for each read that can have one to the cases file, and takes
// the file into the version.
func (l *List) Pin(ctx context.Context) error {
	l.Pinned = &Pinned{}
	fixtures := l.fixtures()
	if len(fixtures) == 0 {
		return nil
	}
	l.Pinned.ToFill = (&benchmark.Authored{Fixtures: fixtures}).Unfilled()
	l.Pinned.Copied = len(fixtures) - l.Pinned.ToFill
	if err := appendTo(filepath.Join(l.repository.where.Root, benchmark.AuthoredName), fixtures); err != nil {
		return err
	}
	draft, err := pin.Prepare(ctx, l.repository.where, l.repository.policy, pin.Options{Update: true})
	if err == nil {
		err = draft.Save(ctx)
	}
	if err != nil {
		return fmt.Errorf("the fixtures are in %s, and `benchcol pin --update` has yet to take them into the version: %w", benchmark.AuthoredName, err)
	}
	l.Pinned.VersionID, l.Pinned.Warnings = draft.Lockfile.Benchmark.VersionID, draft.Warnings
	return nil
}

func (l *List) fixtures() (fixtures []benchmark.Fixture) {
	places := map[[3]string]int{}
	for _, read := range l.Reads {
		if read.Remedy != Copy && read.Remedy != FillIn {
			continue
		}
		key := [3]string{read.Tool, string(read.Args), read.From}
		if _, placed := places[key]; !placed {
			places[key], fixtures = len(fixtures), append(fixtures, read.fixture(l.repository.policy))
		}
		fixture := &fixtures[places[key]]
		for _, id := range read.Cases {
			fixture.Cases = append(fixture.Cases, cmp.Or(l.repository.names[id], id))
		}
		slices.Sort(fixture.Cases)
		fixture.Cases = slices.Compact(fixture.Cases)
	}
	return fixtures
}

func (r *Read) fixture(own *policy.Policy) benchmark.Fixture {
	fixture := benchmark.Fixture{Tool: r.Tool, Args: r.Args, NoMoreArgs: true, Result: r.answer.Result, From: r.From}
	if r.Remedy == FillIn {
		fixture.Todo = todo
	} else {
		fixture.Surrogates = surrogatesIn(own, string(r.answer.Result), r.answer.Surrogates)
	}
	return fixture
}

// surrogatesIn keeps those of a recording's surrogates that one result holds,
// escaped or not. The rest have no place in a committed file.
func surrogatesIn(own *policy.Policy, result string, surrogates []string) []string {
	shown := strings.Join(slices.Concat(policy.Default().Redactor().Values(result), own.Redactor().Values(result), []string{result}), "\n")
	return slices.DeleteFunc(slices.Clone(surrogates), func(surrogate string) bool { return !strings.Contains(shown, surrogate) })
}

func appendTo(path string, fixtures []benchmark.Fixture) error {
	perm := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		perm = info.Mode().Perm()
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	text, err := textfile.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if text, err = benchmark.AppendFixtures(text, fixtures); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return textfile.Write(path, text, perm)
}
