package surrogate

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

var key = NewKey("a secret for the tests")

func TestASurrogateHasItsValuesForm(t *testing.T) {
	for _, c := range []struct {
		kind        detect.Kind
		value, form string
	}{
		{detect.Name, "Dr. Ida LOVELL-Marsh", `^Dr\. [A-Z][a-z]+ [A-Z]+-[A-Z][a-z]+$`},
		{detect.Name, "Иван Петров", `^\p{Cyrillic}{4} \p{Cyrillic}{6}$`},
		{detect.Email, "ida.lovell7@mail.example", `^[a-z]+\.[a-z]+\d\.\w+@example\.com$`},
		{detect.Phone, "+1 (415) 555-0142 ext. 9", `^\+1 \(\d{3}\) 555-01\d\d ext\. 9$`},
		{detect.Card, "4242 4242 4242 4242", `^42\d\d \d{4} \d{4} 4242$`},
		{detect.IBAN, "DE89 3704 0044 0532 0130 00", `^DE\d\d( \d{4}){4} \d\d$`},
		{detect.IP, "203.0.113.9", `^2(4\d|5[0-4])(\.\d+){3}$`},
		{detect.BirthDate, "April 5th, 1990", `^[A-Z][a-z]+ \d\d?(st|nd|rd|th), 18\d\d$`},
		{detect.Address, "418 Larkspur Road", `^\d{3} [A-Z][a-z]+ Road$`},
		{detect.NationalID, "078-05-1120", `^0\d\d-\d\d-\d{4}$`},
	} {
		invented := key.Of(c.kind, c.value)
		assert.Regexp(t, c.form, invented)
		assert.NotEqual(t, c.value, invented)
		assert.NotEqual(t, NewKey("another").Of(c.kind, c.value), invented)
		assert.Equal(t, strings.ToLower(invented), key.Of(c.kind, strings.ToLower(c.value)))
		if c.kind == detect.Card || c.kind == detect.IBAN { // their detectors check the sum
			assert.Contains(t, redact.Find("Use "+invented+" now"), redact.Found{Kind: c.kind, Value: invented})
		}
	}
	assert.Equal(t, "[REDACTED:secret]", key.Of(detect.Secret, "hunter2"))
}

func TestDifferentValuesNeverShareASurrogate(t *testing.T) {
	letters := func(n int) string { return string([]rune{rune('a' + n%26), rune('a' + n/26%26), rune('a' + n/676)}) }
	for kind, nth := range map[detect.Kind]func(int) string{
		detect.Name:       letters,
		detect.Email:      func(n int) string { return letters(n/2) + []string{"@a.example", "@b.example"}[n%2] },
		detect.Phone:      func(n int) string { return fmt.Sprintf("+34 612 55 %04d", n) },
		detect.Card:       func(n int) string { return fmt.Sprintf("42424242%04d4242", n) },
		detect.IP:         func(n int) string { return fmt.Sprintf("10.0.%d.%d", n/256, n%256) },
		detect.NationalID: func(n int) string { return fmt.Sprintf("%04d", n) },
		detect.BirthDate:  func(n int) string { return time.Date(1980, 1, n, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) },
	} {
		values := map[string]string{}
		for n := range 4000 {
			invented := key.Of(kind, nth(n))
			require.Empty(t, values[invented], "%s and %s", values[invented], nth(n))
			values[invented] = nth(n)
		}
	}
}

func rewrite(keep *KeepList, texts ...string) (rewritten []string) {
	conversation := NewConversation(Settings{Key: key, Keep: keep})
	for _, text := range texts {
		conversation.Learn(text)
	}
	for _, text := range texts {
		rewritten = append(rewritten, conversation.Rewrite(text).Text)
	}
	return rewritten
}

