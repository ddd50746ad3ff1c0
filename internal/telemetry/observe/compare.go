package observe

import (
	"cmp"
	"maps"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// Comparison is how the surfaces of a run stand to those of its baseline.
type Comparison struct {
	// PairedCases is the number of cases that both runs have.
	PairedCases int `json:"pairedCases"`
	// Moved lists the surfaces that were replaced beyond doubt.
	Moved []Move `json:"moved"`
	// Held is set when the prompt was seen on both sides, and nothing that was
	// seen differs. It and Moved leave a gap between them, because a model
	// that takes another path shows other surfaces of the same agent.
	Held            bool             `json:"held"`
	ProviderChanges []ProviderChange `json:"providerChanges"`
	Unknown         []Unknown        `json:"unknown"`
}

// Move is one surface of one agent, and the number of cases that show it moved.
type Move struct {
	Surface string `json:"surface"`
	Agent   string `json:"agent"`
	Cases   int    `json:"cases"`
}

// ProviderChange is a requested model that now resolves to another checkpoint.
// Model is empty where the spans do not say what was requested, and the change
// may be the agent's own.
type ProviderChange struct {
	Model string   `json:"model"`
	From  []string `json:"from"`
	To    []string `json:"to"`
}

// Compare pairs two runs by case id, so that a case's own values in a prompt
// meet only themselves, and a subset compares with the whole.
func Compare(baseline, current map[string]Observed) Comparison {
	before, after := summarise(baseline), summarise(current)
	moved := map[Move]int{}
	pairs, differs, sawPrompt := 0, false, false
	for id, now := range current {
		then, paired := baseline[id]
		if !paired {
			continue
		}
		pairs++
		for key, surface := range surfaceOfHash {
			old, fresh := *then.hashes(key), *now.hashes(key)
			sawPrompt = sawPrompt || (key == benchspan.PromptHash && len(old) > 0 && len(fresh) > 0)
			differs = differs || (len(old) == 0 && len(fresh) > 0 && then.ModelCalls > 0)
			for agent, activity := range now.Agents {
				earlier := then.Agents[agent]
				old, fresh := *earlier.hashes(key), *activity.hashes(key)
				gone, added := after.lacks(agent, old), before.lacks(agent, fresh)
				if gone && added {
					moved[Move{Surface: surface, Agent: agent}]++
				}
				differs = differs || gone || added || (len(old) > 0 && !isSubset(fresh, old))
			}
		}
	}
	comparison := Comparison{
		PairedCases:     pairs,
		ProviderChanges: providerChanges(before.Activity, after.Activity),
		Unknown:         unknownIn(before.Activity, after.Activity),
	}
	for move, cases := range moved {
		move.Cases = cases
		comparison.Moved = append(comparison.Moved, move)
	}
	slices.SortFunc(comparison.Moved, func(a, b Move) int { return cmp.Or(cmp.Compare(a.Surface, b.Surface), cmp.Compare(a.Agent, b.Agent)) })
	unattributed := slices.ContainsFunc(comparison.ProviderChanges, func(change ProviderChange) bool { return change.Model == "" })
	comparison.Held = sawPrompt && !differs && !unattributed && !slices.Contains(after.CutShort, benchspan.SurfacePrompt)
	return comparison
}

// summary is a whole run: its activity, and every hash that each agent showed.
type summary struct {
	Activity
	shown map[[2]string]bool
}

func summarise(cases map[string]Observed) summary {
	s := summary{shown: map[[2]string]bool{}}
	var all Activity
	for _, observed := range cases {
		all.append(observed.Activity)
		for agent, activity := range observed.Agents {
			for key := range surfaceOfHash {
				for _, hash := range *activity.hashes(key) {
					s.shown[[2]string{agent, hash}] = true
				}
			}
		}
	}
	s.merge(all)
	return s
}

// lacks reports whether the agent never showed one of the hashes, in any case.
func (s summary) lacks(agent string, hashes []string) bool {
	return slices.ContainsFunc(hashes, func(hash string) bool { return !s.shown[[2]string{agent, hash}] })
}

func isSubset(items, sorted []string) bool {
	return !slices.ContainsFunc(items, func(item string) bool {
		_, found := slices.BinarySearch(sorted, item)
		return !found
	})
}

func providerChanges(before, after Activity) []ProviderChange {
	var changes []ProviderChange
	add := func(model string, from, to []string) {
		if len(from) > 0 && !isSubset(to, from) {
			changes = append(changes, ProviderChange{Model: model, From: from, To: to})
		}
	}
	for _, model := range slices.Sorted(maps.Keys(after.Models)) {
		add(model, before.Models[model], after.Models[model])
	}
	if len(before.Models) == 0 || len(after.Models) == 0 {
		add("", before.Checkpoints, after.Checkpoints)
	}
	return changes
}

func unknownIn(before, after Activity) []Unknown {
	unknown := after.Unknown()
	for _, earlier := range before.Unknown() {
		if !slices.ContainsFunc(unknown, func(u Unknown) bool { return u.Surface == earlier.Surface }) {
			unknown = append(unknown, Unknown{earlier.Surface, ReasonBaseline, "run the baseline again, now that the spans show it"})
		}
	}
	return unknown
}
