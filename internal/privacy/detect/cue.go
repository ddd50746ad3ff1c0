package detect

import (
	"math/bits"
	"strings"
)

// cue is a set of meanings that a word has for the detectors.
type cue uint32

// Lingering cues let a value within the next few words be read more loosely.
const (
	cueCard cue = 1 << iota
	cuePhone
	cueContact // hints at a phone number, but is common without one
	cueNationalID
	cueBank
	cueBirth
	cuePIN
	cueDwelling
	cueReference // announces an id or a time, and so ends the other cues
	cueExample   // what follows is an illustration

	lingeringCues = iota
)

// The other cues start a detector at the word itself.
const (
	cuePassword cue = 1 << (lingeringCues + iota)
	cueToken
	cueBearer
	cueBegin
	cueName
	cueTitle
	cueIntroduction
	cueGreeting
	cuePersonRole
	cueStreetFirst // the street's type comes before its name
	cueBox
	cueMonth
)

var cueWords = map[cue]string{
	cueCard: `card cards cc ccn creditcard credit debit visa mastercard amex maestro jcb diners unionpay pan
		karte kreditkarte kartennummer carte tarjeta carta cartão`,
	cuePhone: `phone phones telephone tel mobile cell cellphone fax landline whatsapp sms dial hotline voicemail
		telefon telefonnummer handy téléphone tél teléfono telefono telefone móvil celular cellulare`,
	cueContact: `call calls called calling text texts texted message messages contact contacted reach reached
		ring answering number desk office`,
	cueNationalID: `ssn ssns itin tin ein passport license licence nino nhs aadhaar cpf dni nie nif bsn pesel
		personnummer sozialversicherungsnummer`,
	cueBank:     `iban routing`,
	cueBirth:    `birth born dob birthday birthdate geboren geburtsdatum naissance nacimiento nascita`,
	cuePIN:      `pin cvv cvc cvv2 cvc2 otp passcode`,
	cueDwelling: `address live lives living reside resides moved moving ship shipped deliver delivered`,
	cueReference: `order invoice tracking transaction ref reference confirmation booking reservation ticket
		isbn sku serial timestamp epoch total amount balance flight version`,
	cueExample:      `example eg such format`,
	cuePassword:     `password passwd passphrase pwd pw passwort kennwort contraseña`,
	cueToken:        `token secret apikey key`,
	cueBearer:       `bearer`,
	cueBegin:        `begin`,
	cueName:         `name surname named`,
	cueTitle:        `mr mrs ms miss mx dr prof sir madam herr frau mme mlle monsieur madame sra señor señora`,
	cueIntroduction: `i this`,
	cueGreeting:     `dear hi hello hey thanks thank regards sincerely cheers welcome sorry bye goodbye`,
	cuePersonRole: `customer client passenger patient guest employee cardholder traveler traveller
		wife husband partner son daughter mother father brother sister friend colleague`,
	cueStreetFirst: `rue avenue boulevard via viale piazza corso calle avenida paseo rua praça ul ulica`,
	cueBox:         `box`,
	cueMonth: `january february march april may june july august september october november december
		jan feb mar apr jun jul aug sep sept oct nov dec`,
}

// cuePairs are cues of two words. The second word is looked up first.
var cuePairs = map[cue][]string{
	cueNationalID: {"social security", "social insurance", "national insurance", "national id", "tax id",
		"tax number", "id card", "identity card", "identity number", "identification number"},
	cueBank:    {"bank account", "checking account", "savings account", "sort code"},
	cuePhone:   {"contact number", "call me", "text me", "reach me", "call us", "reach us"},
	cueCard:    {"american express"},
	cuePIN:     {"security code", "verification code"},
	cueExample: {"e g"},
}

// cueEndsPair marks the second word of a pair.
const cueEndsPair cue = 1 << 31

// cueTable is an open-addressed table of the cue words.
type cueTable struct {
	slots [1 << 10]struct {
		tag uint32
		cue cue
	}
	// present has a bit for each word, and is small enough to stay in the processor's cache.
	present [1 << 7]uint64
	pairs   map[[2]uint64]cue
}

var cues = func() *cueTable {
	table := &cueTable{pairs: map[[2]uint64]cue{}}
	for meaning, words := range cueWords {
		for text := range strings.FieldsSeq(words) {
			table.add(hashWord(text), meaning)
		}
	}
	for meaning, pairs := range cuePairs {
		for _, pair := range pairs {
			first, second, _ := strings.Cut(pair, " ")
			table.add(hashWord(second), cueEndsPair)
			table.pairs[[2]uint64{hashWord(first), hashWord(second)}] = meaning
		}
	}
	return table
}()

func (t *cueTable) find(hash uint64) int {
	i := int(hash >> 54)
	for t.slots[i].cue != 0 && t.slots[i].tag != uint32(hash>>20) {
		i = (i + 1) % len(t.slots)
	}
	return i
}

func (t *cueTable) add(hash uint64, meaning cue) {
	t.present[hash>>57] |= 1 << (hash >> 51 & 63)
	slot := &t.slots[t.find(hash)]
	slot.tag, slot.cue = uint32(hash>>20), slot.cue|meaning
}

func (w word) cue() cue {
	if cues.present[w.hash>>57]&(1<<(w.hash>>51&63)) == 0 {
		return 0
	}
	return cues.slots[cues.find(w.hash)].cue
}

// cueReach is how many words a lingering cue carries.
const cueReach = 7

// recentCues holds, for each lingering cue, the last word that it reaches.
type recentCues [lingeringCues]int32

func (s *Scanner) remember(meaning cue) {
	if meaning&cueReference != 0 {
		s.recent = recentCues{}
	}
	for meaning &= 1<<lingeringCues - 1; meaning != 0; meaning &= meaning - 1 {
		s.recent[bits.TrailingZeros32(uint32(meaning))] = s.words + cueReach
	}
}

func (s *Scanner) forget(meaning cue) { s.recent[bits.TrailingZeros32(uint32(meaning))] = 0 }

// near reports whether the cue came within cueReach words.
func (s *Scanner) near(meaning cue) bool { return s.within(meaning, cueReach) }

func (s *Scanner) within(meaning cue, words int32) bool {
	until := s.recent[bits.TrailingZeros32(uint32(meaning))]
	return until != 0 && s.words <= until-cueReach+words
}

// cueAfter returns the meanings of the few words that follow position i in its sentence.
func (s *Scanner) cueAfter(i int) (meaning cue) {
	for range 4 {
		w := wordAt(s.text, skip(s.text, i, 3, func(c byte) bool { return isOneOf(c, " (-") }))
		if !w.alphabetic(s.text) {
			break
		}
		meaning, i = meaning|w.cue(), w.end
	}
	return meaning
}
