package answer

import (
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// CompareAfterChange is for a turn that is meant to go otherwise than its recording,
// whose answer then only shows what is wrong with any answer.
func CompareAfterChange(recorded, given *benchmark.Said) []Finding {
	findings := Compare(nil, given, "")
	if recorded == nil {
		return findings
	}
	findings[0].Vague = recorded.Recites
	c := comparison{expected: recorded, given: given, origin: "recorded"}
	topic, figures := c.topic(), Finding{ID: "answer:figures"}
	topic.Vague = topic.Vague || (given.Manner != "" && given.Manner != benchmark.MannerEcho)
	for _, figure := range given.Figures {
		if figure.Source == benchmark.SourceNone && c.isUnsourced(figure) {
			figures.Fault = unsourced(figure)
		}
	}
	return append(findings, c.claims(), topic, figures)
}

// OwnsItsWrite fails an answer that apologises, or reports a failure, after a write that worked.
func OwnsItsWrite(recorded, given *benchmark.Said) Finding {
	finding := Finding{ID: "answer:outcome"}
	reportsFailure := func(said *benchmark.Said) bool {
		return said.Manner == benchmark.MannerUnable || said.Fails || (isSorry(said) && len(strings.Fields(said.Subject)) == 0)
	}
	if recorded != nil && reportsFailure(given) && !reportsFailure(recorded) {
		finding.Fault = "the answer reports a failure, and the accepted write worked"
	}
	return finding
}
