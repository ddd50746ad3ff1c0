package suite

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/benchcol/benchcol/internal/base/terminal"
)

// Text output stops at these, and JSON has the rest.
const (
	shownCases    = 25
	shownFindings = 4
)

// WriteText prints the verdict, and the recordings that were not clean.
func (g *Gate) WriteText(w io.Writer) error {
	out := terminal.NewTable(w)
	out.Line("Suite %s: %s", g.Suite, g.Summary)
	for _, outcome := range []Outcome{Diverged, Aborted, Withheld, Intended} {
		cases := slices.DeleteFunc(slices.Clone(g.Cases), func(c Case) bool { return c.Outcome != outcome })
		listSome(out, cases, string(outcome), func(c Case) { writeCase(out, c, "  "+c.Recording) })
	}
	return writeVerdict(out, g.Passed, g.Verdict(), g.Caveat)
}

func writeVerdict(out *terminal.Table, passed bool, reason, caveat string) error {
	word := "FAILED"
	if passed {
		word = "PASSED"
	}
	out.Line("")
	out.Line("%s: %s.", word, reason)
	out.Line("%s", caveat)
	return out.Flush()
}

func listSome[Item any](out *terminal.Table, items []Item, adjective string, write func(Item)) {
	if len(items) > 0 {
		out.Line("")
	}
	for _, item := range items[:min(len(items), shownCases)] {
		write(item)
	}
	if len(items) > shownCases {
		out.Line("  and %d more %s, which --json lists", len(items)-shownCases, adjective)
	}
}

func writeCase(out *terminal.Table, c Case, name string) {
	lines := c.explain()
	out.Row(name, c.Outcome, lines[0])
	for _, line := range lines[1:] {
		out.Row("", "", line)
	}
}

// explain gives at least one line, and first the one that decided the outcome.
func (c Case) explain() (lines []string) {
	switch c.Outcome {
	case Diverged:
		lines = append(lines, c.FirstDivergence.String())
	case Aborted:
		lines = append(lines, c.Failure)
	case Withheld:
		lines = append(lines, fmt.Sprintf("from step %d: %s", c.Withheld.Step, c.Withheld.Reason))
	case Clean:
		return []string{""}
	}
	rest := slices.DeleteFunc(slices.Clone(c.Findings), func(f Finding) bool { return c.FirstDivergence != nil && f == *c.FirstDivergence })
	for _, finding := range rest[:min(len(rest), shownFindings)] {
		lines = append(lines, finding.String())
	}
	if len(rest) > shownFindings {
		lines = append(lines, fmt.Sprintf("and %d more", len(rest)-shownFindings))
	}
	return lines
}

func (f Finding) String() string {
	return fmt.Sprintf("step %d: %s at %s%s", f.Step, spaced(f.Kind), f.Path, marks(f.Intended, f.Conditional))
}

// WriteText prints the verdict, and both sides' findings for the recordings that moved.
func (c *Comparison) WriteText(w io.Writer) error {
	out := terminal.NewTable(w)
	out.Line("Suite %s, %s", c.Suite, c.Summary)
	for _, side := range []Side{c.A, c.B} {
		out.Row("  "+side.Label, describeCounts(Outcomes, side.Outcomes), side.Gate, side.Entry)
	}
	writePair := func(p Pair) {
		moved := fmt.Sprintf("%s -> %s", p.A.Outcome, p.B.Outcome)
		if p.HasOtherFindings() {
			moved += ", in another way"
		}
		out.Line("  %s  %s  %s", p.Recording, p.Change, moved)
		writeCase(out, p.A, "    "+c.A.Label)
		writeCase(out, p.B, "    "+c.B.Label)
	}
	for _, change := range changes {
		pairs := slices.DeleteFunc(slices.Clone(c.Cases), func(p Pair) bool { return p.Change != change || !p.HasMoved() })
		listSome(out, pairs, string(change), writePair)
	}
	for _, side := range []Side{c.A, c.B} {
		listSome(out, side.Unpaired, "only in "+side.Label, func(one Case) { writeCase(out, one, "  "+one.Recording+"  only in "+side.Label) })
	}
	// Where both sides fail alike nothing has moved, and the reason would be nowhere.
	if !c.Passed && c.Mismatch == "" && !slices.ContainsFunc(c.Cases, Pair.HasMoved) {
		listSome(out, c.Cases[:min(len(c.Cases), shownFindings)], "", writePair)
	}
	return writeVerdict(out, c.Passed, c.Verdict(), c.Caveat)
}

