package grade

import (
	"regexp"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// whyNotServed says why a turn shows nothing of the agent, or is "". With a failed model
// call that holds even for a turn that passed: its answer is an apology, or
// earlier text.
func (e *evidence) whyNotServed(verdict Verdict) string {
	switch {
	case verdict == Failed && e.root.Bool(benchspan.RemoteHeldUp):
		return "the remote tier's model (--remote-model) did not answer in time, so the turn says nothing of the agent"
	case e.modelFailure() == blameProvider:
		return "the model provider failed, so the turn says nothing of the agent"
	}
	return ""
}

// modelFailure says whose fault it is that the turn ended without its model's answer.
func (e *evidence) modelFailure() blame {
	// A refusal aborts the turn, and with it any model call that is under way.
	if e.hasRefusal() {
		return blameNobody
	}
	var thrown string
	if e.root.Str(benchspan.Failure) == benchspan.FailureAgent {
		thrown = e.content(e.root, benchspan.Error)
	}
	whose, last := blameFor(thrown), e.lastModelCall()
	if !last.Failed {
		if whose == blameProvider || (whose == blameSomeServer && !isModelSpan(last)) {
			return blameProvider
		}
		return blameNobody
	}

	shown := e.errorOn(last)
	switch whose = max(whose, blameFor(shown, leadingStatus)); {
	case noFailure.MatchString(shown):
		return blameNobody
	case whose == blameAgent, whose == blameNobody && shown != "" && !remoteWords.MatchString(shown+" "+thrown):
		return blameAgent
	}
	return blameProvider
}

// modelNeverAnswered needs no span's content.
func (e *evidence) modelNeverAnswered() bool {
	return e.modelFailure() == blameProvider && !slices.ContainsFunc(e.facts, func(fact benchspan.Facts) bool { return isModelSpan(fact) && !fact.Failed })
}

// noFailure is on the span of a stream that the agent had read enough of, and of a
// call within which the framework ran a tool that missed.
var noFailure = regexp.MustCompile(`GeneratorExit|OtisBenchMissError`)

// lastModelCall is the one that ended last. A failed one gives way to a success
// that ran beside it, as the loser of a race does.
func (e *evidence) lastModelCall() (last benchspan.Facts) {
	for _, fact := range e.facts {
		isLater := fact.End > last.End || (fact.End == last.End && fact.Failed)
		if isModelSpan(fact) && isLater {
			last = fact
		}
	}
	for _, fact := range e.facts {
		isBeside := fact.ParentID == last.ParentID && fact.Str(benchspan.Reporter) == last.Str(benchspan.Reporter) && fact.End > last.Start+clockSlack
		if last.Failed && isModelSpan(fact) && !fact.Failed && isBeside {
			return fact
		}
	}
	return last
}

// clockSlack allows for SDKs that round a span's start down to the millisecond.
const clockSlack = pcommon.Timestamp(2e6)

// errorOn gives what a span says of its failure, in the form of a thrown error.
func (e *evidence) errorOn(failed benchspan.Facts) string {
	for span := range eachSpan(e.traces) {
		if span.SpanID() != failed.SpanID {
			continue
		}
		var links []string
		add := func(class, message string) {
			if link := strings.Trim(class+": "+message, ": "); link != "" {
				links = append(links, link)
			}
		}
		for _, event := range span.Events().All() {
			add(textAt(event.Attributes(), "exception.type"), textAt(event.Attributes(), "exception.message"))
		}
		if class := textAt(span.Attributes(), "error.type"); class != "" || len(links) == 0 {
			add(strings.TrimPrefix(class, "_OTHER"), span.Status().Message())
		}
		return strings.Join(links, causedBy)
	}
	return ""
}

func textAt(attrs pcommon.Map, key string) string {
	if value, ok := attrs.Get(key); ok {
		return value.AsString()
	}
	return ""
}

func (e *evidence) hasRefusal() bool {
	return slices.ContainsFunc(e.calls, func(call benchspan.Facts) bool { return call.Str(benchspan.Refusal) != "" })
}

// hasErrorText reports a span whose error must be read to know whose it is.
func hasErrorText(fact benchspan.Facts) bool {
	return fact.Str(benchspan.Failure) == benchspan.FailureAgent || (isModelSpan(fact) && fact.Failed)
}

func isModelSpan(fact benchspan.Facts) bool {
	return !fact.IsLog && fact.Str(benchspan.Role) == string(genai.RoleModel)
}
