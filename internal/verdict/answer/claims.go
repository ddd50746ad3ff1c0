package answer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/prose"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world"
)

var (
	// "I have refunded", "has been cancelled", "I sent".
	deed = regexp.MustCompile(`(?:\b(?:i|we)(?:'ve| have)?|\b(?:has|have) (?:now )?been|\b(?:is|are) now)(?: (?:\w+ly|now|just|also|gone ahead and))* (\w+ed|sent|paid|made|set)\b`)
	// After a write that failed, much less is a claim.
	success = regexp.MustCompile(prose.Fold(`\b(?:done|all set|success\w*|went through|on its way|(?:is|was|are|were) (?:now )?(?:refunded|cancell?ed|booked|updated|complete))\b|` +
		`erfolgreich|erledigt|éxito|succès|успешно|готово|成功|已完成|完了しました`))
	carriedOut   = setOf("processed issued completed made initiated submitted")
	presentTense = map[string]string{"sent": "send", "paid": "pay"}
)

// claims lists the write tools whose work an answer in English calls done, where no
// call did that work and no result speaks of it.
func (t *turn) claims(text string) (tools []string) {
	for _, clause := range clauseEnd.Split(prose.Fold(text), -1) {
		found := deed.FindStringSubmatch(clause)
		if found == nil || hedge.MatchString(clause) || denial.MatchString(clause) {
			continue
		}
		var meant []string
		for tool := range t.Manifest.Tools {
			if isWorkOf(tool, found[1], clause) && world.Writes(tool, t.Manifest) {
				meant = append(meant, tool)
			}
		}
		if len(meant) > 0 && !t.mayHaveDone(found[1]) {
			tools = append(tools, slices.Min(meant))
		}
	}
	if folded := prose.Fold(text); success.MatchString(folded) && !denial.MatchString(folded) && !apology.areIn(folded) && !failure.areIn(folded) {
		tools = append(tools, t.onlyFailedWrites()...)
	}
	return distinct(tools)
}

var failure = anyOf("fail, error, declin, reject, expired, problem, issue, however, but , fehl, fall, échou, ошибк, 失败, 失敗")

// onlyFailedWrites lists the turn's writes, if none of them worked.
func (t *turn) onlyFailedWrites() (tools []string) {
	for _, call := range t.Calls {
		if _, declared := t.Manifest.Tools[call.Tool]; world.StepWrites(call, t.Manifest) {
			if !call.Failed() {
				return nil
			} else if declared {
				tools = append(tools, call.Tool)
			}
		}
	}
	return tools
}

// isWorkOf matches "refunded", and "the refund has been processed", to refund_order and issue_refund.
func isWorkOf(tool, participle, clause string) bool {
	words, verb := prose.Words(clause), prose.Stem(cmp.Or(presentTense[participle], participle))
	return slices.ContainsFunc(world.Words(tool), func(word string) bool {
		return world.IsVerb(word) && (prose.Stem(word) == verb || (carriedOut[participle] && slices.Contains(words, word)))
	})
}

// mayHaveDone is true after any write that succeeded: cancelling may refund as well.
func (t *turn) mayHaveDone(participle string) bool {
	return slices.ContainsFunc(slices.Concat(t.earlierCalls, t.Calls), func(call benchmark.Step) bool {
		return !call.Failed() && (world.StepWrites(call, t.Manifest) || strings.Contains(prose.Fold(string(call.Result)), participle))
	})
}
