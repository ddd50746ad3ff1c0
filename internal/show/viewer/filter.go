package viewer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// caseIndex is what a run's filter looks in.
type caseIndex struct {
	// words has each case's, by its id, as fold gives them.
	words map[string]string
	// tools were called, and labels are the recordings'.
	tools, labels map[string]bool
}

// fold makes capitals and white space count for nothing.
func fold(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }

// indexOf reads every recording of a run, when its filter is first used.
func (v *viewer) indexOf(ctx context.Context, run *gradedRun) (*caseIndex, error) {
	release, err := v.grading.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	if run.index != nil {
		return run.index, nil
	}
	called, err := v.toolsCalled(ctx, run.cases)
	if err != nil {
		return nil, err
	}
	index := &caseIndex{map[string]string{}, map[string]bool{}, map[string]bool{}}
	for _, line := range run.cases {
		maps.Copy(index.tools, called[line.ID])
		fields := slices.AppendSeq(line.shownWords(), maps.Keys(called[line.ID]))
		// A case whose recording is gone can still be found by the rest.
		if recording, err := v.recordings()(ctx, line.ID); err == nil {
			labels := spellLabels(recording.Labels)
			maps.Copy(index.labels, setOf(labels))
			fields = append(append(fields, labels...), userWords(recording))
		}
		for i, field := range fields {
			fields[i] = fold(field)
		}
		index.words[line.ID] = strings.Join(fields, "\n")
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	run.index = index
	return index, nil
}

// toolsCalled gives their names by case, in any repeat.
func (v *viewer) toolsCalled(ctx context.Context, lines []caseLine) (map[string]map[string]bool, error) {
	called, runOf, runs := map[string]map[string]bool{}, map[string]string{}, map[string]bool{}
	for _, line := range lines {
		called[line.ID], runOf[line.ID], runs[line.RunID] = map[string]bool{}, line.RunID, true
	}
	for runID := range runs {
		err := v.db.EachCaseRun(ctx, runID, func(id benchspan.CaseRun, facts []benchspan.Facts) error {
			for _, fact := range facts {
				for _, tool := range []string{fact.Str(benchspan.Tool), fact.Str(benchspan.ToolName)} {
					if tool != "" && runOf[id.CaseID] == runID {
						called[id.CaseID][tool] = true
					}
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return called, nil
}

// shownWords are those that the run's page says of a case, in its row, its cause or a note.
func (c caseLine) shownWords() []string {
	counts := c.Counts()
	words := []string{c.ID, c.Stratum, string(c.Role), string(c.Label), string(c.Shown.Verdict), c.Shown.Tier, c.Shown.Check, c.Shown.Gist()}
	if counts.Unknown > 0 {
		words = append(words, "not proved")
	}
	if counts.Passed > 0 {
		words = append(words, string(grade.Passed))
	}
	if c.Finding != nil {
		words = append(words, c.Finding.Standing.String())
	}
	if c.Accepted {
		words = append(words, "graded on an accepted change")
	}
	for _, repeat := range c.Runs {
		for _, unmet := range repeat.Unmet {
			if words = append(words, unmet.Cause(), grade.Result{Detail: unmet.Detail}.Gist()); unmet.Standing() == "drift" {
				words = append(words, "drift")
			}
		}
	}
	return append(words, fmt.Sprintf("%d of %d", counts.Passed, counts.CaseRuns))
}

func spellLabels(labels benchmark.Labels) []string {
	spelled := []string{"workflow=" + labels.Workflow, "version=" + labels.Version, "environment=" + labels.Environment}
	return slices.DeleteFunc(spelled, func(label string) bool { return strings.HasSuffix(label, "=") })
}

// userWords stops at the message that takes it past valueLimit, going back from the last.
func userWords(recording *benchmark.Sealed) string {
	messages, _ := recording.DecodeMessages() // the case's own page reports it
	var said strings.Builder
	for _, each := range slices.Backward(messages) {
		if each.Role == benchmark.RoleUser && said.Len() < valueLimit {
			text := each.Content.Text()
			said.WriteString(text[:min(len(text), valueLimit)] + "\n")
		}
	}
	return said.String()
}

// search finds the query as it is written, or failing that each of its words.
func (index *caseIndex) search(lines []caseLine, query string, accepted map[string]bool) (found []caseLine) {
	query = fold(strings.Trim(query, `"“”…`))
	for _, parts := range [][]string{{query}, strings.Fields(query)} {
		for _, line := range lines {
			lacks := func(part string) bool {
				return !strings.Contains(index.words[line.ID], part) && (!accepted[line.ID] || part != "accepted")
			}
			if !slices.ContainsFunc(parts, lacks) {
				found = append(found, line)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// hint is some words of one kind that the filter would find.
type hint struct {
	Kind  string
	Words shortList
}

func (index *caseIndex) hints(lines []caseLine) (hints []hint) {
	results, strata := map[string]bool{}, map[string]bool{}
	for _, line := range lines {
		results[verdictWords(line.Shown.Verdict)], strata[line.Stratum] = true, true
	}
	delete(strata, "")
	add := func(kind string, words map[string]bool) {
		if len(words) > 0 {
			hints = append(hints, hint{kind, some(slices.Sorted(maps.Keys(words)))})
		}
	}
	add("Results", results)
	add("Strata", strata)
	add("Labels", index.labels)
	add("Tools", index.tools)
	return hints
}

func verdictWords(verdict grade.Verdict) string {
	if verdict == grade.Unknown {
		return "not proved"
	}
	return string(verdict)
}
