// Package benchspan is the otis.bench.* vocabulary that the runner, the
// collector components and the store share.
package benchspan

// Prefix starts every attribute of this package.
const Prefix = "otis.bench."

// The stamp, on every span and log record of a case run.
const (
	RunID           = Prefix + "run_id"
	CaseID          = Prefix + "case_id"
	Repeat          = Prefix + "repeat"
	LockfileVersion = Prefix + "lockfile_version"
	Redaction       = Prefix + "redaction"
)

// Kind marks a span as the runner's own, and says which of its spans it is.
const (
	Kind         = Prefix + "kind"
	KindCase     = "case"
	KindCall     = "call"
	KindPause    = "pause"
	KindReset    = "reset"
	KindEndState = "end_state"
)

// On a case span.
const (
	Checks    = Prefix + "checks"     // JSON: what the recording expects, as digests
	SpanCount = Prefix + "span_count" // the runner's spans in this case run, this one included
	Answered  = Prefix + "answered"
	Failure   = Prefix + "failure" // why the turn did not finish, as a fixed word
	Cause     = Prefix + "cause"   // the same in the runner's own sentence
)

// CauseLog parts a Cause from the path of the log that ends it.
const CauseLog = "; the worker's output is in "

// On the case span of a turn that answered, each a benchmark.Said as JSON.
const (
	AnswerDigests         = Prefix + "answer_digests"
	RecordedAnswerDigests = Prefix + "recorded_answer_digests"
)

// Values of Failure, beside those that say how a worker broke down.
const (
	FailureAgent    = "agent_error"
	FailureEndState = "end_state_failed" // on an end-state span
)

// On a call span.
const (
	Tool          = Prefix + "tool"
	CallIndex     = Prefix + "call_index"
	Tier          = Prefix + "tier"
	Refusal       = Prefix + "refusal"
	RefusalDigest = Prefix + "refusal_digest"
	RecordedIndex = Prefix + "recorded_index"
	MissReason    = Prefix + "miss_reason"
	Unscored      = Prefix + "unscored"
	OtherNames    = Prefix + "other_names" // those that a renamed tool has or had
	Invented      = Prefix + "invented"    // the tool's name may be case text
	WriteDigest   = Prefix + "write_digest"
	WordingDigest = Prefix + "wording_digest"
	ReadDigests   = Prefix + "read_digests"
	Twin          = Prefix + "twin"            // the recorded step that the call is, answered or not
	Unnamed       = Prefix + "unnamed_digests" // the entities read that nothing had named
	Delegates     = Prefix + "delegates"       // a live call that only ran a sub-agent, whose own tools are held
	Unapproved    = Prefix + "unapproved"      // the recorded pause that the call did not wait for, or that denied it
)

// On a pause span, which may also have Tool, Twin and Args.
const (
	PauseDigest = Prefix + "pause_digest"
	// Toolless lists what the model may ask for as a tool with no function behind it.
	Toolless = Prefix + "toolless"
	// Unchecked marks a pause that proves nothing: one inside a tool whose seam could not say
	// whether it is still there, or one for a tool that the person may have approved for good.
	Unchecked = Prefix + "unchecked"
)

// On an end-state span: digests of the ledger's fields and of the agent's read.
const (
	LedgerDigests   = Prefix + "ledger_digests"
	EndStateDigests = Prefix + "end_state_digests"
)

// Case text on the runner's spans. It is redacted like any other content and
// is never copied into Facts.
const (
	Args     = Prefix + "args"
	Result   = Prefix + "result"
	Output   = Prefix + "output"
	Error    = Prefix + "error"
	Ledger   = Prefix + "ledger"
	EndState = Prefix + "end_state"
)

// IsContent reports whether key is one of the attributes that hold case text.
func IsContent(key string) bool {
	switch key {
	case Args, Result, Output, Error, Ledger, EndState, Reason:
		return true
	}
	return false
}
