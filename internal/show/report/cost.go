package report

import (
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// describeCost gives a sentence about a cost limit, whose name is the user's text.
func describeCost(cost grade.Outcome, quote func(string) string) string {
	sentence := "Check " + quote(cost.Check) + ": " + cost.Detail + "."
	switch {
	case cost.Verdict != grade.Failed:
		return sentence
	case cost.Advisory:
		return sentence + " It is not blocking."
	}
	return sentence + " If that is intended, raise the limit in " + quote(benchmark.ChecksFileName) + " until the baseline has the change."
}