func TestAValueAgreesInEverySpelling(t *testing.T) {
	const email = "ida.lovell@mail.example"
	const profile = `{"name":"Ida Lovell","email":"` + email + `","phone":"+1 415-555-0142","dob":"1990-04-15"}`
	invented, surname := key.Of(detect.Email, email), key.Of(detect.Name, "Lovell")
	for text, want := range map[string]string{
		strings.ToUpper(email):                              strings.ToUpper(invented),
		"https://x.example/?u=" + url.QueryEscape(email):    "https://x.example/?u=" + url.QueryEscape(invented),
		`{"a":"{\"b\":\"ida.lovell\\u0040mail.example\"}"}`: `{"a":"{\"b\":\"` + invented + `\"}"}`,
		"Lovell, " + email:                                  surname + ", " + invented,
		"ask for lovell":                                    "ask for " + strings.ToLower(surname),
		"user ida_lovell_12":                                "user " + key.Of(detect.Name, "ida_lovell") + "_12",
		`{"ref":4155550142}`:                                `{"ref":` + digitsOf(key.Of(detect.Phone, "415-555-0142")) + `}`,
		"It is April 15, 1990":                              "It is " + key.Of(detect.BirthDate, "April 15, 1990"),
		"Order 4155 ships on 2027-04-15 to Idaho":           "Order 4155 ships on 2027-04-15 to Idaho",
	} {
		assert.Equal(t, want, rewrite(&KeepList{}, text, profile)[0])
	}
}

func TestAnAddressAfterANameIsListedOnItsOwn(t *testing.T) {
	const text = "Is Ida Lovell? ida@mail.example"
	conversation := NewConversation(Settings{Key: key})
	conversation.Learn(`{"name":"Ida Lovell"}`)
	conversation.Learn(text)
	assert.Contains(t, conversation.Rewrite(text).Surrogates, key.Of(detect.Email, "ida@mail.example"))
}

func TestANameInHTMLEntities(t *testing.T) {
	assert.Equal(t, "<b>"+key.Of(detect.Name, "Núñez")+"</b>", rewrite(&KeepList{}, "<b>N&uacute;&ntilde;ez</b>", `{"last_name":"Núñez"}`)[0])
}

func TestATownStaysOnlyIfItAlsoStandsAlone(t *testing.T) {
	const address, fields = "418 Larkspur Road, Springfield, OR 97477", `{"address":{"street":"Larkspur Road","city":"Springfield"}}`
	assert.NotRegexp(t, "Larkspur|Springfield|OR |97477", rewrite(&KeepList{}, address, fields, "ORD-1 or on Larkspur Road"))

	kept := rewrite(&KeepList{}, address, fields, "Which shop is near springfield?")
	assert.NotRegexp(t, "Larkspur|97477", kept)
	for _, text := range kept {
		assert.Regexp(t, "(?i)springfield", text)
	}
	digests, err := key.Digests(address)
	require.NoError(t, err)
	erased, err := NewErased(key, digests)
	require.NoError(t, err)
	assert.Regexp(t, `^\[REDACTED:erased\], Springfield`, erased.Rewrite(kept[0]))
}

func TestTheKeepList(t *testing.T) {
	var keep KeepList
	for _, entry := range []string{"(800) 555-0100", "@Acme.example", "10.0.0.0/8", "kind:birth_date"} {
		require.NoError(t, keep.Add(entry))
	}
	kept := `{"phone":"+1 800 555 0100","email":"ANNA@acme.example","dob":"1990-04-15","ip":"10.1.2.3"}`
	assert.Equal(t, kept, rewrite(&keep, kept)[0])
	assert.NotContains(t, rewrite(&keep, "anna@notacme.example")[0], "anna")
	assert.NotContains(t, rewrite(&keep, "from 11.1.2.3")[0], "11.1.2.3")
	require.ErrorContains(t, keep.Add("10.0.0.0/33"), "no range")
	require.ErrorContains(t, keep.Add("kind:secret"), "no kind that can be kept")
}

func TestErasedKnowsAValueAndItsSurrogateByDigestsAlone(t *testing.T) {
	for value, kind := range map[string]detect.Kind{
		"Ida Lovell": detect.Name, "ida@mail.example": detect.Email, "+1 415-555-0142": detect.Phone,
		"1990-04-15": detect.BirthDate, "418 Larkspur Road": detect.Address, "4242 4242 4242 4242": detect.Card,
	} {
		digests, err := key.Digests(value)
		require.NoError(t, err)
		erased, err := NewErased(key, digests)
		require.NoError(t, err)
		for _, form := range []string{value, strings.ToUpper(value), key.Of(kind, value)} {
			assert.Regexp(t, `^\{"a":"See \+?\[REDACTED:erased\] there"\}$`, erased.Rewrite(`{"a":"See `+form+` there"}`), form)
		}
		assert.Equal(t, "Ida Marsh, 418", erased.Rewrite("Ida Marsh, 418"))
	}
	_, err := key.Digests("a.")
	require.ErrorContains(t, err, "at least 3")
}

