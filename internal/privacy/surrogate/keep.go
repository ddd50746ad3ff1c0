package surrogate

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// KindFile is an image or a document, inside which nothing can be replaced.
const KindFile detect.Kind = "file"

// KeepList holds the values that are the business's own. The zero value is empty.
type KeepList struct {
	known map[string]bool
	kinds []detect.Kind
	// groups holds the domains and the ranges of IP addresses, and inGroups is a policy that allows them.
	groups   []string
	inGroups *redact.Redactor
}

// groupForm matches the entries that stand for many values, as they do in a policy's `allow`.
var groupForm = regexp.MustCompile(`^(\*?@|\*\.)[^@]*\.|^\d+(\.\d+){3}[/-]|^[[:xdigit:]]*:[[:xdigit:]:]+[/-]`)

// Add takes a value, a domain or a range as a policy allows them, or "kind:NAME".
func (l *KeepList) Add(entry string) error {
	kinds := slices.DeleteFunc(append(detect.Kinds(), KindFile), func(k detect.Kind) bool { return k == detect.Secret })
	switch kind, isKind := strings.CutPrefix(entry, "kind:"); {
	case isKind && !slices.Contains(kinds, detect.Kind(kind)):
		return fmt.Errorf("%q names no kind that can be kept; those are %v", entry, kinds)
	case isKind:
		l.kinds = append(l.kinds, detect.Kind(kind))
	case groupForm.MatchString(entry):
		return l.addGroup(entry)
	default:
		l.AddValue(entry)
		for _, found := range redact.Find(entry) {
			l.AddValue(found.Value)
		}
	}
	return nil
}

func (l *KeepList) addGroup(entry string) error {
	config := policy.DefaultConfig()
	config.Rules, config.CacheSizeMiB = []policy.Rule{{Allow: append(slices.Clone(l.groups), entry)}}, 0
	allowing, err := policy.New(config)
	if err != nil {
		return fmt.Errorf("%q is no domain such as @acme.example, and no range such as 10.0.0.0/8", entry)
	}
	l.groups, l.inGroups = config.Rules[0].Allow, allowing.Redactor()
	l.AddValue(entry) // @ida.lovell may be a user name
	return nil
}

// AddValue keeps one value, in any letter case and spacing.
func (l *KeepList) AddValue(value string) {
	if l.known == nil {
		l.known = map[string]bool{}
	}
	l.known[identity(value)] = true
}

// Clone returns a list that can be added to on its own.
func (l *KeepList) Clone() *KeepList {
	return &KeepList{maps.Clone(l.known), slices.Clone(l.kinds), l.groups, l.inGroups}
}

// KeepsKind reports whether every value of a kind stays.
func (l *KeepList) KeepsKind(kind detect.Kind) bool { return slices.Contains(l.kinds, kind) }

// Keeps reports whether a value stays.
func (l *KeepList) Keeps(found redact.Found) bool {
	return l.KeepsKind(found.Kind) || l.known[identity(found.Value)] || (l.inGroups != nil && l.inGroups.Allows(found))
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
