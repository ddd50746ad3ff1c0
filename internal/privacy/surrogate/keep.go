package surrogate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// KindFile is an image or a document, inside which nothing can be replaced.
const KindFile detect.Kind = "file"

// KeepList holds the values that are the business's own. The zero value is empty.
type KeepList struct {
	known   map[string]bool
	domains []string
	kinds   []detect.Kind
}

// Add takes a value, "@domain" for every address there, or "kind:NAME".
func (l *KeepList) Add(entry string) error {
	kinds := slices.DeleteFunc(append(detect.Kinds(), KindFile), func(k detect.Kind) bool { return k == detect.Secret })
	switch kind, isKind := strings.CutPrefix(entry, "kind:"); {
	case isKind && !slices.Contains(kinds, detect.Kind(kind)):
		return fmt.Errorf("%q names no kind that can be kept; those are %v", entry, kinds)
	case isKind:
		l.kinds = append(l.kinds, detect.Kind(kind))
	case strings.HasPrefix(entry, "@"):
		l.domains = append(l.domains, fold(entry))
	default:
		l.AddValue(entry)
		for _, found := range redact.Find(entry) {
			l.AddValue(found.Value)
		}
	}
	return nil
}

// AddValue keeps one value, in any letter case and spacing.
func (l *KeepList) AddValue(value string) {
	if l.known == nil {
		l.known = map[string]bool{}
	}
	l.known[identity(value)] = true
}

// KeepsKind reports whether every value of a kind stays.
func (l *KeepList) KeepsKind(kind detect.Kind) bool { return slices.Contains(l.kinds, kind) }

// Keeps reports whether a value stays.
func (l *KeepList) Keeps(found redact.Found) bool {
	return l.KeepsKind(found.Kind) || l.known[identity(found.Value)] || (found.Kind == detect.Email &&
		slices.ContainsFunc(l.domains, func(domain string) bool { return strings.HasSuffix(fold(found.Value), domain) }))
}

// nationalDigits end a phone number with or without its country code.
const nationalDigits = 10

// identity is equal for the spellings of one value.
func identity(value string) string {
	if strings.Contains(value, "@") {
		return fold(value)
	}
	plain := essence(value)
	if excess := len(plain) - nationalDigits; excess > 0 && excess <= 3 && plain == digitsOf(plain) {
		return plain[excess:]
	}
	return plain
}