func TestWhatGivesAKnownNameAway(t *testing.T) {
	const profile = `{"name":"Marta Okonjo","email":"tentfan77@mail.example"}`
	for _, word := range []string{"mokonjo84", "okonjo_m", "martaokonjo", "Okonjoo", "okonjo84", "TentFan77"} {
		assert.Equal(t, "see "+key.Of(detect.Username, word)+".", rewrite(nil, "see "+word+".", profile)[0])
	}
	const ordinary = "The smart martial parts are in the info desk's customer service."
	assert.Equal(t, ordinary, rewrite(nil, ordinary, profile, "info@mail.example, customer.service@mail.example")[0])
}

func TestAChineseNameAndAddress(t *testing.T) {
	rewritten := rewrite(nil, "王先生您好，小明的包裹到了", `{"full_name":"王小明"}`)
	name := []rune(key.Of(detect.Name, "王小明"))
	assert.Equal(t, string(name[:1])+"先生您好，"+string(name[1:])+"的包裹到了", rewritten[0])
	assert.Regexp(t, `^\p{Han}{2}市\p{Han}{2}区\p{Han}{2}路\d\d号$`, key.Of(detect.Address, "北京市朝阳区建国路88号"))
}

func TestAWordCanBeWorkedBack(t *testing.T) {
	for _, word := range []string{"a", "li", "okonjo", "weißmüller", "петров", "王", "0", "99", "100"} {
		original, ok := key.originalWord(key.word(word))
		assert.True(t, ok)
		assert.Equal(t, word, original)
	}
	_, ok := key.originalWord("phoenix")
	assert.False(t, ok)
}

func TestAsRecordedFollowsWhatTheRecordingHolds(t *testing.T) {
	const prompt = "Call %s or help@acme.example about badge %s for %s. Ask for %s."
	sent := fmt.Sprintf(prompt, "+1 415-867-5309", "EMP-204816", "zorvan", "Dr. Ida Lovell")
	for _, phone := range []string{key.Of(detect.Phone, "+1 415-867-5309"), key.formerly(detect.Phone, "+1 415-867-5309")} {
		recorded := fmt.Sprintf(prompt, phone, key.Of("badge", "EMP-204816"), key.Of(detect.Name, "zorvan"), key.Of(detect.Name, "Dr. Ida")+" Lovell")
		assert.Equal(t, recorded, key.AsRecorded(sent, recorded))
		assert.NotEqual(t, recorded, key.AsRecorded(strings.Replace(sent, "5309", "5310", 1), recorded))
	}
}

func TestAMessageAndItsCallAgree(t *testing.T) {
	for _, c := range []struct{ message, call, gone string }{
		{"my address is 12 Larch Road, Denver CO 80203", `{"street":"12 Larch Road","city":"Denver","state":"CO","zip":"80203"}`, "Larch"},
		{"ship to 12 Larch Road apt 3", `{"street":"12 Larch Road","unit":"3"}`, "Larch"},
		{"ship to 1600 pennsylvania ave nw", `{"house_number":"1600","street":"pennsylvania ave nw"}`, "pennsylvania"},
		{"ship to 1600 pennsylvania ave nw apt 3", `{"street":"pennsylvania ave nw","unit":"3","note":"1600 pennsylvania ave nw apt 3"}`, "pennsylvania"},
		{"priyanka raghunathan, praghu77", `{"full_name":"priyanka raghunathan"}`, "raghu"},
		{"my name is élodie marchand", `{"full_name":"Elodie Marchand"}`, "lodie"},
		{"my name is Jürgen Weißmüller", `{"row":"WEISSMÜLLER"}`, "ller"},
		{"my name is Tina Alvarez, ORD-20931", `{"order_id":"ORD-20931"}`, "Alvarez"},
		{"it is lucy.marsh @ hotmail.com", `{"email":"lucy.marsh@hotmail.com"}`, "marsh"},
	} {
		rewritten := rewrite(&KeepList{}, c.message, c.call)
		var args map[string]string
		require.NoError(t, json.Unmarshal([]byte(rewritten[1]), &args))
		for _, value := range args {
			assert.Contains(t, fold(rewritten[0]), fold(value))
		}
		assert.NotContains(t, fold(rewritten[0]+rewritten[1]), fold(c.gone))
	}
}

func TestAFileKeepsItsYearAndEnding(t *testing.T) {
	assert.Equal(t, key.Of(detect.Name, "ida_lovell")+"_2026.pdf", rewrite(&KeepList{}, "ida_lovell_2026.pdf", `{"full_name":"Ida Lovell"}`)[0])
}
