package redact

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// hashLetters gives 64 bits. With lower-case letters, a hashed marker has the
// form of a plain one, so it opens no new way to hide from the detectors.
const hashLetters = 14

// MaxHashedKindLength bounds the name of a kind that shares its marker with a hash.
const MaxHashedKindLength = detect.MaxKindLength - len("_") - hashLetters

// hasher spells keyed hashes of values. It is not safe for concurrent use.
type hasher struct {
	mac hash.Hash
	sum [sha256.Size]byte
}

// newHasher returns nil, which hashes nothing, if there is no key.
func newHasher(key []byte) *hasher {
	if len(key) == 0 {
		return nil
	}
	return &hasher{mac: hmac.New(sha256.New, key)}
}

// appendSuffix appends what follows the kind in f's marker. A secret gets
// nothing: to see that two are equal is already to learn of them.
func (h *hasher) appendSuffix(out []byte, f *finding) []byte {
	if h == nil || f.kind == detect.Secret || f.kind == KindSurrogate {
		return out
	}
	h.mac.Reset()
	h.mac.Write([]byte(canonical(f.kind, f.value())))
	n := binary.BigEndian.Uint64(h.mac.Sum(h.sum[:0]))
	out = append(out, '_')
	for range hashLetters {
		out, n = append(out, 'a'+byte(n%26)), n/26
	}
	return out
}

// canonical is the same for all the usual spellings of one value. Users join
// years of data on these hashes, so it must not change.
func canonical(kind Kind, value string) string {
	var view decoded
	if traitsOf(value)&mayBeEscaped != 0 && view.unescapeProse(value) {
		value = string(view.bytes)
	}
	value = norm.NFKC.String(value)
	if !isOpaque(kind, value) {
		value = strings.ToLower(value)
	}
	switch kind {
	case detect.Phone:
		digits := strings.TrimPrefix(joinWords(strings.Replace(value, "(0)", "", 1), ""), "00")
		if len(digits) == len("12025550147") { // North Americans mostly leave the country out
			return strings.TrimPrefix(digits, "1")
		}
		return digits
	case detect.BankAccount, detect.Card, detect.IBAN, detect.MemberID, detect.NationalID:
		return joinWords(value, "")
	case detect.Address, detect.BirthDate, detect.Name:
		return joinWords(value, " ")
	case detect.Username:
		return strings.TrimPrefix(value, "@")
	case detect.IP:
		if address, err := netip.ParseAddr(value); err == nil {
			return address.Unmap().String()
		}
	}
	return strings.Join(strings.Fields(value), " ")
}

func joinWords(text, separator string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
	}), separator)
}

// isOpaque reports whether a value is a generated id such as aB3x, which another may differ from in case alone.
func isOpaque(kind Kind, value string) bool {
	return (kind == detect.Username || !slices.Contains(detect.Kinds(), kind)) && strings.ContainsFunc(value, unicode.IsDigit) &&
		strings.ContainsFunc(value, unicode.IsLower) && strings.LastIndexFunc(value, unicode.IsUpper) > 0
}
