package suite

import "slices"

// Outcome is how one recording replayed.
type Outcome string

// The outcomes.
const (
	Clean    Outcome = "clean"
	Intended Outcome = "intended" // every change is on the suite's list
	Diverged Outcome = "diverged"
	Withheld Outcome = "withheld" // the recording has lost what a step needs
	Aborted  Outcome = "aborted"  // the agent failed, and had not diverged
)

// Outcomes lists them in the order of reports.
var Outcomes = []Outcome{Clean, Intended, Diverged, Withheld, Aborted}

// Fails reports whether the outcome counts against the gate.
func (o Outcome) Fails() bool { return o == Diverged || o == Aborted }

// Kind says how a replay left its recording.
type Kind string

// The kinds of finding.
const (
	ChangedRequest  Kind = "changed_request"  // the model was asked something else
	FlippedDecision Kind = "flipped_decision" // another tool, other arguments or another answer
	NewCall         Kind = "new_call"
	MissingCall     Kind = "missing_call"
)

// Finding is one difference between a replay and its recording.
type Finding struct {
	// Step indexes the recording's steps, from 0. For a new call it is the step
	// that was due.
	Step int    `json:"step"`
	Kind Kind   `json:"kind"`
	Path string `json:"path"`
	// Conditional marks a finding that follows another step's. From there on,
	// the code ran on answers that it might no longer get.
	Conditional bool `json:"conditional"`
	Intended    bool `json:"intended"`
}

// Loss is the place from which a recording proves nothing.
type Loss struct {
	Step   int    `json:"step"`
	Reason string `json:"reason"`
}

// Case is the replay of one recording.
type Case struct {
	Recording string  `json:"recording"`
	Outcome   Outcome `json:"outcome"`
	// FirstDivergence is the first finding that was not intended.
	FirstDivergence *Finding  `json:"firstDivergence,omitzero"`
	Findings        []Finding `json:"findings,omitempty"`
	Withheld        *Loss     `json:"withheld,omitzero"`
	// Failure says how the agent failed, and names the log that has its words.
	Failure string `json:"failure,omitzero"`
	// Diffs are case text. They are stored apart, and are here only if they were asked for.
	Diffs []Diff `json:"-"`
}

// Judge sets the outcome from the rest. A failure that follows a divergence or
// a loss is put down to that, since the tape had no right answer left to give.
func (c *Case) Judge(intended []string) {
	c.FirstDivergence = nil
	for i := range c.Findings {
		finding := &c.Findings[i]
		finding.Conditional = finding.Step != c.Findings[0].Step
		finding.Intended = slices.ContainsFunc(intended, func(pattern string) bool { return covers(pattern, finding.Path) })
		if !finding.Intended && c.FirstDivergence == nil {
			c.FirstDivergence = finding
		}
	}
	switch {
	case c.FirstDivergence != nil:
		c.Outcome = Diverged
	case c.Withheld != nil:
		c.Outcome, c.Failure = Withheld, ""
	case c.Failure != "":
		c.Outcome = Aborted
	case len(c.Findings) > 0:
		c.Outcome = Intended
	default:
		c.Outcome = Clean
	}
}
