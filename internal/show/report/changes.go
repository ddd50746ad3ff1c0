package report

import (
	"fmt"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
)

func (r *Report) writeChanges(out *terminal.Table) {
	if r.HarnessHash != "" {
		out.Row("Harness hash", describeHashes([]string{r.HarnessHash}))
	}
	r.writeUnknownSurfaces(out)
	c := r.Changes
	if c == nil {
		return
	}
	out.Row("Baseline", fmt.Sprintf("%s, with %s in common", r.Baseline, terminal.Count(c.PairedCases, "case")))
	switch changed := append(append([]string{}, c.Paths...), c.Packages...); {
	case !c.HarnessKnown:
		out.Row("Harness", `unknown, so there are no labels: both runs need "harness" in the manifest`)
	case len(changed) == 0:
		out.Row("Harness", "unchanged")
	default:
		out.Row("Harness", "changed: "+listSome(changed))
	}
	if len(c.LineEnds) > 0 {
		out.Row("", "only in line ends (CRLF against LF): "+listSome(c.LineEnds)+"; "+benchmark.LineEndsAdvice)
	}
	for _, move := range c.Moved {
		surface := move.Surface
		if move.Agent != "" {
			surface += " of " + move.Agent
		}
		out.Row("Moved", fmt.Sprintf("%s, in %s", surface, terminal.Count(move.Cases, "case")))
	}
	for _, change := range c.ProviderChanges {
		from, to := listSome(change.From), listSome(change.To)
		if change.Model == "" {
			out.Row("Moved", fmt.Sprintf("checkpoint, from %s to %s; the spans do not say which model was requested", from, to))
		} else {
			out.Row("Provider", fmt.Sprintf("the provider changed %s from %s to %s", change.Model, from, to))
		}
	}
	for _, label := range c.Labels {
		writeLabel(out, label)
	}
}

func (r *Report) writeUnknownSurfaces(out *terminal.Table) {
	for i, unknown := range r.UnknownSurfaces {
		surfaces := []string{unknown.Surface}
		if i > 0 && r.UnknownSurfaces[i-1].Setting == unknown.Setting {
			continue
		}
		for _, next := range r.UnknownSurfaces[i+1:] {
			if next.Setting != unknown.Setting {
				break
			}
			surfaces = append(surfaces, next.Surface)
		}
		out.Row("Unknown", fmt.Sprintf("%s: %s", listSome(surfaces), unknown.Setting))
	}
}

func writeLabel(out *terminal.Table, label observe.Label) {
	if label.Kind == observe.IncompleteManifest {
		out.Row("Label", fmt.Sprintf(`%s: the harness hash held and a surface moved (%s); add the file that changed to "harness"`,
			label.Kind, listSome(label.Surfaces)))
		return
	}
	out.Row("Label", fmt.Sprintf("%s: the harness changed and no observed surface did, so this run may not have tested the change", label.Kind))
	if len(label.Agents) > 0 {
		out.Row("", "the paths belong to "+listSome(label.Agents)+"; add cases that reach it")
	}
	if len(label.Tools) > 0 {
		out.Row("", "tools whose own code never ran: "+listSome(label.Tools))
	}
	if len(label.Unknown) > 0 {
		out.Row("", "not visible, and may have moved: "+listSome(label.Unknown))
	}
}

func listSome(names []string) string { return SomeOf(names, func(name string) string { return name }) }
