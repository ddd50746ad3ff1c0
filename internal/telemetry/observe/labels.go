package observe

import (
	"maps"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// Run is one side of a post-run read.
type Run struct {
	// Harness has an empty hash for spans that no runner of ours produced.
	Harness benchmark.Harness
	// Cases holds each case's reads by id, merged over its repeats.
	Cases map[string]Observed
	Tools ToolUse
}

// Add merges in one case run.
func (r *Run) Add(caseID string, observed Observed, tools ToolUse) {
	if r.Cases == nil {
		r.Cases = map[string]Observed{}
	}
	sum := r.Cases[caseID]
	sum.Merge(observed)
	r.Cases[caseID] = sum
	r.Tools.Merge(tools)
}

// LabelKind says what a label warns of. No label fails a run.
type LabelKind string

// The kinds of label.
const (
	// IncompleteManifest means that a surface moved while the harness hash held,
	// so the change is in a file that the manifest does not cover.
	IncompleteManifest LabelKind = "incomplete_manifest"
	// ChangedNotExercised means that the harness hash moved while no surface
	// did, so the run may not have tested the change.
	ChangedNotExercised LabelKind = "changed_not_exercised"
)

// Label is a mismatch between what changed and what the run saw.
type Label struct {
	Kind LabelKind `json:"kind"`
	// Agents are those whose surfaces moved, or to whom the paths belong.
	Agents []string `json:"agents,omitempty"`
	// Surfaces moved, under IncompleteManifest.
	Surfaces []string `json:"surfaces,omitempty"`

	// The rest is for ChangedNotExercised.
	Paths    []string `json:"paths,omitempty"`
	Packages []string `json:"packages,omitempty"`
	// Tools were called, and the user's own function never ran.
	Tools []string `json:"tools,omitempty"`
	// Unknown surfaces could not be compared, and may have moved.
	Unknown []string `json:"unknown,omitempty"`
}

// Changes is what a run changed against its baseline.
type Changes struct {
	// HarnessKnown is false if either run has no harness hash. Then there are no
	// paths, packages or labels.
	HarnessKnown bool `json:"harnessKnown"`
	// Paths and Packages were added to the harness, changed or removed.
	Paths    []string `json:"paths"`
	Packages []string `json:"packages"`
	// LineEnds are those of Paths that differ only in CRLF against LF.
	LineEnds []string `json:"lineEnds,omitempty"`
	Comparison
	Labels []Label `json:"labels"`
}

// ChangesFrom pairs the change in the harness with the change in the surfaces.
func (r Run) ChangesFrom(baseline Run) Changes {
	changes := Changes{HarnessKnown: baseline.Harness.Hash != "" && r.Harness.Hash != "", Comparison: Compare(baseline.Cases, r.Cases)}
	if !changes.HarnessKnown {
		return changes
	}
	changes.Paths = differingKeys(baseline.Harness.PathDigests, r.Harness.PathDigests)
	for _, path := range changes.Paths {
		if r.Harness.DiffersInLineEnds(baseline.Harness, path) {
			changes.LineEnds = append(changes.LineEnds, path)
		}
	}
	changes.Packages = differingKeys(baseline.Harness.Packages, r.Harness.Packages)
	switch harnessHeld := baseline.Harness.Hash == r.Harness.Hash; {
	case harnessHeld && len(changes.Moved) > 0:
		label := Label{Kind: IncompleteManifest}
		for _, move := range changes.Moved {
			label.Surfaces = union(label.Surfaces, []string{move.Surface})
			label.Agents = union(label.Agents, []string{move.Agent})
		}
		changes.Labels = []Label{label}
	case !harnessHeld && changes.Held:
		label := Label{
			Kind:     ChangedNotExercised,
			Paths:    changes.Paths,
			Packages: changes.Packages,
			Agents:   union(ownersOf(changes.Paths, baseline.Harness), ownersOf(changes.Paths, r.Harness)),
		}
		for _, tool := range slices.Sorted(maps.Keys(r.Tools)) {
			if r.Tools[tool].Executed == 0 {
				label.Tools = append(label.Tools, tool)
			}
		}
		for _, unknown := range changes.Unknown {
			label.Unknown = append(label.Unknown, unknown.Surface)
		}
		changes.Labels = []Label{label}
	}
	return changes
}

func differingKeys(before, after map[string]string) []string {
	var keys []string
	for key, value := range after {
		if old, ok := before[key]; !ok || old != value {
			keys = append(keys, key)
		}
	}
	for key := range before {
		if _, ok := after[key]; !ok {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// ownersOf takes sorted paths, and returns sorted names.
func ownersOf(paths []string, harness benchmark.Harness) []string {
	var owners []string
	for _, agent := range slices.Sorted(maps.Keys(harness.Agents)) {
		if slices.ContainsFunc(harness.Agents[agent], func(path string) bool { return isSubset([]string{path}, paths) }) {
			owners = append(owners, agent)
		}
	}
	return owners
}
