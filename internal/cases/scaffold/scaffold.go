// Package scaffold sets a project up for benchcol: the seam, a manifest drafted
// from the recordings, and the ignore line. It never overwrites a file.
package scaffold

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// NoSeam is the Language of an agent whose tools are all behind `benchcol mcp`.
const NoSeam = "none"

const ignored = ".otis-bench/"

// Settings say what to set up.
type Settings struct {
	Root string
	// Language is Go, Node, Python or NoSeam. Empty goes by the project's files.
	Language string
	// Seams holds the files under replay/seam.
	Seams fs.FS
	Usage *Usage
}

// Result says what was done, with paths from the root.
type Result struct {
	Written []string `json:"written"`
	Kept    []string `json:"kept"`
	// Next lists what is left for the user to do, in order.
	Next []string `json:"next"`
}

// Print writes the result for a person.
func (r Result) Print(w io.Writer) error {
	var text strings.Builder
	for _, name := range r.Written {
		fmt.Fprintf(&text, "Wrote %s\n", name)
	}
	for _, name := range r.Kept {
		fmt.Fprintf(&text, "Kept %s as it was\n", name)
	}
	text.WriteString("Next:\n")
	for i, step := range r.Next {
		fmt.Fprintf(&text, "  %d. %s\n", i+1, step)
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// Init writes what the project lacks.
func Init(settings Settings) (Result, error) {
	var result Result
	root, language := settings.Root, settings.Language
	if !slices.Contains([]string{"", Go, Node, Python, NoSeam}, language) {
		return result, fmt.Errorf("--seam is %q, and must be go, node, python or none", language)
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return result, fmt.Errorf("--root %s is not a folder", root)
	}
	found, err := search(root, settings.Usage)
	if err != nil {
		return result, fmt.Errorf("search %s: %w", root, err)
	}
	if language == "" || language == NoSeam {
		language = found.language(root)
	}

	if source, target := seamFile(root, found, language); source != "" && settings.Language != NoSeam {
		seam, err := fs.ReadFile(settings.Seams, source)
		if err == nil {
			err = result.create(root, target, seam)
		}
		if err != nil {
			return result, err
		}
		if slices.Contains(result.Written, target) {
			result.Next = append(result.Next, fmt.Sprintf("wrap every tool with %s from %s", wrappers[language], target))
		}
	} else if settings.Language != NoSeam {
		result.Next = append(result.Next, "run `benchcol init --seam go`, `node` or `python`: the project's language is unclear")
	}

	entry, entryFile := found.entry(root, language)
	tools := settings.Usage.draftTools()
	manifest := benchmark.Manifest{ManifestVersion: 1, Entry: entry, Harness: found.harness(entryFile), Tools: tools}
	if err := result.create(root, benchmark.ManifestName, format(manifest)); err != nil {
		return result, err
	}
	isDraft := slices.Contains(result.Written, benchmark.ManifestName)
	if isDraft && found.entries[language] == "" {
		result.Next = append(result.Next, fmt.Sprintf("write %s in %s, or point the manifest's entry at yours", cmp.Or(signatures[language], "a worker"), entryFile))
	}
	switch {
	case isDraft && len(tools) == 0:
		result.Next = append(result.Next, "`benchcol record FILE...`, then delete "+benchmark.ManifestName+" and run `benchcol init` again to draft its tools")
	case isDraft:
		result.Next = append(result.Next, "check the kinds and entities in "+benchmark.ManifestName+", which are guessed from names")
	case len(tools) == 0:
		result.Next = append(result.Next, "`benchcol record FILE...`")
	}
	result.Next = append(result.Next, "`benchcol pin`, then `benchcol run`")
	return result, result.ignore(root)
}

var (
	wrappers   = map[string]string{Go: "seam.Tool", Node: "wrap(tools) or tracedTool(name, fn)", Python: "@benchcol_seam.tool (for LangGraph, tool_node)"}
	signatures = map[string]string{Go: "a call to seam.Serve", Node: "`export async function runTurn(input, context)`", Python: "`def run_turn(input, context)`"}
)

func seamFile(root string, found project, language string) (source, target string) {
	switch {
	case language == Go:
		return "seam.go", "seam/seam.go"
	case language == Python:
		return "python/benchcol_seam.py", "benchcol_seam.py"
	case language != Node:
		return "", ""
	case exists(root, "benchcol-seam.ts") || (isTypeScript(root, found) && !exists(root, "benchcol-seam.mjs")):
		return "node/benchcol-seam.ts", "benchcol-seam.ts"
	}
	return "node/benchcol-seam.mjs", "benchcol-seam.mjs"
}

func (r *Result) create(root, name string, data []byte) error {
	if exists(root, name) {
		r.Kept = append(r.Kept, name)
		return nil
	}
	path := filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := textfile.Write(path, data, 0o644); err != nil {
		return err
	}
	r.Written = append(r.Written, name)
	return nil
}

// ignore appends to .gitignore, in the line endings that it has.
func (r *Result) ignore(root string) error {
	const name = ".gitignore"
	path := filepath.Join(root, name)
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for line := range strings.Lines(string(text)) {
		if strings.Trim(line, "/ \r\n") == strings.Trim(ignored, "/") {
			r.Kept = append(r.Kept, name)
			return nil
		}
	}
	newline := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	addition := ignored + newline
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		addition = newline + addition
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(addition)
	r.Written = append(r.Written, name)
	return errors.Join(err, file.Close())
}

// format gives each tool a line, so that the draft is quick to review.
func format(m benchmark.Manifest) []byte {
	inline := func(value any) []byte {
		data, _ := json.Marshal(value, jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true), jsontext.AllowInvalidUTF8(true))
		return data // strings and lists always encode
	}
	var tools []string
	for _, name := range slices.Sorted(maps.Keys(m.Tools)) {
		tools = append(tools, fmt.Sprintf("\n    %s: %s", inline(name), inline(m.Tools[name])))
	}
	return fmt.Appendf(nil, "{\n  \"manifestVersion\": %d,\n  \"entry\": %s,\n  \"harness\": %s,\n  \"tools\": {%s\n  }\n}\n",
		m.ManifestVersion, inline(m.Entry), inline(m.Harness), strings.Join(tools, ","))
}
