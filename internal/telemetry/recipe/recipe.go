// Package recipe defines the hashes of what an agent shows a model. Baselines
// store them, so a change to a recipe comes with a new version in its first line.
package recipe

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"

	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// Masks is what a hash ignores in prose, besides dates, times and UUIDs.
type Masks struct {
	// Patterns are the user's own volatile values.
	Patterns []*regexp.Regexp
	// Surrogates are the case's own values.
	Surrogates []string
}

func (m Masks) apply(text string) string {
	for _, pattern := range m.Patterns {
		text = pattern.ReplaceAllLiteralString(text, mask)
	}
	return maskWords(text, m.Surrogates)
}

// Prompt hashes the text of a system prompt.
func Prompt(text string, masks Masks) string {
	return hash("benchcol-prompt-hash/1", masks.apply(text))
}

// Tools hashes the tools offered to a model, in any order.
func Tools(definitions []genai.Definition, masks Masks) string {
	return hash("benchcol-tool-hash/1", toolLines(definitions, masks)...)
}

// MCPSurface hashes the tools that an MCP server lists, in any order.
func MCPSurface(definitions []genai.Definition, masks Masks) string {
	return hash("benchcol-mcp-surface-hash/1", toolLines(definitions, masks)...)
}

// Model hashes the requested model and its settings, which are sorted by name.
func Model(name string, settings []genai.Setting) string {
	lines := []string{name}
	for _, setting := range settings {
		lines = append(lines, setting.Name+"="+setting.Value)
	}
	return hash("benchcol-model-hash/1", lines...)
}

// Run hashes the surface hashes found under one root span, in any order.
func Run(hashes []string) string {
	return hash("benchcol-run-hash/1", slices.Compact(slices.Sorted(slices.Values(hashes)))...)
}

func toolLines(definitions []genai.Definition, masks Masks) []string {
	schemas := schemaWriter{masks: masks, open: make([]node, 0, 32), closed: make([]node, 0, 64)}
	line := make([]byte, 0, 2048)
	lines := make([]string, len(definitions))
	for i, definition := range definitions {
		line = appendString(append(line[:0], '['), definition.Name)
		line = appendString(append(line, ','), masks.apply(definition.Description))
		line = append(schemas.appendSchema(append(line, ','), definition.Schema), ']')
		lines[i] = string(line)
	}
	slices.Sort(lines)
	return lines
}

func hash(version string, lines ...string) string {
	digest := sha256.New()
	buffered := bufio.NewWriterSize(digest, 1024) // or each line would be copied whole
	for _, line := range append([]string{version}, lines...) {
		_, _ = buffered.WriteString(line)
		_ = buffered.WriteByte('\n')
	}
	_ = buffered.Flush() // a hash never fails
	return "sha256:" + hex.EncodeToString(digest.Sum(nil))
}
