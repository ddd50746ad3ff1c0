package suite

import (
	"crypto/rand"
	"fmt"
	"io"
	"time"
)

// Caveat is what a pass leaves open.
const Caveat = "An offline pass does not prove what the model would say: a changed request still gets the recorded response."

// ResultKind tells the stored results apart.
type ResultKind string

// The kinds of result.
const (
	KindGate       ResultKind = "gate"
	KindComparison ResultKind = "comparison"
	KindFork       ResultKind = "fork"
)

// Header starts every result.
type Header struct {
	FormatVersion int        `json:"resultVersion"`
	ID            string     `json:"id"`
	Kind          ResultKind `json:"kind"`
	// Suite is set for a gate or a comparison, and Recording for a fork.
	Suite     string `json:"suite,omitzero"`
	Recording string `json:"recording,omitzero"`
	// Revision is the suite's, when it ran.
	Revision int `json:"revision,omitzero"`
	// Overrides are the flags that changed the suite's recipe for this result, and
	// WorkerFlags those that set its policy and time-outs.
	Overrides   []string  `json:"overrides,omitempty"`
	WorkerFlags []string  `json:"workerFlags,omitempty"`
	StartedAt   time.Time `json:"startedAt"`
	// Summary is the result in one line.
	Summary string `json:"summary"`
	Passed  bool   `json:"passed"`
}

// Result is a *Gate, a *Comparison or a *Fork.
type Result interface {
	Head() *Header
	// Sides has the cases of a gate, of each side of a comparison, or of each branch of a fork.
	Sides() [][]*Case
	WriteText(io.Writer) error
}

// NewResult returns an empty result of a kind, to decode into.
func NewResult(kind ResultKind) Result {
	switch kind {
	case KindComparison:
		return &Comparison{}
	case KindFork:
		return &Fork{}
	}
	return &Gate{}
}

// NewHeader starts a result now, with an id that sorts by time.
func NewHeader(kind ResultKind) Header {
	var random [4]byte
	_, _ = rand.Read(random[:]) // never fails
	now := time.Now().UTC()
	return Header{FormatVersion: FormatVersion, Kind: kind, StartedAt: now, ID: fmt.Sprintf("%s_%s_%x", kind, now.Format("20060102T150405"), random)}
}

// Head returns the header of whatever embeds it.
func (h *Header) Head() *Header { return h }

// Listing is a suite with the header of its last gate, if it has run as it is now.
type Listing struct {
	Definition
	// Revision counts from 1, and goes up when the corpus or the recipe is replaced.
	Revision int     `json:"revision"`
	LastGate *Header `json:"lastGate,omitzero"`
}
