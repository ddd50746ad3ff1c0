package world

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

// Tier says how a call was answered.
type Tier string

// The tiers, in the order in which they are tried.
const (
	Refused     Tier = "refused"
	Live        Tier = "live"
	Ledger      Tier = "ledger"
	Captured    Tier = "captured"
	Approximate Tier = "approximate"
	Authored    Tier = "authored"
	Accepted    Tier = "accepted"
	Remote      Tier = "remote"
	Miss        Tier = "miss"
)

// Refusal compares a refused call with the recording.
type Refusal string

// The classes of refusal.
const (
	RefusalMatched   Refusal = "matched"   // production made this call
	RefusalDifferent Refusal = "different" // it called the tool with other arguments
	RefusalNew       Refusal = "new"       // it did not call the tool, or not this often
)

// MissReason says why the recording had no answer.
type MissReason string

// The reasons for a miss.
const (
	MissToolNotRecorded MissReason = "tool_not_recorded"
	MissOtherEntity     MissReason = "other_entity"
	MissOtherArguments  MissReason = "other_arguments"
	MissUsedUp          MissReason = "used_up"
	MissWriteNotMade    MissReason = "write_not_made"
	MissValueLost       MissReason = "value_lost"
	MissHandOff         MissReason = "handoff"
)

var missSentences = map[MissReason]string{
	MissToolNotRecorded: "the recording has no call to this tool",
	MissOtherEntity:     "the recording has no call to this tool for this entity",
	MissOtherArguments:  "the recording has no call to this tool with these arguments",
	MissUsedUp:          "every recorded answer to this call has been used",
	MissWriteNotMade:    "the recorded answer follows a write that this run has not made",
	MissValueLost:       "the recorded call was redacted or cut short",
	MissHandOff:         `it is a hand-off, which has to run: give it "kind": "handoff" in the manifest`,
}

// Kinds of Error.
const (
	ErrorTool    = "tool"
	ErrorRefused = "refused"
	ErrorMiss    = "miss"
)

// Error is a call's failure as the agent sees it.
type Error struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// Call is a tool call, as a seam posts it.
type Call struct {
	Tool string         `json:"tool"`
	Args jsontext.Value `json:"args"`
	// Asks says whether the tool's own code stops to ask a person, if the seam can tell.
	Asks *bool `json:"asks"`
	// HoldsAll says that every tool in the process is held, so a sub-agent may run.
	HoldsAll bool `json:"holdsAll"`
	// IsUnseen says that the agent gets no call that is held, and so cannot pause before one.
	IsUnseen bool `json:"-"`
}

// Answer is the world's reply to one call, and the evidence that it leaves.
type Answer struct {
	Index int // the call's position in the case run, from 0
	Tool  string
	Tier  Tier
	// A live call has neither a Result nor an Error.
	Result jsontext.Value
	Error  *Error
	// Command is what the recorded tool did to its graph.
	Command jsontext.Value
	// Delegates marks a live call that runs a sub-agent, and HandOffTo one that is a hand-off.
	Delegates bool
	HandOffTo string

	// Asked are the pauses inside the tool that were replayed with the call. Withheld says that they kept it from running.
	Asked    []Ask
	Withheld bool
	// Unapproved is the recorded pause step that should have held the call back, or -1.
	Unapproved int

	Refusal    Refusal
	MissReason MissReason
	// RecordedIndex is the step that answered or matched, or -1.
	RecordedIndex int
	// Twin is the step that this call is, also if that has no answer to give, or -1.
	Twin int
	// Unscored marks a retrieval tool that has no pinned snapshot.
	Unscored bool
	// Surrogates came with a remote answer, and join the case's redaction record.
	Surrogates []string

	RefusalDigest string
	WriteDigest   string
	// WordingDigest covers what the two above leave out and must not change.
	WordingDigest string
	ReadDigests   []string
	// Unnamed are those of ReadDigests whose id no message or result has shown.
	Unnamed []string
}

func refusalError(tool string, class Refusal) *Error {
	return &Error{Kind: ErrorRefused, Message: fmt.Sprintf("benchcol refused %s (%s): the manifest marks it never_fakeable", tool, class)}
}

func missError(tool string, reason MissReason) *Error {
	return &Error{Kind: ErrorMiss, Message: fmt.Sprintf("benchcol has no answer for %s (%s): %s", tool, reason, missSentences[reason])}
}

// EntityState is an entity with its fields, which are values of jsonvalue.Parse.
type EntityState struct {
	Entity
	Fields map[string]any
}

// Touched is an entity that some call named.
type Touched struct {
	Type    string `json:"type"`
	ID      string `json:"id"`
	Written bool   `json:"written"`
}
