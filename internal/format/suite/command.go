package suite

import (
	"slices"
	"strconv"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// RecipeFlags spells changes to a suite's recipe as `suite run` takes them.
func RecipeFlags(entry string, intended []string, maxDivergence *float64) (flags []string) {
	if entry != "" {
		flags = append(flags, "--entry", entry)
	}
	for _, path := range intended {
		flags = append(flags, "--intended", path)
	}
	if maxDivergence != nil {
		flags = append(flags, "--max-divergence", strconv.FormatFloat(*maxDivergence, 'g', -1, 64))
	}
	return flags
}

// RunArgs is the command that runs the gate again, or nil if its suite has been replaced.
func (g *Gate) RunArgs(saved Listing) []string {
	if g.Revision != saved.Revision {
		return nil
	}
	entry, limit := g.Entry, &g.MaxDivergence
	if entry == saved.Entry {
		entry = ""
	}
	if g.MaxDivergence == saved.MaxDivergence {
		limit = nil
	}
	added := slices.DeleteFunc(slices.Clone(g.Intended), func(path string) bool { return slices.Contains(saved.Intended, path) })
	return slices.Concat([]string{"suite", "run", g.Suite}, RecipeFlags(entry, added, limit), g.WorkerFlags)
}

// RunArgs is the command that makes the fork again.
func (f *Fork) RunArgs() []string {
	var models, entries []string
	for _, branch := range f.Branches {
		models, entries = append(models, branch.Model), append(entries, branch.Entry)
	}
	return slices.Concat([]string{"fork", f.Recording, "--at", strconv.Itoa(f.At)}, eachOnce("--model", models), eachOnce("--entry", entries), f.WorkerFlags)
}

// eachOnce repeats a flag for each distinct value, unless that is only the default.
func eachOnce(flag string, values []string) (flags []string) {
	for i, value := range values {
		if slices.Index(values, value) == i {
			flags = append(flags, flag, value)
		}
	}
	if slices.Equal(flags, []string{flag, ""}) {
		return nil
	}
	return flags
}

// Lead is a divergence that a fork can confirm.
type Lead struct {
	*Case
	entry       string
	workerFlags []string
}

// LeadOf finds a gate's first divergence, or a comparison's first that is a regression. It may be nil.
func LeadOf(result Result) *Lead {
	switch result := result.(type) {
	case *Gate:
		if c := result.FirstDiverged(); c != nil {
			return &Lead{c, result.Entry, result.WorkerFlags}
		}
	case *Comparison:
		if i := slices.IndexFunc(result.Cases, func(p Pair) bool { return p.Change == Regressed && p.B.Outcome == Diverged }); i >= 0 {
			return &Lead{&result.Cases[i].B, result.B.Entry, result.WorkerFlags}
		}
	}
	return nil
}

// ForkArgs is the command that forks the lead's recording, or its successor, under the
// code that diverged. A call past the recording's end is forked at the last step that can be.
func (l *Lead) ForkArgs(recording *benchmark.Sealed) []string {
	at := min(l.FirstDivergence.Step, LastForkStep(recording.Recording))
	return slices.Concat([]string{"fork", recording.ID, "--at", strconv.Itoa(at)}, RecipeFlags(l.entry, nil, nil), l.workerFlags)
}
