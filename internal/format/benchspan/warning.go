package benchspan

// Warnings, on a case span, lists what its worker could not do about telemetry.
const Warnings = Prefix + "warnings"

// WarningTexts explains each of the words that Warnings can hold.
var WarningTexts = map[string]string{
	"other_tracer": "the agent uses a tracer that benchcol could not take over, which may send case text to its own backend",
	"spans_lost":   "a worker could not export all of its spans",
}
