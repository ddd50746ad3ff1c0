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

func TestKeysCountWhereATextIsNoJSON(t *testing.T) {
	g := newGateway(t, modes(SurrogatesKeep, ContentPass), rules(RuleConfig{Keys: []string{"ward"}}))
	for text, want := range map[string]string{
		"GET /beds?ward=7b&page=2":         "GET /beds?ward=[REDACTED:custom]&page=2",
		`level=info app.Ward="east 7" n=1`: `level=info app.Ward="[REDACTED:custom]" n=1`,
		"ward: east wing, 7\nbed: 2":       "ward: [REDACTED:custom]\nbed: 2",
		"{Ward:7b Bed:2}":                  "{Ward:[REDACTED:custom] Bed:2}",
		"Stay(ward='7b', bed=2)":           "Stay(ward='[REDACTED:custom]', bed=2)",
		"Stay(ward=[7, 8], bed=2)":         "Stay(ward=[[REDACTED:custom]], bed=2)",
		"reward=5 old_ward=3 the ward 7":   "reward=5 old_ward=3 the ward 7",
	} {
		assert.Equal(t, want, g.prompt(text))
		assert.Equal(t, want, g.prompt(want))
	}
}

func TestAllowedDomainsRangesAndPatternsCoverOnlyWholeFindings(t *testing.T) {
	g := newGateway(t, rules(RuleConfig{
		Allow:         []string{"@shop.example", "10.0.0.0/8"},
		AllowPatterns: []string{`\+1 800-555-\d{4}`, `4012`},
	}))
	assert.Equal(t, `{"to":"help\u0040shop.example from 10.1.2.3 on +1 800-555-0199"}`,
		g.prompt(`{"to":"help\u0040shop.example from 10.1.2.3 on +1 800-555-0199"}`))
	assert.Equal(t, "help@shop.example [REDACTED:email] [REDACTED:card] [REDACTED:ip] [REDACTED:phone]",
		g.prompt("help@shop.example help@shop.example.org 4012888888881881 110.1.2.3 +1 415-555-0132"))
	assert.Equal(t, map[string]any{"password": "[REDACTED:secret]"}, g.attributes(map[string]any{"password": "x7@shop.example"}))
}

func TestAllowKeysLeaveWholeNamesAlone(t *testing.T) {
	spare := RuleConfig{AllowKeys: []string{"ip", "store_phone", "depot.*"}, Keys: []string{"manager"}, Patterns: []string{`D-\d+`}}
	alone := map[string]any{"ip": "203.0.113.7", "depot.contact": "D-7 ida@example.org"}
	assert.Equal(t, alone, newGateway(t, rules(spare), modes(SurrogatesKeep, ContentWithhold)).attributes(alone))

	g := newGateway(t, rules(spare))
	assert.Equal(t, alone, g.attributes(alone))
	assert.Equal(t, map[string]any{"client.ip": "[REDACTED:ip]", "depot.manager": "[REDACTED:custom]"},
		g.attributes(map[string]any{"client.ip": "203.0.113.7", "depot.manager": "D-7"}))
	assert.Equal(t, `{"store_phone":"+1 415-555-0132","phone":"[REDACTED:phone]"}`,
		g.prompt(`{"store_phone":"+1 415-555-0132","phone":"+1 415-555-0133"}`))
}

func TestAllowKeysNeedTheirConditionToHold(t *testing.T) {
	g := newGateway(t, rules(RuleConfig{AllowKeys: []string{"to"}, SpanConditions: []string{`ParseJSON(span.attributes["who"])["team"] == "ops"`}}))
	const text = `{"to":"ida@example.org","note":"this is long enough to go into the cache"}`
	for range 3 {
		for who, stays := range map[string]bool{`{"team":"ops"}`: true, `{"team":"web"}`: false, "no JSON": false} {
			assert.Equal(t, stays, g.attributes(map[string]any{"who": who, "text": text})["text"] == text, who)
		}
	}
}
