package detect

import "strings"

// ibanLengths gives the length of each country's IBAN, from the ISO 13616 registry.
var ibanLengths = func() (lengths [26][26]uint8) {
	for length, countries := range map[uint8]string{
		15: "NO", 16: "BE", 18: "DK FI FK FO GL NL SD", 19: "MK SI", 20: "AT BA EE KZ LT LU MN XK",
		21: "CH HR LI LV", 22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL IQ OM SO TL",
		24: "AD CZ ES MD PK RO SA SE SK TN VG", 25: "LY PT ST", 26: "IS TR",
		27: "BI DJ FR GR IT MC MR SM", 28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
		29: "BR EG PS QA UA", 30: "JO KW MU YE", 31: "MT SC", 32: "LC", 33: "RU",
	} {
		for country := range strings.FieldsSeq(countries) {
			lengths[country[0]-'A'][country[1]-'A'] = length
		}
	}
	return lengths
}()

const minIBANLength, maxIBANLength = 15, 34

// iban accepts a country code, two check digits and that country's length,
// with or without spaces. A wrong checksum is forgiven where the rest is
// mostly digits, and beside a cue so is a wrong length.
func (s *Scanner) iban(w word) int {
	text := s.text[w.start:]
	if len(text) < minIBANLength || !isLetter(text[0]) || !isLetter(text[1]) || !hasShape(text[2:], "99") {
		return 0
	}
	want := int(ibanLengths[text[0]|0x20-'a'][text[1]|0x20-'a'])
	var buffer [maxIBANLength]byte
	compact := buffer[:0]
	end, lastWithDigit, lengthThere := 0, 0, 0
	for start := 0; len(compact) != want || want == 0; start = end + 1 {
		next := skip(text, start, maxIBANLength+1, isAlnum)
		if next == start || len(compact)+next-start > maxIBANLength {
			break
		}
		compact, end = append(compact, text[start:next]...), next
		if count(text[start:end]).digits > 0 {
			lastWithDigit, lengthThere = end, len(compact)
		} else if end-start != 4 || !isUpper(text[start]) {
			if len(compact) != want {
				break
			}
		}
		if c := at(text, end); c != ' ' && c != '-' {
			break
		}
	}
	hexID := isLower(text[0]) && skip(text, 0, end, isHex) == end
	if want > 0 && len(compact) == want && !hexID && (ibanChecksum(compact) || isUpper(text[0]) && count(text[:end]).digits*2 > want) {
		return s.found(w.start, w.start+end, IBAN)
	}
	if s.near(cueBank) && lengthThere >= minIBANLength {
		return s.found(w.start, w.start+lastWithDigit, IBAN)
	}
	return 0
}

func ibanChecksum(iban []byte) bool {
	remainder := 0
	for i := range iban {
		if c := iban[(i+4)%len(iban)]; isDigit(c) {
			remainder = (remainder*10 + int(c-'0')) % 97
		} else {
			remainder = (remainder*100 + int(c|0x20-'a') + 10) % 97
		}
	}
	return remainder == 1
}

// bankAccount accepts a number that follows words such as "bank account".
func (s *Scanner) bankAccount(run *digitRun) int {
	if !s.within(cueBank, 4) || run.isAmount() || run.isTimestamp() {
		return 0
	}
	return s.found(run.start(), run.end(run.n), BankAccount)
}
