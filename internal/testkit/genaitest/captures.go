// Package genaitest gives tests real instrumentations' spans, each with the
// truth about the run that produced it.
package genaitest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// archive holds a folder for each instrumentation: OTLP JSON of one support
// agent run against a scripted model, in several variants, and expected.json.
//
//go:embed testdata/captures.tar.gz
var archive []byte

// Folder is one instrumentation's captures.
type Folder struct {
	Name                   string `json:"dialect"`
	ToolDefinitionsVisible bool
	Variants               map[string]*Capture
}

// Capture is one run, and what really happened in it.
type Capture struct {
	Traces ptrace.Traces `json:"-"`
	Logs   plog.Logs     `json:"-"`

	Files           []string
	SystemPrompt    string
	UserMessage     string
	EarlierMessages int
	FinalAnswer     string
	RequestModel    string
	ResponseModel   string
	ModelCalls      int
	Usage           struct{ InputTokens, OutputTokens int }
	Tools           []struct{ Name, Description string }
	ToolCalls       []ToolCall
	PersonalStrings map[string]string
	Visible         struct{ SystemPrompt, RequestModel, ResponseModel, ToolCallIDs, FinalAnswer bool }
}

// ToolCall is a call that the agent made.
type ToolCall struct {
	ID, Name     string
	Args, Result json.RawMessage
	Error        string
}

// Folders loads the built-in captures, or those in the folder that
// BENCHCOL_CAPTURES names.
func Folders(tb testing.TB) []Folder {
	tb.Helper()
	files := unpack(tb)
	if dir := os.Getenv("BENCHCOL_CAPTURES"); dir != "" {
		files = os.DirFS(dir)
	}
	names, err := fs.Glob(files, "*/expected.json")
	require.NoError(tb, err)
	require.NotEmpty(tb, names)
	folders := make([]Folder, len(names))
	for i, name := range names {
		expected, err := fs.ReadFile(files, name)
		require.NoError(tb, err)
		require.NoError(tb, json.Unmarshal(expected, &folders[i]))
		maps.DeleteFunc(folders[i].Variants, func(variant string, _ *Capture) bool { return variant == "ci-env" })
		for _, capture := range folders[i].Variants {
			capture.load(tb, files, path.Dir(name))
		}
	}
	return folders
}

// Each runs a subtest for every capture.
func Each(t *testing.T, test func(t *testing.T, folder Folder, variant string, capture *Capture)) {
	for _, folder := range Folders(t) {
		for _, variant := range slices.Sorted(maps.Keys(folder.Variants)) {
			t.Run(folder.Name+"/"+variant, func(t *testing.T) { test(t, folder, variant, folder.Variants[variant]) })
		}
	}
}

// Corpus returns the path of a file in the public corpora, which are not part
// of the repository. Without them it skips the test; .ci/run insists on them.
func Corpus(tb testing.TB, name string) string {
	tb.Helper()
	dir := os.Getenv("BENCHCOL_CORPORA")
	if dir == "" {
		tb.Skip("BENCHCOL_CORPORA is not set")
	}
	return filepath.Join(dir, name)
}

// Published loads another project's trace of a Python agent from the corpora.
func Published(tb testing.TB, name string) *Capture {
	tb.Helper()
	capture := &Capture{Files: []string{name + ".otlp.jsonl"}}
	capture.load(tb, os.DirFS(Corpus(tb, "python-traces")), ".")
	return capture
}

func (c *Capture) load(tb testing.TB, files fs.FS, dir string) {
	c.Traces, c.Logs = ptrace.NewTraces(), plog.NewLogs()
	for _, name := range c.Files {
		data, err := fs.ReadFile(files, path.Join(dir, name))
		require.NoError(tb, err)
		for line := range bytes.Lines(data) {
			if strings.Contains(name, ".logs.") {
				logs, err := (&plog.JSONUnmarshaler{}).UnmarshalLogs(line)
				require.NoError(tb, err, name)
				logs.ResourceLogs().MoveAndAppendTo(c.Logs.ResourceLogs())
			} else {
				traces, err := (&ptrace.JSONUnmarshaler{}).UnmarshalTraces(line)
				require.NoError(tb, err, name)
				traces.ResourceSpans().MoveAndAppendTo(c.Traces.ResourceSpans())
			}
		}
	}
}

// EachSpan visits the spans, each with its scope's name.
func EachSpan(traces ptrace.Traces, visit func(scope string, span ptrace.Span)) {
	for _, resource := range traces.ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				visit(scope.Scope().Name(), span)
			}
		}
	}
}

// EachLog visits the log records, each with its scope's name.
func EachLog(logs plog.Logs, visit func(scope string, record plog.LogRecord)) {
	for _, resource := range logs.ResourceLogs().All() {
		for _, scope := range resource.ScopeLogs().All() {
			for _, record := range scope.LogRecords().All() {
				visit(scope.Scope().Name(), record)
			}
		}
	}
}

func unpack(tb testing.TB) fs.FS {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	require.NoError(tb, err)
	files, reader := fstest.MapFS{}, tar.NewReader(unzipped)
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		require.NoError(tb, err)
		if header.Typeflag == tar.TypeReg {
			data, err := io.ReadAll(reader)
			require.NoError(tb, err)
			files[header.Name] = &fstest.MapFile{Data: data}
		}
	}
}
