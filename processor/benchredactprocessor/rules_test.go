package benchredactprocessor

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPatternsSeeDecodedText(t *testing.T) {
	g := newGateway(t, rules(
		RuleConfig{Kind: "badge", Patterns: []string{`EMP-\d{6}`, `badge (?P<value>\d+)`}},
		RuleConfig{Patterns: []string{`[A-Z]{8}`}},
	))
	assert.Equal(t, `{"a":"[REDACTED:badge] has badge [REDACTED:badge], [REDACTED:email] and EMP-000001"}`,
		g.prompt(`{"a":"EMP\u002d204817 has badge 77, ida@example.org and EMP-000001"}`, "EMP-000001"))
	assert.Equal(t, map[string]int64{"badge": 2, "email": 1}, g.counted("findings"))
}

func TestKeysTakeWholeValuesAtAnyDepth(t *testing.T) {
	g := newGateway(t, modes(SurrogatesKeep, ContentPass), rules(RuleConfig{Kind: "health", Keys: []string{"diagnosis"}}))
	assert.Equal(t, map[string]any{
		"app.Diagnosis": "[REDACTED:health]",
		"misdiagnosis":  "ida@example.org",
		"json":          `{"diagnosis":{"code":"[REDACTED:health]","notes":["[REDACTED:health]"]},"ward":3}`,
		"map":           map[string]any{"diagnosis": []any{"[REDACTED:health]"}},
	}, g.attributes(map[string]any{
		"app.Diagnosis": "asthma",
		"misdiagnosis":  "ida@example.org",
		"json":          `{"diagnosis":{"code":45,"notes":["mild"]},"ward":3}`,
		"map":           map[string]any{"diagnosis": []any{1.5}},
	}))
}

func TestAllowShieldsOnlyWhatItCovers(t *testing.T) {
	g := newGateway(t, rules(RuleConfig{Allow: []string{"help@example.com"}, AllowKinds: []string{"ip"}}))
	assert.Equal(t, "help@example.com [REDACTED:email] 203.0.113.7 [REDACTED:card]",
		g.prompt("help@example.com no.help@example.com 203.0.113.7 4012888888881881"))
}

func TestConditionsScopeRules(t *testing.T) {
	g := newGateway(t, rules(
		RuleConfig{NameList: true, SpanConditions: []string{`span.name == "never"`, `span.attributes["step"] == "retrieval"`}},
		RuleConfig{Allow: []string{"ida@example.org"}, LogConditions: []string{`log.severity_text == "DEBUG"`}},
	))
	const text = "The contract for the Kowalski is long enough to be cached, ida@example.org"
	for range 3 {
		assert.Equal(t, "The contract for the [REDACTED:name] is long enough to be cached, [REDACTED:email]",
			g.attributes(map[string]any{"step": "retrieval", "text": text})["text"])
		assert.Equal(t, "The contract for the Kowalski is long enough to be cached, [REDACTED:email]",
			g.attributes(map[string]any{"step": "chat", "text": text})["text"])
	}
	for severity, want := range map[string]string{"DEBUG": "ida@example.org", "INFO": "[REDACTED:email]"} {
		logs, record := newLog()
		record.SetSeverityText(severity)
		record.Body().SetStr("ida@example.org")
		g.logs(logs)
		assert.Equal(t, want, record.Body().Str())
	}
}

func TestFailedConditionFindsButDoesNotAllow(t *testing.T) {
	g := newGateway(t, rules(RuleConfig{
		SpanConditions: []string{`ParseJSON(span.attributes["gen_ai.prompt"])["team"] == "ops"`},
		Patterns:       []string{`EMP-\d+`},
		Allow:          []string{"ida@example.org"},
	}))
	assert.Equal(t, "[REDACTED:custom] [REDACTED:email]", g.prompt("EMP-1 ida@example.org"))
	assert.Equal(t, map[string]int64{"": 1}, g.counted("rule_errors"))
}
