package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// notes gathers sentences. Every name in them goes through quote.
type notes struct {
	quote func(string) string
	lines []string
}

func (n *notes) add(format string, args ...any) {
	n.lines = append(n.lines, fmt.Sprintf(format, args...))
}

// addAbout adds a sentence whose one %s is a list, unless that is empty.
func (n *notes) addAbout(names []string, format string) {
	if len(names) > 0 {
		n.add(format, SomeOf(names, n.quote))
	}
}

// Notes are the reads around the run. Those that may be many come last.
func Notes(r *gate.Result, quote func(string) string) []string {
	n := &notes{quote: quote}
	noteIsolation(r, n)
	if r.Main == nil {
		return n.lines
	}
	run, ruling := r.Main.Run, r.Ruling()
	if ruling.Cause != "" {
		n.add("The first case runs all failed for %s, too many for chance, so the job stopped there.", quote(ruling.Cause))
	}
	if r.Spending.Capped {
		n.add("The job needed more than the %d case runs that it may spend. See %s.", r.Spending.Most, quote("--max-case-runs"))
	}
	n.addAbout(run.BypassedTools, "Bypassed the seam, and may have run for real: %s.")
	var observed observe.Observed
	for _, c := range run.Cases {
		observed.Merge(c.Observed)
	}
	n.addAbout(observed.RealRetrievers, "Retrievers that are not wrapped, and ran for real: %s.")
	n.addAbout(observed.UnseenTools, "The model asked for %s, and no call reached the seam. A tool that is not wrapped runs for real.")
	if r.Baseline != nil && !r.Cached {
		noteChanges(n, run.Changes(r.Baseline.Summary()))
		if grade.Compare(run, r.Baseline.Summary()).ChecksChanged {
			n.add("The baseline was graded by other checks, which may move the deltas.")
		}
	}
	usual := "on the baseline"
	if r.Baseline == nil {
		usual = "half of the time"
	}
	n.addAbout(ruling.Worse, "Together these fail more often than "+usual+", by more than chance explains: %s.")
	n.addAbout(ruling.Mixed, "Passed and failed on the baseline, so one failure proves little: %s.")
	n.addAbout(ruling.Cleared, "Failed, and passed another repeat: %s.")
	if !r.Cached {
		for _, cost := range r.Main.Gate.Costs {
			n.add("%s", describeCost(cost, quote))
		}
	}
	n.addAbout(run.UnscoredRetrievalTools, "Retrieval with no pinned snapshot, answered from the recording and unscored: %s.")
	n.addAbout(run.Retired, "Left out, since their recordings were erased: %s.")
	n.addAbout(slices.Sorted(maps.Keys(run.EndStateErrors)), "Some case runs were graded on the ledger alone: %s.")
	n.addAbout(run.WorkerWarnings, "The workers warned: %s.")
	noteDrift(n, run)
	noteCaseText(r, n)
	return n.lines
}

func noteIsolation(r *gate.Result, n *notes) {
	for _, channel := range r.Channels {
		where := ""
		if len(channel.Fields) > 0 {
			where = " (field " + SomeOf(channel.Fields, n.quote) + ")"
		}
		n.add("Isolation channel: %s returned an id%s that %s created in an earlier case run. Declare its store under %s, with a reset.",
			n.quote(channel.Tool), where, SomeOf(channel.Writers, n.quote), n.quote("stores"))
	}
	n.addAbout(r.Closed, "Checked again, and now clean: %s.")
	if r.Probe != nil && r.Probe.Incomplete {
		n.add("The isolation probe's turn failed, so the next job probes again.")
	}
}

func noteChanges(n *notes, changes observe.Changes) {
	n.addAbout(changes.LineEnds, "Only the line ends (CRLF against LF) differ from the baseline's in %s, which moves the harness hash. "+benchmark.LineEndsAdvice+".")
	for _, label := range changes.Labels {
		if label.Kind == observe.IncompleteManifest {
			n.addAbout(label.Surfaces, "Incomplete manifest: a surface moved (%s) while the harness hash held. Add the file that changed to the harness.")
			continue
		}
		n.addAbout(slices.Concat(label.Paths, label.Packages), "Changed and not exercised: %s changed, and nothing that the run observed did.")
		n.addAbout(label.Agents, "Those paths belong to %s: add cases cut at that agent's root.")
	}
	for _, change := range changes.ProviderChanges {
		n.add("The model's checkpoint moved from %s to %s.", SomeOf(change.From, n.quote), SomeOf(change.To, n.quote))
	}
}

func noteCaseText(r *gate.Result, n *notes) {
	paths := map[string][]string{}
	for _, stage := range r.Stages() {
		for _, c := range stage.Run.Cases {
			if len(c.TextInHarness) > 0 {
				paths[c.ID] = c.TextInHarness
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(paths)) {
		n.add("Case text in the harness: %s holds text of %s, which left the delta.", SomeOf(paths[id], n.quote), n.quote(id))
	}
}

// DescribeBaseline says which baseline the job had, and whether it became the next.
func DescribeBaseline(r *gate.Result, quote func(string) string) string {
	text := "This version had no baseline, so there is no delta."
	if r.Baseline != nil {
		text = fmt.Sprintf("The baseline was %s.", quote(r.Baseline.RunID()))
		if jobs := r.Baseline.History.Jobs(); jobs > 1 {
			text += fmt.Sprintf(" It counts the results of %d jobs.", jobs)
		}
	} else if r.Main == nil { // the job may have ended before it looked for one
		text = "No run was graded."
	}
	switch {
	case r.Admission.Admitted:
		return text + " This run was admitted as the baseline."
	case r.Admission.Reason != "":
		return fmt.Sprintf("%s This run is not the baseline: %s.", text, r.Admission.Reason)
	}
	return text
}

// SomeOf lists the first few names, each as quote shows it.
func SomeOf(names []string, quote func(string) string) string {
	const shown = 10
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, quote(name))
	}
	if len(names) > shown {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-shown))
	}
	return strings.Join(quoted, ", ")
}
