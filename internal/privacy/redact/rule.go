package redact

import (
	"iter"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// MaxRules is how many rules a Redactor can have.
const MaxRules = 64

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
}

func compileRules(rules []Rule) []compiledRule {
	compiled := make([]compiledRule, len(rules))
	for i, rule := range rules {
		compiled[i] = compiledRule{rule, NewLiterals(rule.Allow)}
	}
	return compiled
}

// names reports whether one of the rule's keys is name, or its last dotted parts, in any case.
func (r *compiledRule) names(name string) bool {
	return slices.ContainsFunc(r.Keys, func(key string) bool {
		start := len(name) - len(key)
		return (start == 0 || start > 0 && name[start-1] == '.') && strings.EqualFold(name[start:], key)
	})
}

// appendMatches runs the patterns between the markers in text, never over them.
func (r *compiledRule) appendMatches(matches []detect.Match, text string) []detect.Match {
	for start := 0; start < len(text) && len(r.Patterns) > 0; {
		end, next := nextMarker(text, start)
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
