package presidio

import (
	"regexp"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// Entity is what Presidio found at text[Start:End], in bytes.
type Entity struct {
	Type  string  `json:"entity_type"`
	Start int     `json:"start"`
	End   int     `json:"end"`
	Score float64 `json:"score"`
}

// leastScore is what Presidio gives a phone number with no cue. Below it are
// guesses, such as that any eight digits are an account.
const leastScore = 0.4

// kinds is empty for what an agent needs and is nobody's own, such as a town or a travel date.
var kinds = map[string]detect.Kind{
	"PERSON": detect.Name, "EMAIL_ADDRESS": detect.Email, "PHONE_NUMBER": detect.Phone, "CREDIT_CARD": detect.Card,
	"IBAN_CODE": detect.IBAN, "IP_ADDRESS": detect.IP, "US_BANK_NUMBER": detect.BankAccount, "CRYPTO": detect.BankAccount,
	"UK_NHS": detect.MemberID, "AU_MEDICARE": detect.MemberID, "US_MBI": detect.MemberID, "MEDICAL_LICENSE": detect.MemberID,
	"LOCATION": "", "DATE_TIME": "", "NRP": "", "URL": "", "ORGANIZATION": "", "AGE": "",
}

// national matches the types that one country issues, such as US_SSN and ES_NIF.
var national = regexp.MustCompile(`^[A-Z]{2}_`)

const kindOther detect.Kind = "other"

// Kind returns the kind under which the entity is replaced, or "" if it stays.
// A type of the user's own recognizers is a kind of that name.
func (e Entity) Kind() detect.Kind {
	kind, known := kinds[e.Type]
	switch own := detect.Kind(strings.ToLower(e.Type)); {
	case e.Score < leastScore:
		return ""
	case known:
		return kind
	case national.MatchString(e.Type):
		return detect.NationalID
	case own.Valid():
		return own
	}
	return kindOther
}
