package redact

import (
	"slices"
	"sort"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// Finder appends its matches in a decoded text, which it must not keep.
type Finder func(matches []detect.Match, text string) []detect.Match

// Substitution puts other text in the place of values, under any escaping.
type Substitution struct {
	// Find is the caller's own search, if any.
	Find Finder
	// Detects, if set, turns the detectors on, and says which of their findings count.
	Detects func(Found) bool
	Replace func(Found) string
}

// Substitute returns text with each value replaced, escaped as the value was. Values
// that overlap count as one, which is a secret if any of them is. It reports
// false, and no text, if text is past a limit.
func (r *Redactor) Substitute(sub Substitution, text string, key Key) (string, bool) {
	if len(text) > MaxValueBytes {
		return "", false
	}
	scope := r.standalone(nil)
	defer scope.Close()
	var findings []finding
	if sub.Detects != nil {
		scope.Read(text, key)
		findings = slices.DeleteFunc(scope.uncovered(scope.next(text, key)), func(f finding) bool {
			return !sub.Detects(Found{f.kind, f.value()})
		})
	}
	if scope.finder = sub.Find; sub.Find != nil {
		findings = append(findings, scope.walk(callersOwn, text, cacheKey{})...)
	}
	if scope.finder = nil; scope.tooDeep {
		return "", false
	}
	return splice(text, mergeAcrossWalks(findings), func(out []byte, f finding) []byte {
		return f.appendEncoded(out, sub.Replace(Found{f.kind, f.value()}))
	}), true
}

// mergeAcrossWalks is merge for findings whose equal leaves are separate copies.
func mergeAcrossWalks(findings []finding) []finding {
	byText, same := map[string]*leaf{}, map[*leaf]*leaf{}
	var secrets []int32
	for i := range findings {
		f := &findings[i]
		if same[f.leaf] == nil {
			if byText[f.leaf.text] == nil {
				byText[f.leaf.text] = f.leaf
			}
			same[f.leaf] = byText[f.leaf.text]
		}
		if f.leaf = same[f.leaf]; f.kind == detect.Secret {
			secrets = append(secrets, f.start)
		}
	}
	merged := merge(findings)
	for _, start := range secrets {
		merged[sort.Search(len(merged), func(i int) bool { return merged[i].start > start })-1].kind = detect.Secret
	}
	return merged
}
