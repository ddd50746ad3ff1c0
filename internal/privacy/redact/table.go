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

// appendCells appends the cells of a text's tables that their columns give
// away, or in a table of fields and values, the cell before them.
func (w *walker) appendCells(matches []detect.Match, text string, parent Key) []detect.Match {
	if !strings.Contains(text, "\n") {
		return matches
	}
	var columns []Key
	var delimiter byte // of the table that the last line was in
	var room [16]cell
	for start := 0; start < len(text); {
		line, offset := lineAt(text, start), start
		start += len(line) + 1
		opens := delimiter == 0
		if opens {
			if delimiter, columns = delimiterOf(line), nil; delimiter == 0 {
				continue
			}
		}
		cells := appendSplit(room[:0], line, delimiter)
		keys := columns
		switch {
		case len(cells) < 2:
			delimiter = 0
			continue
		case strings.Trim(line, "|-+:= \r") == "":
			continue
		case opens && !w.listsFields(cells, line, text[min(start, len(text)):], delimiter, parent):
			if byteAt(text, start) >= ' ' {
				columns = w.headerLine(cells, line, parent)
			}
			continue
		case columns == nil:
			keys = w.fieldRow(cells, line, parent)
		}
		// The last row may be cut off. Any other of the wrong width is out of step.
		if len(cells) > len(keys) || len(cells) < len(keys) && start < len(text) {
			continue
		}
		for i, c := range cells {
			if match, ok := w.keyed(line[c.start:c.end], keys[i]); ok {
				matches = append(matches, detect.Match{Start: offset + c.start + match.Start, End: offset + c.start + match.End, Kind: match.Kind})
			}
		}
	}
	return matches
}

func lineAt(text string, start int) string {
	line, _, _ := strings.Cut(text[start:], "\n")
	return line
}

// delimiterOf returns what parts the cells of a table's first line, or 0. A comma that a space follows is prose.
func delimiterOf(line string) byte {
	for i, c := range []byte(line[:min(len(line), maxHeaderBytes+1)]) {
		if !isDelimiter[c] {
			continue
		}
		if (c == ',' || c == ';') && byteAt(line, i+1) == ' ' {
			return 0
		}
		return c
	}
	return 0
}

var isDelimiter = [256]bool{'|': true, '\t': true, ',': true, ';': true}

func (w *walker) headerLine(cells []cell, line string, parent Key) []Key {
	var room [16]string
	names := room[:0]
	for _, c := range cells {
		if c.end-c.start > maxHeaderBytes || len(names) == maxColumns {
			return nil
		}
		names = append(names, line[c.start:c.end])
	}
	return w.columnsOf(parent.Unnamed(), names)
}

// fieldAndValue returns the index of a row's first cell, if it has just two.
func fieldAndValue(cells []cell) (field int, ok bool) {
	if len(cells) == 4 && cells[0].start == cells[0].end && cells[3].start == cells[3].end { // between Markdown's outer bars
		field = 1
	}
	return field, len(cells) == 2+2*field && cells[field].end-cells[field].start <= maxHeaderBytes
}

// fieldRow returns the keys of a row such as "Last name | Okonjo", or nil.
func (w *walker) fieldRow(cells []cell, line string, parent Key) []Key {
	field, ok := fieldAndValue(cells)
	if !ok {
		return nil
	}
	key := w.Child(parent.Unnamed(), line[cells[field].start:cells[field].end])
	if !key.IsNamed() && !key.ShowsName() {
		return nil
	}
	keys := make([]Key, len(cells))
	keys[field+1] = key
	return keys
}

// listsFields reports whether a table's first row is no header, but one of its
// fields and values: a cell below the first names a value as well, and the one beside it does not.
func (w *walker) listsFields(cells []cell, line, rest string, delimiter byte, parent Key) bool {
	const lookAhead = 6
	field, ok := fieldAndValue(cells)
	if !ok || w.fieldRow(cells, line, parent) == nil || w.Child(parent.Unnamed(), line[cells[field+1].start:cells[field+1].end]).IsNamed() {
		return false
	}
	var room [4]cell
	for n := 0; n < lookAhead && rest != ""; n++ {
		row := lineAt(rest[:min(len(rest), maxKeyInValue*lookAhead)], 0)
		if w.fieldRow(appendSplit(room[:0], row, delimiter), row, parent) != nil {
			return true
		}
		rest = rest[min(len(rest), len(row)+1):]
	}
	return false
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
		const padding = " \r\"*"
		field := strings.TrimLeft(line[start:i], padding)
		cells = append(cells, cell{i - len(field), i - len(field) + len(strings.TrimRight(field, padding))})
		start = i + 1
	}
	return cells
}
