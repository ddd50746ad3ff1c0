package scaffold

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world"
)

// argument is what the calls of one tool had at one dot path.
type argument struct {
	calls  int
	isList bool
	// values has the first distinct ones, each with whether a result had given it as an id.
	values map[string]bool
	// givenAs counts the nouns under which results gave them.
	givenAs map[string]int
}

const (
	mostValues    = 200
	mostArguments = 200
	longestID     = 128
)

// addArguments looks two levels deep: below that, keys tend to be data.
func (t *toolUsage) addArguments(args []byte, given givenIDs) {
	parsed, _ := jsonvalue.Parse(args)
	seen := map[string]bool{}
	var add func(value any, path []string, isListed bool)
	add = func(value any, path []string, isListed bool) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				add(item, path, true)
			}
		case map[string]any:
			for key, member := range value {
				if len(path) < 2 && len(world.Words(key)) > 0 && !strings.Contains(key, ".") {
					add(member, append(path, key), isListed)
				}
			}
		default:
			at, text := strings.Join(path, "."), scalarText(value)
			if at == "" || text == "" || t.arguments[at] == nil && len(t.arguments) >= mostArguments {
				return
			}
			if t.arguments[at] == nil {
				t.arguments[at] = &argument{values: map[string]bool{}, givenAs: map[string]int{}}
			}
			if !seen[at] {
				t.arguments[at].calls++
			}
			seen[at] = true
			t.arguments[at].add(text[:min(len(text), longestID+1)], isListed, given)
		}
	}
	add(parsed, nil, false)
}

func (a *argument) add(value string, isListed bool, given givenIDs) {
	a.isList = a.isList || isListed
	if wasGiven, isKnown := a.values[value]; wasGiven || !isKnown && len(a.values) >= mostValues {
		return
	}
	noun, isGiven := given[value]
	if a.values[value] = isGiven; noun != "" {
		a.givenAs[noun]++
	}
}

// most reports whether more than half of the values pass a test.
func (a *argument) most(test func(value string) bool) bool {
	passed := 0
	for value := range a.values {
		if test(value) {
			passed++
		}
	}
	return passed*2 > len(a.values)
}

// scalarText leaves out what redaction destroyed, which says nothing of its kind.
func scalarText(value any) string {
	switch value := value.(type) {
	case json.Number:
		return value.String()
	case string:
		if !benchmark.IsLossy([]byte(value)) {
			return value
		}
	}
	return ""
}

// isChoice reports whether the tool's schema lists the values that an argument may have.
func (t *toolUsage) isChoice(path string) bool {
	schema := gjson.ParseBytes(t.definition.Schema)
	for key := range strings.SplitSeq(path, ".") {
		if schema = schema.Get("properties").Map()[key]; schema.Get("items").Exists() {
			schema = schema.Get("items")
		}
	}
	return schema.Get("enum").Exists() || schema.Get("anyOf.0.enum").Exists()
}

// givenIDs has the values that a turn's results gave as ids, each with its noun, if it had one.
type givenIDs map[string]string

func idsGivenIn(recording *benchmark.Recording) givenIDs {
	given := givenIDs{}
	for _, step := range recording.AllSteps() {
		if step.Kind == benchmark.StepTool {
			given.add(step.Tool, step.Result)
		}
	}
	for _, message := range gjson.ParseBytes(recording.Messages).Array() {
		for _, part := range message.Get("content").Array() {
			given.add(part.Get("toolName").Str, []byte(part.Get("output.value").Raw))
		}
	}
	return given
}

func (g givenIDs) add(tool string, result []byte) {
	parsed, _ := jsonvalue.Parse(result)
	eachValue(parsed, nil, func(path []string, value any) {
		text := scalarText(value)
		if text == "" || len(text) > longestID || !slices.Contains(idWords, last(singular(world.Words(last(path))))) {
			return
		}
		// Of several nouns keep the same one, in whatever order they come.
		if noun := nounOf(path, world.Words(tool)); g[text] == "" || noun != "" && noun < g[text] {
			g[text] = noun
		}
	})
}
