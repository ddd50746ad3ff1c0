package recipe

import (
	"bytes"
	"slices"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// Tools hashes the tools offered to a model, in any order.
func Tools(definitions []genai.Definition, masks Masks) string {
	return NewToolHasher(masks).Tools(definitions)
}

// ToolHasher hashes lists of tools, and spells out only once a schema that
// several share. It keeps every schema's text, so it should not live long.
type ToolHasher struct {
	writer schemaWriter
	spelt  map[string]string
	lines  [][]byte
}

// NewToolHasher returns a hasher for one goroutine.
func NewToolHasher(masks Masks) *ToolHasher {
	return &ToolHasher{writer: schemaWriter{masks: masks}, spelt: map[string]string{}}
}

// Tools hashes the tools offered to a model, in any order.
func (h *ToolHasher) Tools(definitions []genai.Definition) string {
	return h.hash("benchcol-tool-hash/1", definitions)
}

// MCPSurface hashes the tools that an MCP server lists, in any order.
func (h *ToolHasher) MCPSurface(definitions []genai.Definition) string {
	return h.hash("benchcol-mcp-surface-hash/1", definitions)
}

func (h *ToolHasher) hash(version string, definitions []genai.Definition) string {
	scratch := newBuffer()
	defer scratch.release()
	h.lines = slices.Grow(h.lines[:0], len(definitions))
	for _, definition := range definitions {
		start := len(*scratch)
		*scratch = h.appendLine(*scratch, definition)
		h.lines = append(h.lines, (*scratch)[start:])
	}
	slices.SortFunc(h.lines, bytes.Compare)
	return hash(version, h.lines...)
}

func (h *ToolHasher) appendLine(out []byte, definition genai.Definition) []byte {
	out = jsonvalue.AppendQuote(append(out, '['), definition.Name)
	out = jsonvalue.AppendQuote(append(out, ','), h.writer.masks.apply(definition.Description))
	out = append(out, ',')
	if schema, ok := h.spelt[definition.Schema]; ok {
		return append(append(out, schema...), ']')
	}
	start := len(out)
	out = h.writer.appendSchema(out, definition.Schema)
	h.spelt[definition.Schema] = string(out[start:])
	return append(out, ']')
}
