package redact

import (
	"slices"
	"strings"
)

// standalone returns a scope for one text that is in no span.
func (r *Redactor) standalone(surrogates *Literals) *Scope {
	scope := r.Scope()
	scope.Begin(surrogates, r.options.Standalone)
	return scope
}

// Text redacts a text that is in no span. Surrogates count as a span's do.
func (r *Redactor) Text(text string, surrogates ...string) string {
	scope := r.standalone(NewLiterals(surrogates))
	defer scope.Close()
	scope.Read(text, Key{})
	return scope.Replace(text, Key{})
}

// Found is a value that Text would redact, decoded.
type Found struct {
	Kind  Kind
	Value string
}

// Find returns, in order, what the detectors and rules find in a text under
// key, less what the rules allow. Values may overlap.
func (r *Redactor) Find(text string, key Key) []Found {
	scope := r.standalone(nil)
	defer scope.Close()
	scope.Read(text, key)
	findings := scope.uncovered(scope.next(text, key))
	slices.SortFunc(findings, byPosition)
	found := make([]Found, len(findings))
	for i, f := range findings {
		found[i] = Found{f.kind, strings.Clone(f.value())}
	}
	return slices.Compact(found)
}

// Values returns the distinct values that Text would redact, decoded and
// sorted. As surrogates, they keep text as it is.
func (r *Redactor) Values(text string) []string {
	var values []string
	for _, found := range r.Find(text, Key{}) {
		values = append(values, found.Value)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// Allows reports whether the rules let a value stay that the caller found by itself.
func (r *Redactor) Allows(found Found) bool {
	scope := r.standalone(nil)
	defer scope.Close()
	return scope.cover.covers(&finding{kind: found.Kind, leaf: &leaf{text: found.Value}, to: int32(len(found.Value))})
}
