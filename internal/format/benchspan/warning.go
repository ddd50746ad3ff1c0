package benchspan

// Warnings, on a case span, lists what its worker could not do.
const Warnings = Prefix + "warnings"

// NotResumed is the one warning that is the runner's own.
const NotResumed = "not_resumed"

// WarningTexts explains each of the words that Warnings can hold.
var WarningTexts = map[string]string{
	"other_tracer": "the agent uses a tracer that benchcol could not take over, which may send case text to its own backend",
	"spans_lost":   "a worker could not export all of its spans",
	NotResumed:     "the agent stopped for an approval and its entry did not resume it, so what followed the decision was not tested; use an adapter or the seam's decision()",
}
