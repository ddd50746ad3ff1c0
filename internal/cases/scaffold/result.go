package scaffold

import (
	"fmt"
	"io"
	"strings"

	"github.com/benchcol/benchcol/internal/base/terminal"
)

// Result says what was found and done, with paths from the root.
type Result struct {
	Written []string `json:"written"`
	Kept    []string `json:"kept"`
	// Next lists what is left for the user to do, in order.
	Next []string `json:"next"`

	// Language is go, javascript, typescript or python, and Framework is as in its adapter's name.
	Language  string `json:"language,omitzero"`
	Framework string `json:"framework,omitzero"`
	// Agent is FILE:NAME of the one that a drafted entry runs.
	Agent string `json:"agent,omitzero"`
	// Entry is the entry's file. EntryReady is false while it is missing or has yet to be filled in.
	Entry      string `json:"entry,omitzero"`
	EntryReady bool   `json:"entryReady"`
	Holds      Holds  `json:"tools"`
	// Seam is "model" if the tools are held at the model's API. CannotHold then says what escapes that.
	Seam       string   `json:"seam,omitzero"`
	CannotHold []string `json:"cannotHold,omitzero"`

	// found has the above in sentences.
	found []string
}

// Holds sorts the tools that were recorded or offered to the model by what a run would do with them.
type Holds struct {
	// Held are answered from the recordings, and NotHeld would run for real.
	Held    []string `json:"held"`
	NotHeld []string `json:"notHeld"`
	// Unsure are those of which the source shows neither.
	Unsure []string `json:"unsure"`
	// SubAgents run, with their own tools held.
	SubAgents []string `json:"subAgents"`
	// Live run for real because the manifest says so.
	Live []string `json:"live"`
}

// Print writes the result for a person.
func (r Result) Print(w io.Writer) error {
	var text strings.Builder
	line := func(format string, args ...any) {
		text.WriteString(terminal.Escape(fmt.Sprintf(format, args...)) + "\n")
	}
	for _, sentence := range r.found {
		line("%s", sentence)
	}
	for _, name := range r.Written {
		line("Wrote %s", name)
	}
	for _, name := range r.Kept {
		line("Kept %s as it was", name)
	}
	r.Holds.print(line)
	if len(r.CannotHold) > 0 {
		line("This way cannot hold:")
	}
	for _, limit := range r.CannotHold {
		line("  - %s", limit)
	}
	line("Next:")
	for i, step := range r.Next {
		line("  %d. %s", i+1, step)
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func (h Holds) print(line func(format string, args ...any)) {
	list := func(heading string, tools []string) {
		if len(tools) > 0 {
			line("%s: %s", heading, strings.Join(tools, ", "))
		}
	}
	if len(h.NotHeld)+len(h.Unsure)+len(h.Live) == 0 {
		list("All tools that the recordings show are held", h.Held)
	} else {
		list("Held, and answered from the recordings", h.Held)
	}
	list("Sub-agents, whose own code and model run while their tools are held", h.SubAgents)
	list("Live, so they run for real as the manifest says", h.Live)
	list("Not held yet, so they WOULD RUN FOR REAL in `benchcol run`", h.NotHeld)
	list("The source does not show whether these are held. If not, they WOULD RUN FOR REAL in `benchcol run`", h.Unsure)
}
