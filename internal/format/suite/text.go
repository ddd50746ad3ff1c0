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
	out.Line("")
	verdict, limit := "FAILED", "over"
	if g.Passed {
		verdict, limit = "PASSED", "within"
	}
	switch {
	case len(g.Cases) == 0:
		out.Line("FAILED: no recording has the suite's labels, so nothing was proved.")
	case g.Comparable == 0:
		out.Line("FAILED: nothing is comparable, so nothing was proved.")
	case !g.Passed && g.DivergenceRate <= g.MaxDivergence:
		out.Line("FAILED: every comparable recording aborted, so nothing was proved.")
	default:
		out.Line("%s: %d of %d comparable diverged or aborted (%.4g%%), %s the limit of %.4g%%.", verdict,
			g.Outcomes[Diverged]+g.Outcomes[Aborted], g.Comparable, 100*g.DivergenceRate, limit, 100*g.MaxDivergence)
	}
	out.Line("%s", g.Caveat)
	return out.Flush()
}

// FirstDiverged returns the first case that diverged, or nil.
func (g *Gate) FirstDiverged() *Case {
	if i := slices.IndexFunc(g.Cases, func(c Case) bool { return c.Outcome == Diverged }); i >= 0 {
		return &g.Cases[i]
	}
	return nil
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
	text := fmt.Sprintf("step %d: %s at %s", f.Step, strings.ReplaceAll(string(f.Kind), "_", " "), f.Path)
	if f.Intended {
		text += " (intended)"
	}
	if f.Conditional {
		text += " (conditional)"
	}
	return text
}

// WriteText prints the verdict, and the recordings whose outcome moved.
func (c *Comparison) WriteText(w io.Writer) error {
	out := terminal.NewTable(w)
	out.Line("Suite %s, %s", c.Suite, c.Summary)
	for _, side := range []Side{c.A, c.B} {
		out.Row("  "+side.Label, describeCounts(Outcomes, side.Outcomes))
	}
	for _, change := range []Change{Regressed, Fixed, Changed} {
		pairs := slices.DeleteFunc(slices.Clone(c.Cases), func(p Pair) bool { return p.Change != change })
		listSome(out, pairs, string(change), func(p Pair) {
			out.Row("  "+p.Recording, p.Change, fmt.Sprintf("%s -> %s", p.A.Outcome, p.B.Outcome), p.B.explain()[0])
		})
	}
	out.Line("")
	switch {
	case c.Passed:
		out.Line("PASSED: nothing regressed under %s.", c.B.Label)
	case c.Changes[Regressed] > 0:
		out.Line("FAILED: %s regressed under %s.", terminal.Count(c.Changes[Regressed], "recording"), c.B.Label)
	default:
		out.Line("FAILED: no recording is clean or intended under %s, so nothing was proved.", c.B.Label)
		for _, p := range c.Cases[:min(len(c.Cases), shownFindings)] {
			writeCase(out, p.B, "  "+p.Recording)
		}
	}
	out.Line("%s", c.Caveat)
	return out.Flush()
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
		out.Row(h.ID, h.StartedAt.Format(time.DateTime), h.Kind, h.verdict(), h.Summary)
	})
	return out.Flush()
}

func (l Listing) corpus() string {
	if len(l.Recordings) > 0 {
		return terminal.Count(len(l.Recordings), "recording")
	}
	var labels []string
	for _, label := range [][2]string{{"workflow", l.Selector.Workflow}, {"version", l.Selector.Version}, {"environment", l.Selector.Environment}} {
		if label[1] != "" {
			labels = append(labels, label[0]+" "+label[1])
		}
	}
	return cmp.Or(strings.Join(labels, ", "), "all recordings")
}

func (l Listing) lastGate() string {
	if l.LastGate == nil {
		return "never run"
	}
	return l.LastGate.verdict() + ": " + l.LastGate.Summary
}

func (h Header) verdict() string {
	if h.Passed {
		return "passed"
	}
	return "failed"
}
