package benchredactprocessor

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachValueHasOneHashHoweverItIsSpelt(t *testing.T) {
	g := newGateway(t, hashing, rules(RuleConfig{Kind: "customer", Keys: []string{"user.id"}}))
	seen := map[any]bool{}
	for _, c := range []struct {
		key       string
		spellings []any
	}{
		{"to", []any{"ida@example.org", "IDA@Example.org", "ida%40example.org", `ida\u0040example.org`}},
		{"to", []any{"i.da@example.org"}},
		{"phone", []any{"+1 415-555-0132", "(415) 555 0132", 4155550132, "001 415 555 0132"}},
		{"phone", []any{"+1 515-555-0132"}},
		{"phone", []any{"+44 (0)20 7946 0958", "+442079460958"}},
		{"card", []any{"4012 8888 8888 1881", "4012-8888-8888-1881", 4012888888881881}},
		{"from", []any{"2001:db8::7", "2001:0DB8:0:0:0:0:0:7"}},
		{"full_name", []any{"Zoë Varnhart", "ZOË  VARNHART", "Zoe\u0308 Varnhart"}},
		{"user.id", []any{"u-17", "U-17"}},
		{"user.id", []any{"u-1-7"}},
	} {
		first := g.attributes(map[string]any{c.key: c.spellings[0]})[c.key]
		assert.Regexp(t, `^\[REDACTED:[a-z]+_[a-z]{14}\]$`, first)
		assert.False(t, seen[first], c.spellings[0])
		seen[first] = true
		for _, spelling := range append(c.spellings, first) {
			assert.Equal(t, first, g.attributes(map[string]any{c.key: spelling})[c.key], spelling)
		}
	}
}

func TestHashesAreStableAndDependOnTheKey(t *testing.T) {
	const text = `{"to":"ida@example.org","card":4012888888881881,"password":"plum-fig-83"}`
	g := newGateway(t, hashing)
	// Worked out with Python's hmac.
	assert.Equal(t, `{"to":"[REDACTED:email_tckitvhyioofha]","card":"[REDACTED:card_gxaovceircjcsa]","password":"[REDACTED:secret]"}`, g.prompt(text))
	assert.Equal(t, map[string]int64{"email": 1, "card": 1, "secret": 1}, g.counted("findings"))
	other := newGateway(t, hashing, func(cfg *Config) { cfg.HashKey += "x" })
	assert.NotEqual(t, g.prompt(text), other.prompt(text))
}

func TestNothingHidesByPosingAsAHash(t *testing.T) {
	g := newGateway(t, hashing)
	for _, value := range []string{"ida@example.org", "4012888888881881", "415-555-0132"} {
		assert.NotContains(t, g.prompt("[REDACTED:email_"+strings.Repeat("a", 14)+" "+value+"]"), value)
	}
	assert.NotContains(t, g.prompt("[REDACTED:email_ida@example.org]"), "example.org")
}
