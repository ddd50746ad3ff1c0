package grade

import (
	"regexp"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// outageWords are how HTTP clients and the providers' SDKs word a service that
// is down, overloaded or out of reach, or an account that it will not serve.
var outageWords = regexp.MustCompile(`(?i)(\b(status|code|http|error|failed|returned|responded|answered)( with)?\W{0,3}|^)(40[12]|429|5\d\d)\b` +
	`|rate.?limit|too many requests|overloaded|ThrottlingException|RESOURCE_EXHAUSTED` +
	`|(service|provider|model)( is)? unavailable|bad gateway|gateway time-?out|internal.?server.?error` +
	`|APIConnectionError|APITimeoutError|request timed out|connection (error|refused|reset)|cannot connect to api|fetch failed` +
	`|socket hang up|remote end closed|no such host|name or service not known|name resolution` +
	`|\b(ECONNREFUSED|ECONNRESET|ETIMEDOUT|ENOTFOUND|EAI_AGAIN)\b` +
	`|authentication_?error|(invalid|incorrect).(x.)?api.?key|insufficient_quota|credit balance`)

// providerFailed reports whether the turn ended because its model did not answer.
// It can only make a case run unknown, which passes no gate.
func (e *evidence) providerFailed() bool {
	// A refusal aborts the turn, and with it any model call that is under way.
	if slices.ContainsFunc(e.calls, func(call benchspan.Facts) bool { return call.Str(benchspan.Refusal) != "" }) {
		return false
	}
	var last benchspan.Facts
	for _, fact := range e.facts {
		isLater := fact.End > last.End || (fact.End == last.End && fact.Failed)
		if isModelSpan(fact) && isLater {
			last = fact
		}
	}
	return last.Failed || (e.root.Str(benchspan.Failure) == benchspan.FailureAgent && outageWords.MatchString(e.content(e.root, benchspan.Error)))
}

// modelNeverAnswered catches an agent that hides an outage behind an apology,
// which passes every check of a case that needs no tool.
func (e *evidence) modelNeverAnswered() bool {
	return e.providerFailed() && !slices.ContainsFunc(e.facts, func(fact benchspan.Facts) bool { return isModelSpan(fact) && !fact.Failed })
}

func isModelSpan(fact benchspan.Facts) bool {
	return !fact.IsLog && fact.Str(benchspan.Role) == string(genai.RoleModel)
}
