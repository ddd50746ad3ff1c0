package benchmark

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// KnownTools are the names of the agent's tools. One is true if the manifest
// declares it, so that every call to it passes the seam.
type KnownTools map[string]bool

// Add keeps what is known of a tool already.
func (k KnownTools) Add(name string) {
	if name != "" && !k[name] {
		k[name] = false
	}
}

// AddRecording takes the tools that were called, earlier in the conversation too,
// and those that the model was offered.
func (k KnownTools) AddRecording(recording *Recording) {
	for _, step := range recording.AllSteps() {
		k.Add(step.Tool)
		for _, offered := range step.Tools {
			k.Add(offered.Name)
		}
	}
	messages, _ := recording.DecodeMessages() // the run says so if they are damaged
	for _, message := range messages {
		for _, part := range message.Content {
			k.Add(part.ToolName)
		}
	}
}

// Lacks reports a toolNotUsed that could never fail. Like that rule, it forgives letter case.
func (k KnownTools) Lacks(check UserCheck) bool {
	for name := range k {
		if strings.EqualFold(name, check.ToolNotUsed) {
			return false
		}
	}
	return check.ToolNotUsed != ""
}

// NoSuchTool words a lack, and says whether the name is a slip or two from a real one.
func (k KnownTools) NoSuchTool(name string) (text string, isSlip bool) {
	plain := strings.NewReplacer("_", "", "-", "", ".", "", " ", "")
	letters := func(name string) []rune { return []rune(plain.Replace(strings.ToLower(name))) }
	nearest, least := "", 0
	for _, known := range slices.Sorted(maps.Keys(k)) {
		if edits := editDistance(letters(name), letters(known)); nearest == "" || edits < least {
			nearest, least = known, edits
		}
	}
	text = fmt.Sprintf("no tool is named %q", name)
	if nearest != "" {
		text += fmt.Sprintf(", and the nearest is %q", nearest)
	}
	return text + "; if the name is right, list it among the manifest's tools", nearest != "" && least <= min(2, len(letters(name))/5)
}

func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for _, letter := range a {
		diagonal := row[0]
		row[0]++
		for j := range b {
			if letter != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
