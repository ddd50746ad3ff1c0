// Package detect finds personal values and secrets in plain text. It knows
// nothing of encodings, surrogates or spans: it is given decoded text and the
// key that the text stood under, and answers with byte ranges.
//
// Every detector does a bounded amount of work for a position that it does not
// consume, so a scan is linear in its text.
package detect

import "strings"

// Kind names what a match is. It appears in markers and metrics.
type Kind string

// The kinds that the built-in detectors report.
const (
	Address     Kind = "address"
	BankAccount Kind = "bank_account"
	BirthDate   Kind = "birth_date"
	Card        Kind = "card"
	Email       Kind = "email"
	IBAN        Kind = "iban"
	IP          Kind = "ip"
	MemberID    Kind = "member_id"
	Name        Kind = "name"
	NationalID  Kind = "national_id"
	Phone       Kind = "phone"
	Secret      Kind = "secret"
	Username    Kind = "username"
)

// Kinds lists the built-in kinds.
func Kinds() []Kind {
	return []Kind{Address, BankAccount, BirthDate, Card, Email, IBAN, IP, MemberID, Name, NationalID, Phone, Secret, Username}
}

// Match is a value of some kind at text[Start:End]. Matches may overlap.
type Match struct {
	Start, End int
	Kind       Kind
}

// MarkerPrefix starts every marker.
const MarkerPrefix = "[REDACTED:"

// MaxKindLength bounds the name of a kind.
const MaxKindLength = 32

// Marker returns the text that stands in for a value of this kind.
func (k Kind) Marker() string { return MarkerPrefix + string(k) + "]" }

// Valid reports whether k can appear in a marker. Digits and punctuation
// cannot, so that no value can hide from the detectors by posing as a marker.
func (k Kind) Valid() bool {
	for i := range len(k) {
		if !isLower(k[i]) && k[i] != '_' {
			return false
		}
	}
	return k != "" && len(k) <= MaxKindLength
}

// MarkerLength returns the length of the marker that text starts with, or 0.
func MarkerLength(text string) int {
	rest, ok := strings.CutPrefix(text, MarkerPrefix)
	if !ok {
		return 0
	}
	end := strings.IndexByte(rest[:min(len(rest), MaxKindLength+1)], ']')
	if end < 0 || !Kind(rest[:end]).Valid() {
		return 0
	}
	return len(MarkerPrefix) + end + 1
}

// OnlyMarkers reports whether text has no letter or digit outside markers.
func OnlyMarkers(text string) bool {
	for i := 0; i < len(text); i++ {
		if n := MarkerLength(text[i:]); n > 0 {
			i += n - 1
		} else if isAlnum(text[i]) || text[i] >= 0x80 {
			return false
		}
	}
	return true
}
