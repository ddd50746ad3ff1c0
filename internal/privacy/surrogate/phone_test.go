package surrogate

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

func TestAPhoneNumberIsFictionalInItsOwnLayout(t *testing.T) {
	for value, form := range map[string]string{
		"(977) 625-2661":       `\([2-9]\d\d\) 555-01\d\d`,
		"1.415.867.5309 x12":   `1\.\d{3}\.555\.01\d\d x12`,
		"14158675309":          `1\d{3}55501\d\d`,
		"867-5309":             `555-01\d\d`,
		"07911 123456":         `07700 900\d{3}`,
		"+44 (0)20 7123 4567":  `\+44 \(0\)(1\d \d{2}(96|98) 0|16 3296 0|20 7946 0|28 9649 6|29 2018 0)\d{3}`,
		"447911123456":         `447700900\d{3}`,
		"06 12 34 56 78":       `06 39 98 \d\d \d\d`,
		"0033 6 12 34 56 78":   `0033 6 39 98 \d\d \d\d`,
		"0412 345 678":         `0491 57\d \d{3}`,
		"+61 2 9374 4000":      `\+61 [2378] (5550|7010) \d{4}`,
		"0151 23456789":        `0176 040690\d\d`,
		"+49 30 1234567":       `\+49 (30 23125|69 90009|40 66969|22 14710|89 99998)\d{3}`,
		"+49 30 1234 5678 901": `\+49 \d\d \d{4} \d{4}`,
		"070-123 45 67":        `070-174 06 \d\d`,
		"+353 87 123 4567":     `\+353 20 91\d \d{4}`,
		"+47 912 34 567":       `\+47 680 5\d \d{3}`,
		// No range is reserved in these.
		"+34 612 345 678": `\+34 61\d \d{3} \d{3}`,
		"13800138000":     `1380\d{7}`,
	} {
		invented := key.Of(detect.Phone, value)
		assert.Regexp(t, "^"+form+"$", invented)
		assert.NotEqual(t, value, invented)

		erased := erasing(t, value)
		for _, stored := range []string{invented, key.formerly(detect.Phone, value)} {
			assert.Contains(t, erased.Rewrite("on "+stored), "[REDACTED:erased]", value)
		}
	}
}

func erasing(t *testing.T, value string) *Erased {
	digests, err := key.Digests(value)
	require.NoError(t, err)
	erased, err := NewErased(key, digests)
	require.NoError(t, err)
	return erased
}

func asPhones(values ...string) (invented []string) {
	var texts []string
	for _, value := range values {
		texts = append(texts, `{"phone":"`+value+`"}`)
	}
	for _, text := range rewrite(nil, texts...) {
		invented = append(invented, text[len(`{"phone":"`):len(text)-len(`"}`)])
	}
	return invented
}

func TestTheSpellingsOfANumberAgree(t *testing.T) {
	for _, spellings := range [][]string{
		{"867-5309", "(415) 867-5309", "4158675309", "+1 415 867 5309"},
		{"07911123456", "07911 123 456", "+44 7911 123456"},
		{"0412345678", "+61 412 345 678"}, // alone, the first would be read as French
		{"98765 43210", "+91 98765 43210"},
	} {
		invented := asPhones(spellings...)
		whole := invented[len(invented)-1]
		for i, spelling := range invented {
			assert.Equal(t, subscriberOf(digitsOf(whole)), subscriberOf(digitsOf(spelling)))
			assert.Len(t, spelling, len(spellings[i]))
			if len(digitsOf(spelling)) > subscriberDigits {
				assert.Contains(t, erasing(t, spellings[len(spellings)-1]).Rewrite(spelling), "erased", spellings[i])
			}
		}
	}
}

func TestTheNumbersOfAConversationStayDistinct(t *testing.T) {
	for layout, fictional := range map[string]string{"415-867-%04d": `555-01`, "0412 345 %03d": `^0(491 57|[2378](55 50|70 10))`, "867-%04d": ``} {
		var values []string
		for n := range 600 {
			values = append(values, fmt.Sprintf(layout, n))
		}
		seen := map[string]bool{}
		for _, invented := range asPhones(values...) {
			require.False(t, seen[invented], invented)
			require.Regexp(t, fictional, invented)
			seen[invented] = true
		}
	}
}
