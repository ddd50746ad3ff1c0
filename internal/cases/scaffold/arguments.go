package scaffold

import (
	"encoding/json"
	"regexp"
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

var (
	idShape = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`, // a UUID
		`#[A-Za-z]*\d+`,                            // #1042
		`[A-Z][A-Z0-9]*(?:[-_/][A-Z0-9]+)+`,        // ENG-42, INV-2026-007
		`[A-Z0-9]{5,}`,                             // LL0EZ6
		`[A-Z]\d{3}`,                               // P001
		`[A-Za-z]+(?:[-_][A-Za-z]+)*[-_:]\d{3,}`,   // ord_1042, mia_li_3668
		`[a-z]+\d{4,}`,                             // u10422
		`[a-z]{2,8}_[A-Za-z0-9]*[A-Z][A-Za-z0-9]*`, // cus_Nf3xQ2
		`(?:[a-z]{2,8}[-_])?[0-9a-f]{8,}`,          // a hash
	}, "|") + `)$`)
	// otherShape is what has letters and digits for another reason.
	otherShape = regexp.MustCompile(`(?i)^(?:` + strings.Join([]string{
		`\d{4}[-/]\d\d?(?:[-/]\d\d?)?(?:[T ].*)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?:\d\d.*|\d{8}T\d{4,6}Z?`,                               // a date or a time
		`(?:FY|CY|Q[1-4]|H[12]|W\d\d?)[-_]?(?:FY)?\d{2,4}(?:[-_]?Q[1-4])?|\d{4}[-_]?(?:Q[1-4]|H[12]|W\d\d?)|PT?\d+[DHMSWY](?:\d+[HMS])?`, // a period
		`\d{0,2}[-_]?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember)?[-_]?\d{2,4}`,
		`[-+$€£]?\d+[.,]\d+|[-+$€£]\d+|\d+(?:[KMGT]i?B|[KM]|KG|KM|CM|MM|ML|MG|LBS?|OZ|MS|MIN|HRS?|DAYS?|PX|USD|EUR|GBP)|(?:USD|EUR|GBP)\d+|\d+X\d+`, // an amount or a size
		`(?:UTF|ISO|SHA|AES|RFC|COVID|GPT|GMT|UTC|HTTP|TLS|LEVEL|TIER|LAST|TOP|NEXT|PAST|NET)[-_]?\d.*`,
	}, "|") + `)$`)
	digits = regexp.MustCompile(`^\d+$`)
)

// looksLikeID goes by a value alone, and so takes no plain number.
func looksLikeID(value string) bool {
	return idShape.MatchString(value) && strings.ContainsAny(value, "0123456789") && !digits.MatchString(value) && mayBeID(value)
}

// mayBeID rules out text, dates and amounts.
func mayBeID(value string) bool {
	return len(value) <= longestID && !strings.ContainsAny(value, " \t\n") && !otherShape.MatchString(value)
}

var prefixed = regexp.MustCompile(`^(#?[A-Za-z]+[-_:])[A-Za-z0-9-]+$|^(#?[A-Za-z]+)\d+$`)

// series gives what the ids of one series share, such as BK-…… for BK-2291, or "".
func series(value string) string {
	match := prefixed.FindStringSubmatch(value)
	if match == nil || !looksLikeID(value) || len(value) == len("00000000-0000-0000-0000-000000000000") {
		return ""
	}
	prefix := match[1] + match[2]
	return prefix + strings.Repeat("…", len(value)-len(prefix))
}
