package suite

import (
	"strconv"
	"strings"

	"github.com/benchcol/benchcol/internal/base/terminal"
)

// The diffs of a whole corpus stop at these, and those of one recording do not.
const (
	shownGroups   = 8
	shownVariants = 3
	shownChanges  = 6
)

// WriteChanges prints the diffs that a result's cases hold, which are case text: those
// of one recording, or if its id is empty a digest of all.
func WriteChanges(out *terminal.Table, result Result, recording string) (isAbridged bool) {
	shown := func(count, limit int) int {
		if recording != "" || count <= limit {
			return count
		}
		isAbridged = true
		return limit
	}
	for side, cases := range result.Sides() {
		groups := Groups(Only(recording, cases))
		if len(groups) > 0 {
			out.Line("")
			out.Line("%s, as [-recorded-]{+sent+}:", ChangesTitle(result, side))
		}
		for _, g := range groups[:shown(len(groups), shownGroups)] {
			out.Line("  %s at %s, in %s%s", spaced(g.Kind), g.Path, terminal.Count(g.Recordings, "recording"), marks(g.Intended, g.Conditional))
			variants := g.Variants[:shown(len(g.Variants), shownVariants)]
			for _, variant := range variants {
				if variant.Recordings < g.Recordings || len(g.Variants) > 1 {
					out.Line("    in %s:", variant.where())
				}
				variant.write(out, shown(len(variant.Changes), shownChanges))
			}
			if rest := len(g.Variants) - len(variants); rest > 0 {
				out.Line("    and %s", terminal.Count(rest, "other edit"))
			}
			if g.Unkept > 0 {
				out.Line("    no text is kept for %s", terminal.Count(g.Unkept, "recording"))
			}
		}
		if rest := len(groups) - shown(len(groups), shownGroups); rest > 0 {
			out.Line("  and %s", terminal.Count(rest, "other path"))
		}
	}
	return isAbridged
}

func (v Variant) where() string {
	if v.Recordings == 1 {
		return v.Example
	}
	return terminal.Count(v.Recordings, "recording") + ", such as " + v.Example
}

func (v Variant) write(out *terminal.Table, changes int) {
	for _, change := range v.Changes[:changes] {
		out.Line("      %s", change)
	}
	if rest := len(v.Changes) - changes + v.More; rest > 0 {
		out.Line("      and %s", terminal.Count(rest, "more change"))
	}
	if note := v.Note(); note != "" {
		out.Line("      %s", note)
	}
}

// Note tells of a change that the text cannot show.
func (d Diff) Note() string {
	switch {
	case !d.Redacted:
		return ""
	case len(d.Changes) == 0:
		return "Something changed, in a part that is redacted."
	}
	return "A part that is redacted changed too."
}

// ChangesTitle heads the changes of one of a result's sides.
func ChangesTitle(result Result, side int) string {
	switch result := result.(type) {
	case *Comparison:
		return "What changed under " + []Side{result.A, result.B}[side].Label
	case *Fork:
		if len(result.Branches) > 1 {
			return "What changed in branch " + strconv.Itoa(side+1)
		}
	}
	return "What changed"
}

func spaced(kind Kind) string { return strings.ReplaceAll(string(kind), "_", " ") }

func marks(isIntended, isConditional bool) (text string) {
	if isIntended {
		text += " (intended)"
	}
	if isConditional {
		text += " (conditional)"
	}
	return text
}
