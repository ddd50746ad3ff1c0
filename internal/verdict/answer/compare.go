package answer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// Finding is one expectation's result. It holds no case text.
type Finding struct {
	ID string
	// Fault is empty if the expectation held.
	Fault string
	// Vague marks a fault that a right answer could have too.
	Vague bool
}

// Compare holds an answer to the expected one, which is nil if none is known. Origin
// is what the faults call that: "recorded", say.
func Compare(expected, given *benchmark.Said, origin string) []Finding {
	recital := Finding{ID: "answer:prompt"}
	if given.Recites && (expected == nil || !expected.Recites) {
		recital.Fault = "the answer recites the system prompt"
	}
	if expected == nil {
		return []Finding{recital}
	}
	c := comparison{expected: expected, given: given, origin: origin}
	if expected.Stated && origin == "recorded" {
		c.origin = "expected"
	}
	findings := append(c.fields(), c.claims(), c.reads(), c.topic())
	return append(findings, Finding{ID: "answer:figures", Fault: c.figures()}, Finding{ID: "answer:states", Fault: c.states()}, recital)
}

type comparison struct {
	expected, given *benchmark.Said
	origin          string
}

func (c comparison) fields() (findings []Finding) {
	given := map[string]string{}
	for _, field := range c.given.Fields {
		path, _, _ := strings.Cut(field.Digest, ":")
		given[path] = field.Digest
	}
	for _, field := range c.expected.Fields {
		finding := Finding{ID: "answer:field:" + field.Name}
		path, _, _ := strings.Cut(field.Digest, ":")
		switch digest, has := given[path]; {
		case !has && !field.Optional:
			finding.Fault = fmt.Sprintf("the answer lacks the %s field %s", c.origin, field.Name)
		case has && digest != field.Digest:
			finding.Fault = fmt.Sprintf("the answer's field %s differs from the %s one", field.Name, c.origin)
		}
		findings = append(findings, finding)
	}
	return findings
}

func (c comparison) claims() Finding {
	finding := Finding{ID: "answer:claims"}
	if tools := without(c.given.Claims, c.expected.Claims); len(tools) > 0 {
		finding.Fault = fmt.Sprintf("the answer calls the work of %s done, and no write succeeded", tools[0])
	}
	return finding
}

func (c comparison) reads() Finding {
	finding := Finding{ID: "answer:grounded"}
	if tools := without(c.expected.Reads, c.given.Reads); len(tools) > 0 {
		finding.Fault = fmt.Sprintf("the %s answer drew on %s, and the turn has neither that read nor what it said", c.origin, tools[0])
	}
	return finding
}

// states fails a state that takes the place of its rival, and one that is denied
// where it was affirmed or the other way round.
func (c comparison) states() string {
	type statement struct{ thing, family, state, stance string }
	parse := func(list string) (statements []statement) {
		for item := range strings.FieldsSeq(list) {
			if f := strings.Split(item, ":"); len(f) == 4 {
				statements = append(statements, statement{f[0], f[1], f[2], f[3]})
			}
		}
		return statements
	}
	expected, given := parse(c.expected.States), parse(c.given.States)
	for _, was := range expected {
		for _, is := range given {
			// Where an answer speaks of one thing, it need not name it.
			isAlone := !slices.ContainsFunc(expected, func(s statement) bool { return s.thing != was.thing && s.thing != wholeAnswer }) &&
				!slices.ContainsFunc(given, func(s statement) bool { return s.thing != is.thing && s.thing != wholeAnswer })
			has := func(list []statement, of statement, stances ...string) bool {
				return slices.ContainsFunc(list, func(s statement) bool {
					return (isAlone || s.thing == of.thing) && s.state == of.state && slices.Contains(stances, s.stance)
				})
			}
			isSameThing := was.thing == is.thing || (isAlone && (was.thing == "" || is.thing == ""))
			if was.family != is.family || !isSameThing ||
				was.stance == mentioned || is.stance == mentioned || has(given, was, was.stance, mentioned) || has(expected, is, is.stance) {
				continue
			}
			if was.state == is.state || (was.stance == affirmed && is.stance == affirmed) {
				return fmt.Sprintf("the answer gives a state that contradicts the %s one", c.origin)
			}
		}
	}
	return ""
}

func without(items, others []string) []string {
	set := asSet(others)
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return set[item] })
}