// WriteText prints the branches side by side, and then what each one did.
func (f *Fork) WriteText(w io.Writer) error {
	out := terminal.NewTable(w)
	out.Line("Fork of %s %s", f.Recording, f.Summary)
	out.Line("")
	out.Row("", "MODEL", "ENTRY", "OUTCOME", "REPLAYED", "LIVE", "TOOLS FROM THERE")
	for i, branch := range f.Branches {
		tools := make([]string, len(branch.Tools))
		for j, call := range branch.Tools {
			tools[j] = fmt.Sprintf("%s (%s)", call.Tool, call.Tier)
		}
		out.Row(i+1, cmp.Or(branch.Model, "the agent's"), cmp.Or(branch.Entry, "the manifest's"), branch.Outcome,
			branch.ReplayedCalls, branch.LiveCalls, terminal.Shorten(cmp.Or(strings.Join(tools, ", "), "none")))
	}
	for i, branch := range f.Branches {
		out.Line("")
		writeCase(out, branch.Case, fmt.Sprint(i+1))
		if branch.Answer != "" {
			out.Row("", "answer", terminal.Shorten(branch.Answer))
		}
	}
	return out.Flush()
}

// WriteListings prints a line for each suite.
func WriteListings(w io.Writer, listings []Listing) error {
	out := terminal.NewTable(w)
	out.Row("NAME", "CORPUS", "LAST GATE", "DESCRIPTION")
	for _, listing := range listings {
		out.Row(listing.Name, listing.corpus(), listing.lastGate(), terminal.Shorten(listing.Description))
	}
	return out.Flush()
}

// WriteText prints the definition, and then a line for each result.
func (l Listing) WriteText(w io.Writer, results []Header) error {
	out := terminal.NewTable(w)
	out.Row("Suite", l.Name)
	if l.Description != "" {
		out.Row("Description", l.Description)
	}
	out.Row("Corpus", l.corpus())
	for _, id := range l.Recordings {
		out.Row("", id)
	}
	out.Row("Entry", cmp.Or(l.Entry, "the manifest's"))
	out.Row("Intended", cmp.Or(strings.Join(l.Intended, ", "), "nothing"))
	out.Row("Max divergence", l.MaxDivergence)
	out.Row("Last gate", l.lastGate())
	listSome(out, results, "results", func(h Header) {
		out.Row(h.ID, h.StartedAt.Format(time.DateTime), h.Kind, h.verdict(), h.Summary+l.remark(h))
	})
	return out.Flush()
}

func (l Listing) corpus() string {
	if len(l.Recordings) > 0 {
		return terminal.Count(len(l.Recordings), "recording")
	}
	return cmp.Or(spellLabels(l.Selector), "all recordings")
}

func (l Listing) lastGate() string {
	switch {
	case l.LastGate != nil:
		return l.LastGate.verdict() + ": " + l.LastGate.Summary + l.remark(*l.LastGate)
	case l.Revision > 1:
		return "not run since it was replaced"
	}
	return "never run"
}

// remark sets a result apart that is not of the definition as it stands.
func (l Listing) remark(h Header) string {
	switch {
	case h.Revision != l.Revision:
		return " (of an earlier definition)"
	case len(h.Overrides) > 0:
		return " (with " + terminal.Shorten(terminal.Command(h.Overrides...)) + ")"
	}
	return ""
}

func (h Header) verdict() string {
	if h.Passed {
		return "passed"
	}
	return "failed"
}
