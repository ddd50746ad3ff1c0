package diff

import (
	"crypto/sha256"
	"maps"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// maxDepth keeps indentation from multiplying the size of a value. What lies deeper is compared whole.
const maxDepth = 32

// node is a JSON value that knows what it is equal to.
type node struct {
	value any
	// open and end enclose the children of an object or an array, with quotes if a string holds it.
	open, end string
	children  []*node
	// names are those of an object's children, sorted.
	names []string
	// identity is the same for equal values.
	identity string
}

// parse returns nil unless text is an object or an array.
func parse(text string) *node {
	value, isJSON := jsonvalue.Unwrap(text)
	if !isJSON {
		return nil
	}
	return newNode(value, 0)
}

func newNode(value any, depth int) *node {
	n := &node{value: value}
	inner, isInString := jsonvalue.Unwrap(value)
	items, isArray := inner.([]any)
	members, isObject := inner.(map[string]any)
	switch {
	case depth == maxDepth || !isArray && !isObject:
		n.identity = "=" + jsonvalue.Canonical(value)
		return n
	case isArray:
		n.open, n.end = "[", "]"
	default:
		n.open, n.end, n.names = "{", "}", slices.Sorted(maps.Keys(members))
		for _, name := range n.names {
			items = append(items, members[name])
		}
	}
	if isInString {
		n.open, n.end = `"`+n.open, n.end+`"`
	}
	content := []byte(n.open)
	for i, item := range items {
		child := newNode(item, depth+1)
		n.children = append(n.children, child)
		content = append(content, n.label(i)+child.identity+","...)
	}
	sum := sha256.Sum256(content)
	n.identity = "#" + string(sum[:])
	return n
}

// label is what stands before a child: its name, if it has one.
func (n *node) label(i int) string {
	if n.names == nil {
		return ""
	}
	return string(jsonvalue.Quote(n.names[i])) + ": "
}

func (n *node) identities() []string {
	all := make([]string, len(n.children))
	for i, child := range n.children {
		all[i] = child.identity
	}
	return all
}

// layout is indented JSON as it is being written.
type layout struct{ strings.Builder }

// write lays a whole value out, and says where.
func (l *layout) write(n *node, depth int) Range {
	start := l.Len()
	if n.open == "" {
		l.WriteString(string(jsonvalue.Encode(n.value)))
		return Range{start, l.Len()}
	}
	l.WriteString(n.open)
	for i, child := range n.children {
		l.startChild(n, i, depth)
		l.write(child, depth+1)
	}
	l.finish(n, depth)
	return Range{start, l.Len()}
}

// startChild goes up to a child's value, and returns where its name starts.
func (l *layout) startChild(n *node, i, depth int) int {
	if i > 0 {
		l.WriteString(",")
	}
	l.WriteString("\n" + strings.Repeat("  ", depth+1))
	start := l.Len()
	l.WriteString(n.label(i))
	return start
}

func (l *layout) finish(n *node, depth int) {
	if len(n.children) > 0 {
		l.WriteString("\n" + strings.Repeat("  ", depth))
	}
	l.WriteString(n.end)
}

// writeInString adds text to a string that is open.
func (l *layout) writeInString(text string) Range {
	start, quoted := l.Len(), string(jsonvalue.Quote(text))
	l.WriteString(quoted[1 : len(quoted)-1])
	return Range{start, l.Len()}
}

func (l *layout) here() Range { return Range{l.Len(), l.Len()} }
