package diff

import (
	"regexp"
	"strconv"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

const (
	// maxName is the most that a path has of one name, in bytes.
	maxName = 80
	// maxCandidates bounds the search for the item that another one became.
	maxCandidates = 16
	// absent is the index of a child that one side lacks.
	absent = -1
)

// walk lays two JSON values out together, and notes the edits on the way. A JSON Patch
// would not do: it has no places in the two texts.
type walk struct {
	*Comparison
	before, after layout
}

// pair is the indexes of two children that stand for each other.
type pair struct{ before, after int }

func (w *walk) compare(path string, a, b *node, depth int) {
	oldText, wasText := a.value.(string)
	newText, isText := b.value.(string)
	switch {
	case a.identity == b.identity:
		w.before.write(a, depth)
		w.after.write(b, depth)
	case a.open != "" && a.open == b.open:
		w.compareChildren(path, a, b, depth)
	case wasText && isText && oldText != "" && newText != "":
		w.compareStrings(path, oldText, newText)
	default:
		w.replace(Edit{path, w.before.write(a, depth), w.after.write(b, depth)}, a, b)
	}
}

func (w *walk) compareChildren(path string, a, b *node, depth int) {
	w.before.WriteString(a.open)
	w.after.WriteString(b.open)
	pairUp := pairItems
	if a.names != nil || b.names != nil {
		pairUp = pairMembers
	}
	for _, p := range pairUp(a, b) {
		switch {
		case p.after == absent:
			start, child := w.before.startChild(a, p.before, depth), a.children[p.before]
			w.replace(Edit{w.pathTo(path, a, p.before), Range{start, w.before.write(child, depth+1).End}, w.after.here()}, child, nil)
		case p.before == absent:
			start, child := w.after.startChild(b, p.after, depth), b.children[p.after]
			w.replace(Edit{w.pathTo(path, b, p.after), w.before.here(), Range{start, w.after.write(child, depth+1).End}}, nil, child)
		default:
			w.before.startChild(a, p.before, depth)
			w.after.startChild(b, p.after, depth)
			w.compare(w.pathTo(path, b, p.after), a.children[p.before], b.children[p.after], depth+1)
		}
	}
	w.before.finish(a, depth)
	w.after.finish(b, depth)
}

func (w *walk) compareStrings(path, before, after string) {
	w.before.WriteString(`"`)
	w.after.WriteString(`"`)
	var last Edit
	for _, edit := range w.compareWords(path, before, after) {
		w.before.writeInString(before[last.Before.End:edit.Before.Start])
		w.after.writeInString(after[last.After.End:edit.After.Start])
		w.Edits = append(w.Edits, Edit{path, w.before.writeInString(edit.Before.Of(before)), w.after.writeInString(edit.After.Of(after))})
		last = edit
	}
	w.before.writeInString(before[last.Before.End:])
	w.after.writeInString(after[last.After.End:])
	w.before.WriteString(`"`)
	w.after.WriteString(`"`)
}

func (w *walk) replace(edit Edit, a, b *node) {
	spell := func(n *node) string {
		if n == nil {
			return ""
		}
		return w.shorten(string(jsonvalue.Encode(n.value)), maxChanged)
	}
	w.Edits = append(w.Edits, edit)
	w.note(func() Change { return Change{Path: edit.Path, Old: spell(a), New: spell(b)} })
}

func (w *walk) shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return split(text, w.whole).head(Range{0, len(text)}, limit)
}

var plainName = regexp.MustCompile(`^[\pL_$][\pL\pN_$-]*$`)

func (w *walk) pathTo(path string, parent *node, i int) string {
	if parent.names == nil {
		return path + "[" + strconv.Itoa(i) + "]"
	}
	switch name := w.shorten(parent.names[i], maxName); {
	case !plainName.MatchString(name):
		return path + "[" + string(jsonvalue.Quote(name)) + "]"
	case path == "":
		return name
	default:
		return path + "." + name
	}
}

func pairMembers(a, b *node) (pairs []pair) {
	for i, j := 0, 0; i < len(a.names) || j < len(b.names); {
		switch {
		case j == len(b.names) || i < len(a.names) && a.names[i] < b.names[j]:
			pairs, i = append(pairs, pair{i, absent}), i+1
		case i == len(a.names) || b.names[j] < a.names[i]:
			pairs, j = append(pairs, pair{absent, j}), j+1
		default:
			pairs, i, j = append(pairs, pair{i, j}), i+1, j+1
		}
	}
	return pairs
}

// pairItems goes through the items in order. Where one array has more of them between
// two that are alike, those are left alone that least resemble the other's.
func pairItems(a, b *node) (pairs []pair) {
	i, j := 0, 0
	end := gap{Range{len(a.children), len(a.children)}, Range{len(b.children), len(b.children)}}
	for _, g := range append(itemGaps(a.identities(), b.identities()), end) {
		for ; i < g.before.Start; i, j = i+1, j+1 {
			pairs = append(pairs, pair{i, j})
		}
		for i < g.before.End || j < g.after.End {
			switch spare := (g.before.End - i) - (g.after.End - j); {
			case spare > 0 && (j == g.after.End || hasCloser(b.children[j], a.children[i:i+spare+1])):
				pairs, i = append(pairs, pair{i, absent}), i+1
			case spare < 0 && (i == g.before.End || hasCloser(a.children[i], b.children[j:j-spare+1])):
				pairs, j = append(pairs, pair{absent, j}), j+1
			default:
				pairs, i, j = append(pairs, pair{i, j}), i+1, j+1
			}
		}
	}
	return pairs
}

// itemGaps has none if going by position takes no more changes, as when two values were swapped.
func itemGaps(before, after []string) []gap {
	found := gaps(before, after)
	if len(before) != len(after) {
		return found
	}
	saved := 0
	for _, g := range found {
		saved += max(g.before.length(), g.after.length())
	}
	for i := range before {
		if before[i] != after[i] {
			saved--
		}
	}
	if saved >= 0 {
		return nil
	}
	return found
}

// hasCloser reports whether a later candidate shares more with the item than the first does.
func hasCloser(item *node, candidates []*node) bool {
	first := shared(item, candidates[0])
	for _, candidate := range candidates[1:min(len(candidates), maxCandidates)] {
		if shared(item, candidate) > first {
			return true
		}
	}
	return false
}

// shared weighs what two objects have in common among their first members. A string,
// which is more often what names an item, counts double.
func shared(a, b *node) (weight int) {
	first := func(n *node) *node { return &node{names: n.names[:min(len(n.names), 4*maxCandidates)]} }
	for _, p := range pairMembers(first(a), first(b)) {
		if p.before != absent && p.after != absent && a.children[p.before].identity == b.children[p.after].identity {
			weight++
			if _, isText := a.children[p.before].value.(string); isText {
				weight++
			}
		}
	}
	return weight
}
