package diff

import "github.com/aymanbagabas/go-udiff/lcs"

// The library searches about searchDepth edits deep from the two ends, and gives what
// lies between as one. That is searched again, at most maxSearches times.
const (
	searchDepth = 100
	maxSearches = 16
)

// gap is a run of items that stands in place of another.
type gap struct{ before, after Range }

func (r Range) length() int { return r.End - r.Start }

func (g gap) size() int { return g.before.length() + g.after.length() }

// gaps lists where two sequences differ.
func gaps(before, after []string) []gap {
	return search(nil, before, after, gap{Range{0, len(before)}, Range{0, len(after)}}, maxSearches)
}

func search(found []gap, before, after []string, in gap, searches int) []gap {
	a, b := in.before.Start, in.after.Start
	for _, d := range lcs.DiffLines(before[a:in.before.End], after[b:in.after.End]) {
		g := gap{Range{a + d.Start, a + d.End}, Range{b + d.ReplStart, b + d.ReplEnd}}
		if searches > 1 && g != in && g.size() > searchDepth/2 && g.before.length() > 0 && g.after.length() > 0 {
			found = search(found, before, after, g, searches-1)
		} else {
			found = append(found, g)
		}
	}
	return found
}
