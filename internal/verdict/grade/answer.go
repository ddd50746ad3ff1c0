package grade

import (
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

func expectAnswer(e *evidence) []Outcome {
	if !e.checks.Answer {
		return nil
	}
	var found finding
	if !e.root.Bool(benchspan.Answered) {
		found = fail("the turn ended without an answer")
	}
	return []Outcome{found.as(Answer, "answer", "answer")}
}
