package benchredactprocessor

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// Bounds on the `key` label. Past one, a key counts as otherKey.
const (
	maxAuditKeys     = 256
	maxAuditKeyBytes = 128
	otherKey         = "(other)"
)

// audit turns the keys under which something was found into labels.
type audit struct {
	// wary has the built-in detectors, whatever the policy says.
	wary *redact.Redactor

	mu     sync.Mutex
	labels map[string]bool
}

func newAudit() *audit {
	return &audit{
		wary:   redact.New(redact.Options{}),
		labels: map[string]bool{},
	}
}

// tally is one batch's findings.
type tally map[kindAndKey]int64

type kindAndKey struct {
	kind redact.Kind
	key  string
}

// account moves what the scope has counted since the last call to the tally, under key.
func (v *visitor) account(key string) {
	counts := &v.scope.Counts
	if v.audit == nil || v.reading || len(counts.Replaced)+len(counts.Withheld) == 0 {
		return
	}
	found := map[redact.Kind]int64{}
	for _, byKind := range []map[redact.Kind]int64{counts.Replaced, counts.Withheld} {
		for kind, n := range byKind {
			found[kind] += n
		}
	}
	label := otherKey
	if len(key) <= maxAuditKeyBytes && v.scope.Replace(key, redact.Key{}) == key {
		label = v.audit.label(key)
	}
	clear(counts.Replaced)
	clear(counts.Withheld)
	for kind, n := range found {
		v.tally[kindAndKey{kind, label}] += n
	}
}

var (
	indexPart = regexp.MustCompile(`^\d+$`)
	// plainPart is what a programmer writes: words, with a digit only as in k8s.
	plainPart = regexp.MustCompile(`^[A-Za-z_-]+(\d[a-z])?$`)
	keyWord   = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
)

// label writes N for each index in a key, and * for each part that may be an id.
func (a *audit) label(key string) string {
	parts := strings.Split(key, ".")
	for i, part := range parts {
		if indexPart.MatchString(part) {
			parts[i] = "N"
		} else if !plainPart.MatchString(part) {
			parts[i] = "*"
		}
	}
	label := strings.Join(parts, ".")

	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.labels[label] {
		if len(a.labels) == maxAuditKeys || a.isPersonal(key) {
			return otherKey
		}
		a.labels[label] = true
	}
	return label
}

// isPersonal also reads a key's words as prose, since names are not looked for in
// code: together in lower case, where any two capitalised ones would pass for a
// name, and then each on its own.
func (a *audit) isPersonal(key string) bool {
	words := keyWord.FindAllString(key, -1)
	prose := "It was for " + strings.ToLower(strings.Join(words, " ")) + " then."
	for _, word := range words {
		if len(word) > len("max") {
			prose += " It was for " + strings.ToUpper(word[:1]) + strings.ToLower(word[1:]) + " then."
		}
	}
	return len(a.wary.Find(key, redact.Key{})) > 0 ||
		slices.ContainsFunc(a.wary.Find(prose, redact.Key{}), func(found redact.Found) bool { return found.Kind == detect.Name })
}
