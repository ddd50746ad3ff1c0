package redact

import (
	"iter"
	"math/bits"
	"regexp"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// MaxRules is how many rules a Redactor can have.
const MaxRules = 64

// KindSpared is the Kind of a rule whose Keys name values to leave alone. Such a
// value is one finding, which always stays. A key may end in *.
const KindSpared Kind = "(spared)"

// Rule is a user's addition to the built-in detectors, or exception from them.
type Rule struct {
	// Kind names the findings of Patterns and Keys.
	Kind Kind
	// Patterns find values in decoded text. With a group named "value", only that is replaced.
	Patterns []*regexp.Regexp
	// Keys name the attributes and JSON members whose whole values are replaced.
	Keys []string
	// NameList turns on the search for listed names in prose.
	NameList bool
	// Allow holds strings that stay, as surrogates do.
	Allow []string
	// Allowed describes further findings that stay.
	Allowed Allowed
	// AllowKinds holds kinds whose findings all stay.
	AllowKinds []Kind
}

// RuleSet has bit i set for rule i.
type RuleSet uint64

// ActiveRules says which rules apply to a span. A rule whose condition is
// unknown can be made to find without allowing.
type ActiveRules struct{ Finding, Allowing RuleSet }

func (set RuleSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint64(set); rest != 0 && yield(bits.TrailingZeros64(rest)); {
			rest &= rest - 1
		}
	}
}

type compiledRule struct {
	Rule
	allowed *Literals
	// outranking holds, for a rule that spares, the keys of the rules that find.
	outranking []string
}

func compileRules(rules []Rule) []compiledRule {
	compiled := make([]compiledRule, len(rules))
	var taken []string
	for _, rule := range rules {
		if rule.Kind != KindSpared {
			taken = append(taken, rule.Keys...)
		}
	}
	for i, rule := range rules {
		compiled[i] = compiledRule{rule, NewLiterals(rule.Allow), taken}
	}
	// The last is never active. It only lends its kind to Scope.OfAccount.
	return append(compiled, compiledRule{Rule: Rule{Kind: detect.Username}})
}

// appendMatches runs the patterns and keys between the markers in text, never over them.
func (r *compiledRule) appendMatches(matches []detect.Match, text string) []detect.Match {
	for start := 0; start < len(text) && len(r.Patterns)+len(r.Keys) > 0 && r.Kind != KindSpared; {
		end, next := nextMarker(text, start)
		if len(r.Keys) > 0 {
			matches = r.appendAssigned(matches, text, start, end)
		}
		for _, pattern := range r.Patterns {
			group := 2 * max(0, pattern.SubexpIndex("value"))
			for _, m := range pattern.FindAllStringSubmatchIndex(text[start:end], -1) {
				if m[group] < m[group+1] {
					matches = append(matches, detect.Match{Start: start + m[group], End: start + m[group+1], Kind: r.Kind})
				}
			}
		}
		start = next
	}
	return matches
}

// nextMarker returns the first marker from i on, or an empty one at the end of text.
func nextMarker(text string, i int) (start, end int) {
	for {
		offset := strings.Index(text[i:], detect.MarkerPrefix)
		if offset < 0 {
			return len(text), len(text)
		}
		i += offset
		if n := detect.MarkerLength(text[i:]); n > 0 {
			return i, i + n
		}
		i++
	}
}
