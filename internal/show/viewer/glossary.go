package viewer

import (
	"fmt"
)

// glossary explains the product's words to a reader who is new to them.
var glossary = map[string]map[string]string{
	"check": {
		"no_error":  "wants the agent to finish its turn without an error of its own.",
		"refusals":  "wants a tool that is never faked to be called only as it was in the recording.",
		"route":     "wants the turn to end with the agent that ended it in the recording.",
		"approvals": "wants the agent to ask a person where production did, and nowhere else.",
		"writes":    "wants the same changes as in the recording: the same tools, with the same arguments.",
		"reads":     "wants the agent to look up only entities that something named, or with strict reads the recorded ones.",
		"end_state": "wants each entity to end up as it did in the recording.",
		"answer":    "wants an answer that agrees with the recorded one in its subject, figures and fields.",
		"evidence":  "wants all of a case run's spans, since it is graded on those alone.",
		"provider":  "sets aside a turn in which the model's provider failed.",
	},
	"tier": {
		"captured":    "The recording's answer to the same call.",
		"ledger":      "A recorded answer, with this run's own writes laid over it.",
		"refused":     "A tool that is never faked. The agent got an error.",
		"live":        "Your own function ran.",
		"authored":    "An answer that was written by hand.",
		"approximate": "The recording's answer to nearly the same call.",
		"accepted":    "A made-up answer to a write of an accepted change.",
		"remote":      "An answer from another recording, or from a model.",
		"miss":        "The recording had no answer. The agent got an error.",
	},
	"why": {
		"matched":           "production made the same call",
		"different":         "production called it with other arguments",
		"new":               "production did not make this call",
		"tool_not_recorded": "the recording never calls this tool",
		"other_entity":      "the recording calls it for another entity",
		"other_arguments":   "the recording calls it with other arguments",
		"used_up":           "its recorded answers were used up",
		"write_not_made":    "its recorded answer follows a write that was not made",
		"value_lost":        "the recorded call was redacted or cut short",
	},
	"standing": {
		"blocking":              "This case is blocking, so it fails the gate.",
		"could not be graded":   "This case is blocking and was not proved either way, so the gate cannot pass.",
		"tracking":              "This case is only tracked, so it does not fail the gate.",
		"passed another repeat": "It also passed, so this failure may be chance and does not fail the gate.",
		"mixed on the baseline": "What it broke also came and went on the baseline, so this does not fail the gate.",
		"not run":               "The job stopped first, since every case run had failed for one cause.",
	},
	"status": {
		"unfinished":  "It is still running, or it was killed.",
		"interrupted": "It was interrupted.",
		"aborted":     "It was stopped by an error.",
		"external":    "It is known only by its spans, so nothing says which cases it owed.",
	},
	"mark": {
		"surrogate": "Invented, in place of a personal value",
		"redaction": "Removed before it was stored",
	},
	"outcome": {
		"clean":    "The code did all that the recording did.",
		"intended": "Every change is one that the suite expects.",
		"diverged": "The code left the recording.",
		"withheld": "A value that a step needs was erased or redacted.",
		"aborted":  "The agent failed before it diverged.",
	},
}

// explain gives "" for a word that is not the product's, such as a user's check.
func explain(kind string, word any) string { return glossary[kind][fmt.Sprint(word)] }

// tone is the class that colours a word. Colour never stands alone.
func tone(word any) string {
	switch fmt.Sprint(word) {
	case "passed", "better", "clean", "fixed", "captured", "held":
		return "good"
	case "failed", "worse", "diverged", "aborted", "regressed", "miss":
		return "bad"
	case "unknown", "withheld", "changed", "approximate", "remote":
		return "warn"
	case "ledger", "live", "authored", "accepted", "intended":
		return "info"
	}
	return "plain"
}
