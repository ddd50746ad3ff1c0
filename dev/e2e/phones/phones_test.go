// Package phones_test holds the phone detector to libphonenumber's numbering plans.
// The library takes too long over a number to run in the gateway itself.
package phones_test

import (
	"testing"
	"time"

	"github.com/nyaruka/phonenumbers"
	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/privacy/redact"
)

var redactor = redact.New(redact.Options{})

func examples(region string) (numbers []*phonenumbers.PhoneNumber) {
	for _, kind := range []phonenumbers.PhoneNumberType{phonenumbers.FIXED_LINE, phonenumbers.MOBILE} {
		if number := phonenumbers.GetExampleNumberForType(region, kind); number != nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func TestEveryRegionsNumbersAreFoundWhole(t *testing.T) {
	const shortest = 100_000 // a few islands have five digits or four, as any count does
	for region := range phonenumbers.GetSupportedRegions() {
		for _, number := range examples(region) {
			if number.GetNationalNumber() < shortest {
				continue
			}
			for _, format := range []phonenumbers.PhoneNumberFormat{phonenumbers.E164, phonenumbers.INTERNATIONAL} {
				assert.Equal(t, "It is [REDACTED:phone].", redactor.Text("It is "+phonenumbers.Format(number, format)+"."), region)
			}
			national := phonenumbers.Format(number, phonenumbers.NATIONAL)
			if _, err := time.Parse("02.01.06", national); err != nil { // New Caledonia's can read as a date
				assert.Equal(t, "My phone is [REDACTED:phone].", redactor.Text("My phone is "+national+"."), "%s %s", region, national)
			}
		}
	}
}

func TestAMobileNumberNeedsNoCueInItsOwnLanguage(t *testing.T) {
	for region, opening := range map[string]string{
		"DE": "Das ist die ", "FR": "Elle est au ", "ES": "Es el ", "IT": "Il mio è ", "PT": "O meu é ",
		"NL": "Dat is het ", "PL": "Mój jest ", "RU": "Это мой ", "CN": "就是",
	} {
		national := phonenumbers.Format(phonenumbers.GetExampleNumberForType(region, phonenumbers.MOBILE), phonenumbers.NATIONAL)
		assert.Equal(t, opening+"[REDACTED:phone]", redactor.Text(opening+national), region)
	}
}
