package recipe

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// Stored baselines depend on these bytes.
func TestRecipesAreAsDocumented(t *testing.T) {
	sum := func(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }
	tools := []genai.Definition{{Name: "b", Description: "B", Schema: `{"type": "object", "$schema": "x"}`}, {Name: "a"}}
	const lines = `["a","",null]` + "\n" + `["b","B",{"type":"object"}]` + "\n"

	assert.Equal(t, sum("benchcol-prompt-hash/1\nIt is \x00.\n"), Prompt("It is 2026-12-25.", Masks{}))
	assert.Equal(t, sum("benchcol-tool-hash/1\n"+lines), Tools(tools, Masks{}))
	assert.Equal(t, sum("benchcol-mcp-surface-hash/1\n"+lines), NewToolHasher(Masks{}).MCPSurface(tools))
	assert.Equal(t, sum("benchcol-model-hash/1\nmini\ntop_p=0.5\n"), Model("mini", []genai.Setting{{Name: "top_p", Value: "0.5"}}))
	assert.Equal(t, sum("benchcol-run-hash/1\na\nb\n"), Run([]string{"b", "a", "b"}))
}

func TestVolatileValuesAreMasked(t *testing.T) {
	for _, value := range []string{
		"2026-12-25", "2026/1/5", "25.12.2026", "12/25/2026", "1/5/26", "25-Dec-2026", "2026年12月25日",
		"2026-12-25T17:20:20.123Z", "2026-12-25T17:20:20+01:00", "2026-12-25 17:20:20.123456", "2024-05-15 15:00:00 EST",
		"2026-12-25 17:20:20.5 +0000 UTC", "12/25/2026, 5:20:20 PM", "5:20\u202fam", "17:20",
		"December 25, 2026", "Friday, December 25th, 2026 at 5:20 PM", "Dec. 5", "1st of May 2026", "25 December 2026", "May 2026",
		"Fri Dec 25 2026 17:20:20 GMT+0000 (Coordinated Universal Time)", "Fri, 25 Dec 2026 17:20:20 GMT",
		"Fri Dec  5 17:20:20 UTC 2026", "Friday 2026-12-25", "2026-12-25 (Friday)", "Friday",
		"1798216634", "1798216634123", "1798216634.25",
		"79ae3d3a-b19b-4633-a9bf-88e17e39a0a8", "FF448A2D-2054-4878-BA0E-A7AFCD524476", "12345678-2054-4878-ba0e-a7afcd524476",
	} {
		assert.Equal(t, "Today is \x00. Be brief.", Masks{}.apply("Today is "+value+". Be brief."), value)
		assert.Equal(t, "Today is \x00", Masks{}.apply("Today is "+value), value)
	}
}

func TestPolicyIsNotMasked(t *testing.T) {
	for _, text := range []string{
		"Refund within 30 days, up to $49.50 or 1,000 points.", "You May refund. Closed on Sunday.", "Use v1.2.3 at a 3:1 ratio, 24/7.",
		"Call 415-555-0142 or 18005551234.", "Allow 2 Decisions and 3 Marks.", "Wait 10-15 minutes.", "Host 10.0.0.1",
	} {
		assert.Equal(t, text, Masks{}.apply(text))
	}
}

func TestOwnValuesAreMasked(t *testing.T) {
	masks := Masks{
		Patterns:   []*regexp.Regexp{regexp.MustCompile(`TCK-\d+`)},
		Surrogates: []string{"Ann", "Ann Lee", "+1 415-555-0142", "Émile", "a"},
	}
	assert.Equal(t, "Help \x00 (\x00) and \x00 with a ticket, \x00. Annual",
		masks.apply("Help Ann Lee (+1 415-555-0142) and Émile with a ticket, TCK-77. Annual"))
}

func TestToolHashIgnoresOnlySpelling(t *testing.T) {
	of := func(description, schema string) string {
		return Tools([]genai.Definition{{Name: "refund", Description: description, Schema: schema}}, Masks{})
	}
	base := of("As of 2026-01-01", `{"required":["a","b"],"properties":{"a":{"maximum":1.0}}}`)
	assert.Equal(t, base, of("As of 2027-02-02", `{"properties":{"a":{"maximum":1}}, "required":["b","a"]}`))
	assert.NotEqual(t, base, of("As of 2026-01-01", `{"required":["a"],"properties":{"a":{"maximum":1}}}`))
	assert.NotEqual(t, base, of("Until 2026-01-01", `{"required":["a","b"],"properties":{"a":{"maximum":1}}}`))
}

func FuzzMaskWords(f *testing.F) {
	f.Add("Ann, 2026-12-25T17:20 (+1 415)", "+1 415")
	f.Fuzz(func(t *testing.T, text, surrogate string) {
		rest := text
		for kept := range strings.SplitSeq(Masks{Surrogates: []string{surrogate}}.apply(text), mask) {
			_, after, found := strings.Cut(rest, kept)
			assert.True(t, found, "masking may only remove text")
			rest = after
		}
	})
}
