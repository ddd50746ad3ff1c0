package redact

import (
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// A table names its values once, in a header. It is how a query's result
// usually reaches an agent: as rows of JSON, as CSV or TSV, or in Markdown.

const (
	maxColumns     = 256
	maxHeaderBytes = 40 // for one column
)

// columnsOf returns the key of each column, or nil if none is of interest.
func (w *walker) columnsOf(parent Key, names []string) []Key {
	var room [16]Key
	var siblings Siblings
	columns := room[:0]
	for _, name := range names {
		columns = append(columns, w.Child(parent, name))
		w.note(&siblings, columns[len(columns)-1], name, "")
	}
	if len(columns) < 2 || !slices.ContainsFunc(columns, func(k Key) bool { return k.IsNamed() || k.IsBareName() }) {
		return nil
	}
	refined := make([]Key, len(columns))
	for i, column := range columns {
		refined[i] = siblings.Refine(column)
	}
	return refined
}

// namesColumns reports whether a member of this name heads the rows beside it.
func namesColumns(name string) bool {
	switch name {
	case "columns", "cols", "column_names", "columnNames", "header", "headers", "fields":
		return true
	}
	return false
}

// header reads the JSON value at p.i as a list of column names, without consuming it.
func (p *parser) header(parent Key) []Key {
	if p.quarry != detected || byteAt(p.text, p.i) != '[' {
		return nil
	}
	var room [16]string
	names := room[:0]
	for i := skipSpace(p.text, p.i+1); isQuote(byteAt(p.text, i)) && len(names) < maxColumns; {
		token := readString(p.text[:min(len(p.text), i+maxHeaderBytes+2)], i)
		if token.next == token.end {
			return nil
		}
		names = append(names, p.text[token.start:token.end])
		if i = skipSpace(p.text, token.next); byteAt(p.text, i) == ']' {
			return p.columnsOf(parent, names)
		}
		i = skipSpace(p.text, i+1)
	}
	return nil
}

// appendCells appends the cells of a text's tables that their columns give away.
func (w *walker) appendCells(matches []detect.Match, text string, parent Key) []detect.Match {
	var columns []Key
	var delimiter byte
	var room [16]cell
	for start := 0; start < len(text); {
		length := strings.IndexByte(text[start:], '\n')
		if length < 0 {
			length = len(text) - start
		}
		line, offset := text[start:start+length], start
		start += length + 1

		if columns == nil {
			if byteAt(text, start) >= ' ' {
				columns, delimiter = w.headerLine(line, parent)
			}
			continue
		}
		cells := appendSplit(room[:0], line, delimiter)
		if len(cells) < 2 {
			columns = nil
			continue
		}
		// The last row may be cut off. Any other of the wrong width is out of step.
		if len(cells) > len(columns) || len(cells) < len(columns) && start < len(text) || strings.Trim(line, "|-+:= \r") == "" {
			continue
		}
		for i, c := range cells {
			if match, ok := w.keyed(line[c.start:c.end], columns[i]); ok {
				matches = append(matches, detect.Match{Start: offset + c.start + match.Start, End: offset + c.start + match.End, Kind: match.Kind})
			}
		}
	}
	return matches
}

// headerLine reads a line as a header. A comma that a space follows is prose.
func (w *walker) headerLine(line string, parent Key) (columns []Key, delimiter byte) {
	first := strings.IndexAny(line[:min(len(line), maxHeaderBytes+1)], ",;|\t")
	if first < 0 {
		return nil, 0
	}
	if delimiter = line[first]; (delimiter == ',' || delimiter == ';') && byteAt(line, first+1) == ' ' {
		return nil, 0
	}
	var cells [16]cell
	var room [16]string
	names := room[:0]
	for _, c := range appendSplit(cells[:0], line, delimiter) {
		if c.end-c.start > maxHeaderBytes || len(names) == maxColumns {
			return nil, 0
		}
		names = append(names, line[c.start:c.end])
	}
	return w.columnsOf(parent.Unnamed(), names), delimiter
}

// cell is a field of a line, less its padding and quotes.
type cell struct{ start, end int }

// appendSplit appends a line's cells, and stops once there are too many. It
// keeps their positions, which encoding/csv would not for a cell's end.
func appendSplit(cells []cell, line string, delimiter byte) []cell {
	start, quoted := 0, false
	for i := 0; i <= len(line) && len(cells) <= maxColumns; i++ {
		if i < len(line) && (quoted || line[i] != delimiter) {
			quoted = quoted != (line[i] == '"' && delimiter != '|')
			continue
		}
		const padding = " \r\""
		field := strings.TrimLeft(line[start:i], padding)
		cells = append(cells, cell{i - len(field), i - len(field) + len(strings.TrimRight(field, padding))})
		start = i + 1
	}
	return cells
}
