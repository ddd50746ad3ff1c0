package surrogate

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// KindErased marks where an erased value stood.
const KindErased detect.Kind = "erased"

// shortestErasable keeps a slip such as "a" from destroying every recording.
const shortestErasable = 3

// Digests returns what Erased needs to know a value again, both as it is and
// as any surrogate of it. They do not hold the value.
func (k Key) Digests(value string) ([]string, error) {
	plain := essence(value)
	if len(plain) < shortestErasable {
		return nil, fmt.Errorf("a value to erase needs at least %d letters or digits", shortestErasable)
	}
	// Out of its context the value's kind is unknown, so each that fits is tried.
	forms := []string{value, k.formerly(detect.Name, value), k.formerly(detect.Address, value)}
	for _, kind := range []detect.Kind{detect.Name, detect.Address, detect.Email, detect.Username, detect.MemberID} {
		forms = append(forms, k.Of(kind, value))
	}
	if written, ok := readDate(value); ok && len(plain) <= len("30thofseptember2000") {
		forms = slices.Concat(forms, spellings(written.date), spellings(k.otherDay(written.date)))
	} else if street := linesOf(value)[0]; digitsOf(street) != "" && len(strings.Fields(street)) > 2 {
		// The rest of an address may be in other fields, or may have kept its town.
		forms = append(forms, street, k.Of(detect.Address, street), k.formerly(detect.Address, street))
	}
	if len(digitsOf(plain)) >= shortestPhrase {
		for _, kind := range []detect.Kind{detect.Card, detect.IBAN, detect.IP, detect.NationalID} {
			forms = append(forms, k.Of(kind, value))
		}
		forms = append(append(forms, k.phoneForms(value)...), k.Of(detect.Phone, value), k.permutedPhone(value))
		if national := identity(value); len(national) == nationalDigits {
			forms = append(forms, national, k.permutedPhone(national))
		}
	}
	digests := k.partDigests(value)
	for _, form := range forms {
		if !detect.OnlyMarkers(form) {
			digests = append(digests, k.digest(essence(form)))
		}
	}
	slices.Sort(digests)
	return slices.Compact(digests), nil
}

// sieve is a length and one byte of a checksum. It spares nearly every run of
// words the keyed hash, and is too coarse to confirm a guess.
type sieve struct{ length, check int }

func (k Key) sieveOf(plain string) sieve {
	return sieve{len(plain), int(crc32.Update(binary.LittleEndian.Uint32(k[:]), crc32.IEEETable, []byte(plain)) & 0xff)}
}

func (k Key) digest(plain string) string {
	s := k.sieveOf(plain)
	return fmt.Sprintf("1:%d:%d:%x", s.length, s.check, k.Sum("erased", []byte(plain)))
}

// Erased destroys values of which it has only digests.
type Erased struct {
	key     Key
	digests map[string]bool
	sieves  map[sieve]bool
	longest int
	// parts gives what a word with this digest is of erased names.
	parts map[string][]namePart
	// held has the names whose parts are erased too.
	held map[string]bool
}

// NewErased reads what Digests returned.
func NewErased(key Key, digests []string) (*Erased, error) {
	e := &Erased{key: key, digests: map[string]bool{}, sieves: map[sieve]bool{}, parts: map[string][]namePart{}}
	for _, digest := range digests {
		var s sieve
		if _, err := fmt.Sscanf(digest, "1:%d:%d:", &s.length, &s.check); err != nil {
			return nil, fmt.Errorf("the store's list of erased values is damaged, or from a newer benchcol: %w", err)
		}
		e.sieves[s], e.longest = true, max(e.longest, s.length)
		if word, part, ok := readPartDigest(digest); ok {
			e.parts[word] = append(e.parts[word], part)
		} else {
			e.digests[digest] = true
		}
	}
	return e, nil
}

// Empty reports whether nothing was erased.
func (e *Erased) Empty() bool { return len(e.digests) == 0 }

// Rewrite puts a marker in the place of each erased value, in any letter case,
// spacing or escaping.
func (e *Erased) Rewrite(text string) string {
	rewritten, ok := redact.Substitution{Find: e.find, Replace: func(redact.Found) string { return KindErased.Marker() }}.Apply(text)
	if !ok {
		return redact.KindDepth.Marker()
	}
	return rewritten
}

func (e *Erased) find(matches []detect.Match, text string) []detect.Match {
	for t, more := tokenAt(text, 0); more; t, more = tokenAt(text, t.end) {
		if n := detect.MarkerLength(text[max(0, t.start-1):]); n > 0 {
			t.end = t.start - 1 + n
			continue
		}
		if len(e.held) > 0 && slices.ContainsFunc(e.partsAt(text, t), func(part namePart) bool { return e.held[part.name] }) {
			matches = append(matches, detect.Match{Start: t.start, End: t.end, Kind: KindErased})
		}
		runsFrom(text, t, func(run string, end int) bool {
			if e.sieves[e.key.sieveOf(run)] && e.digests[e.key.digest(run)] && (len(run) >= distinctive || standsAlone(text, t.start, end)) {
				matches = append(matches, detect.Match{Start: t.start, End: end, Kind: KindErased})
			}
			return len(run) < e.longest
		})
	}
	return matches
}
