package recipe

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
	"github.com/benchcol/benchcol/internal/testkit/texttest"
)

// The functions whose names start with "plain" are the recipes, done the slow way.

func plainHash(version string, lines ...string) string {
	text := version + "\n"
	for _, line := range lines {
		text += line + "\n"
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text)))
}

func plainMask(text string, masks Masks) string {
	for _, pattern := range masks.Patterns {
		text = pattern.ReplaceAllLiteralString(text, mask)
	}
	values, starts := indexValues(masks.Surrogates), startsVolatile
	if values != nil {
		starts = values.starts
	}
	out, copied := "", 0
	for i, next := 0, 0; i < len(text); i++ {
		start := i
		if text[i] == '-' {
			start -= len("xxxxxxxx")
		}
		startsWord := start == next || (start > next && !isWordByte[text[start-1]])
		if starts[text[i]] == 0 || !startsWord || (text[i] == '-' && !startsWithUUID(text[start:])) {
			continue
		}
		next = wordEnd(text, start)
		from, to := start, start+volatileAt(text, start, next)
		if valueFrom, valueTo := values.at(text, start, next); valueTo > to && valueFrom >= copied {
			from, to = valueFrom, valueTo
		}
		if to > start {
			if gap := text[copied:from]; out == "" || !joinsMasks(gap) {
				out += gap + mask
			}
			copied, next = to, to
		}
		i = next - 1
	}
	return out + text[copied:]
}

func plainTools(definitions []genai.Definition, masks Masks) string {
	var lines []string
	for _, definition := range definitions {
		schema, _ := jsonvalue.Parse([]byte(definition.Schema))
		if object, ok := schema.(map[string]any); ok {
			delete(object, "$schema")
		}
		plainNormalise(schema, masks)
		lines = append(lines, jsonvalue.Canonical([]any{definition.Name, plainMask(definition.Description, masks), schema}))
	}
	slices.Sort(lines)
	return plainHash("benchcol-tool-hash/1", lines...)
}

func plainNormalise(schema any, masks Masks) {
	switch schema := schema.(type) {
	case []any:
		for _, item := range schema {
			plainNormalise(item, masks)
		}
	case map[string]any:
		if description, ok := schema["description"].(string); ok {
			schema["description"] = plainMask(description, masks)
		}
		required, _ := schema["required"].([]any)
		slices.SortStableFunc(required, func(a, b any) int {
			first, _ := a.(string)
			second, _ := b.(string)
			return cmp.Compare(first, second)
		})
		for _, value := range schema {
			plainNormalise(value, masks)
		}
	}
}

var (
	ownMasks = Masks{Patterns: []*regexp.Regexp{regexp.MustCompile(`TCK-\d+`)}, Surrogates: []string{"ann lee", "+1 415-555-0142"}}

	referenceSeeds = []string{
		`{"z": [1.0, 1e3, -0, true, null, {}, []], "$schema": "x", "a": {"$schema": "y", "required": ["b", 1, "\u0061"]}}`,
		`{"description": "Since 2026-01-01 \"é\u00e9\" \\", "properties": {"description": {"description": "at 17:20\n TCK-7"}}}`,
		`{"a": 1, "\u0061": 2, "": ",", "b\\": "\ud800 <>"}`, ` [ "x" , 12 ] `, `7`, `{"cut": "off`,
		"Today is Friday, December 25th, 2026 at 5:20 PM, says ann lee (+1 415-555-0142).",
		"Fri Dec 25 2026 17:20:20 GMT+0000 (Coordinated Universal Time) or 2026-12-25T17:20:20.123Z (Friday)",
		"1st of May 2026, 25.12.2026, 1/5/26, 5:20\u202fam EST, 2026年12月25日, 1798216634.25, it is Monday",
		"- ff448a2d-2054-4878-ba0e-a7afcd524476 at 79AE3D3A-b19b-4633-a9bf-88e17e39a0a8",
	}
)

// requireAsReference uses a text as a prompt, a name, a description and a schema.
func requireAsReference(t *testing.T, text string) {
	for i := range len(text) {
		if startsVolatile[text[i]] != 0 {
			rest := text[i:min(len(text), i+longestMoment)]
			require.Equal(t, len(moment.pattern.FindString(rest)), moment.match(rest), "%q", rest)
		}
	}
	for _, masks := range []Masks{{}, ownMasks} {
		require.Equal(t, plainHash("benchcol-prompt-hash/1", plainMask(text, masks)), Prompt(text, masks), "%q", text)
		definitions := []genai.Definition{{Name: text, Schema: text}, {Name: "a", Description: text}, {Schema: text}}
		require.Equal(t, plainTools(definitions, masks), Tools(definitions, masks), "%q", text)
	}
}

func TestHashesAgreeWithTheReference(t *testing.T) {
	for text := range texttest.Variants(10_000, referenceSeeds...) {
		requireAsReference(t, text)
	}
}

func TestHashesAgreeOnTheCaptures(t *testing.T) {
	tools, compared := NewToolHasher(Masks{}), 0
	genaitest.Each(t, func(t *testing.T, _ genaitest.Folder, _ string, capture *genaitest.Capture) {
		genaitest.EachSpan(capture.Traces, func(scope string, span ptrace.Span) {
			view := genai.ReadSpan(scope, span)
			prompt, _ := view.Prompt().Text()
			requireAsReference(t, prompt)
			definitions, _ := view.Toolset().Definitions()
			require.Equal(t, plainTools(definitions, Masks{}), tools.Tools(definitions))
			compared += len(definitions)
		})
	})
	assert.Greater(t, compared, 100)
}

func FuzzHashes(f *testing.F) {
	for _, seed := range referenceSeeds {
		f.Add(seed)
	}
	f.Fuzz(requireAsReference)
}

// No text can make the automaton take more than about a kilobyte for each state.
func TestTheAutomatonsStatesAreFew(t *testing.T) {
	a := newAutomaton(moment.pattern.String())
	seen := map[*state]bool{}
	for queue := []*state{a.start}; len(queue) > 0; queue = queue[1:] {
		for c := range rune(endOfText + 1) {
			if next := a.step(queue[0], c); !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	assert.Less(t, len(a.states), 1000)
}
