package record

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
)

var testKey = surrogate.NewKey(fixedSecret)

// allText joins what the recordings say, in lower case.
func allText(recordings []*benchmark.Sealed) string {
	var texts []string
	for _, recording := range recordings {
		texts = append(texts, must(draftOf(recording)).texts()...)
	}
	return strings.ToLower(strings.Join(texts, "\n"))
}

// assertText takes lists of texts with | between them.
func assertText(t *testing.T, recordings []*benchmark.Sealed, gone, staying string) {
	t.Helper()
	all := allText(recordings)
	for value := range strings.SplitSeq(gone, "|") {
		assert.True(t, value == "" || !strings.Contains(all, strings.ToLower(value)), "%s is in\n%s", value, all)
	}
	for value := range strings.SplitSeq(staying, "|") {
		assert.Contains(t, all, strings.ToLower(value))
	}
}

func recordPrivacy(t *testing.T, name string) []*benchmark.Sealed {
	_, recordings := newLibrary(t).record(Options{}, contentOf(t, "testdata/privacy/"+name+".jsonl"))
	return recordings
}

func TestChatsThatOnceKeptTheirCustomer(t *testing.T) {
	for name, want := range map[string]struct{ gone, staying string }{
		"name-as-reply": {"Marta|Okonjo", "my tent arrived torn|May I have your full name?|Fernhill Outdoor|One moment."},
		"same-customer-in-system-prompt": {
			"Marta|Okonjo|mailbox|415 555 0132|Alder|45402|1984-03-17|219-09-9999", "Fernhill Outdoor|cancel my stove order|It ships tomorrow",
		},
		"username-beside-email":   {"okonjo|mailbox", `"username"|Verified.`},
		"username-spells-name":    {"Marta|okonjo", "My name is|Found it."},
		"credentials-as-replies":  {"482913|Tadesse|219099999|4155550132|kq7zt2mw9xa", "I forgot my password|maiden name?"},
		"address-lower-case":      {"spring| hill|dayton|45402", "send the label to my house"},
		"pin-destroyed":           {"482913|REDACTED", "my pin is"},
		"other-languages":         {"Jürgen|Weißmüller|Alten Hafen|27568|Inés|Carrasco|612 345 678|王小明|13800138000|朝阳|建国", "ich heiße|me llamo|我叫|住在|电话"},
		"typo-of-known-name":      {"marta|okonjo", "sorry"},
		"surname-is-a-word":       {"Marta|Phoenix", "my name is"},
		"erase-leaves-first-name": {"Ingrith|Lovell", "I will sort it out"},
		"name-before-email":       {"Kavya|Laura|example.org", "Please renew loan L1."},
	} {
		t.Run(name, func(t *testing.T) { assertText(t, recordPrivacy(t, name), want.gone, want.staying) })
	}
}

func TestACallRepeatsWhatTheUserGave(t *testing.T) {
	for _, name := range []string{"username-beside-email", "username-spells-name", "pin-destroyed", "typo-of-known-name"} {
		recording := recordPrivacy(t, name)[0]
		call, said := stepsOf(recording, benchmark.StepTool)[0], strings.ToLower(textsOf(recording)[0])
		assert.False(t, call.LossyArgs, name)
		for field, value := range gjson.ParseBytes(call.Args).Map() {
			assert.Contains(t, recording.Redaction.Surrogates, value.String())
			for word := range strings.FieldsSeq(strings.ToLower(value.String())) {
				assert.Contains(t, said, word, "%s: %s", name, field)
			}
		}
	}
	args := gjson.ParseBytes(stepsOf(recordPrivacy(t, "username-beside-email")[0], benchmark.StepTool)[0].Args)
	assert.Regexp(t, "^"+regexp.QuoteMeta(args.Get("username").String())+`\.\w+@example\.com$`, args.Get("email").String())
}

func TestAReplyIsReadWithItsQuestionWhereverThatIs(t *testing.T) {
	const question = "May I have your full name?"
	for name, input := range map[string]string{
		"after other messages": chat(user("hi"), assistant(question), user("sure"), user("one moment"), user("zorvan quillfeather"), assistant("Thanks.")),
		"before a call":        chat(user("hi"), assistant(question), asks("c", "wait", `{}`), answers("c", "ok"), user("zorvan quillfeather"), assistant("Thanks.")),
		"in another trace": modelSpan(1, []string{user("hi")}, assistant(question), "session.id", "a") +
			modelSpan(2, []string{user("zorvan quillfeather")}, assistant("Thanks."), "session.id", "a"),
	} {
		t.Run(name, func(t *testing.T) {
			_, recordings := newLibrary(t).record(Options{}, input)
			assertText(t, recordings, "zorvan|quillfeather", question)
		})
	}
	_, recordings := newLibrary(t).record(Options{}, chat(user("hi"), assistant("What is your date of birth?"),
		user("March 17, 1984, and I fly on 2027-05-20"), asks("c", "find", `{"day":"1984-03-17"}`), answers("c", "ok"), assistant("Thanks.")))
	assertText(t, recordings, "1984", "2027-05-20")
}

func TestNothingStoredDependsOnAPIN(t *testing.T) {
	with := func(pin string) *benchmark.Sealed {
		return recordOne(t, Options{}, chat(user("my pin is "+pin), asks("c", "verify", `{"pin":`+pin+`}`), answers("c", "ok"), assistant("Done")))
	}
	assert.Equal(t, string(with("482913").Bytes), string(with("771204").Bytes))
	assert.Regexp(t, `^\{"pin":\d{6}\}$`, string(stepsOf(with("482913"), benchmark.StepTool)[0].Args))

	_, recordings := newLibrary(t).record(Options{}, chat(user("my pin is 1357"), asks("c", "verify", `{"pin":"1357"}`), answers("c", "wrong"), assistant("No."),
		user("then my pin is 2468"), asks("d", "verify", `{"pin":"2468","api_key":"80417752"}`), answers("d", "ok"), assistant("Yes.")))
	first, second := stepsOf(recordings[0], benchmark.StepTool)[0].Args, stepsOf(recordings[1], benchmark.StepTool)[0].Args
	assert.NotEqual(t, gjson.GetBytes(first, "pin").Str, gjson.GetBytes(second, "pin").Str)
	assert.Equal(t, "[REDACTED:secret]", gjson.GetBytes(second, "api_key").Str, "the user did not give it")
}

func TestTheCountsAreOfDistinctValues(t *testing.T) {
	line := chat(user("I am at ida@mail.example, or IDA@mail.example, or on +1 415 555 0132"), assistant("Is it bo@mail.example?"), user("No"), assistant("Fine"))
	result, _ := newLibrary(t).record(Options{}, line, strings.Replace(line, "Fine", "Good", 1))
	assert.Equal(t, map[detect.Kind]int{detect.Email: 4, detect.Phone: 2}, result.Replaced)
}

func under(t *testing.T, content policy.ContentMode, rules ...policy.Rule) Options {
	config := policy.DefaultConfig()
	config.Content, config.Rules = content, rules
	compiled, err := policy.New(config)
	require.NoError(t, err)
	return Options{Protection: Protection{Policy: compiled, Secret: fixedSecret}}
}

var (
	badges    = policy.Rule{Kind: "badge", Patterns: []string{`EMP-\d{6}`}, Keys: []string{"diagnosis"}}
	badgeChat = chat(user("My name is Anna Quillfeather, badge EMP-204816, and I have sarcoidosis. Tell anna.desk@acme.example or ida@mail.example."),
		asks("c", "file", `{"badge":"EMP-204816","diagnosis":"sarcoidosis"}`), answers("c", "ok"), assistant("Filed."))
)

func TestThePolicyAppliesToRecordings(t *testing.T) {
	recording := recordOne(t, under(t, policy.ContentDetect, badges, policy.Rule{Allow: []string{"anna.desk@acme.example"}}), badgeChat)
	assertText(t, []*benchmark.Sealed{recording}, "204816|sarcoidosis|Quillfeather|is Anna|ida@", "anna.desk@acme.example")
	args := gjson.ParseBytes(stepsOf(recording, benchmark.StepTool)[0].Args)
	assert.Regexp(t, `^EMP-\d{6}$`, args.Get("badge").Str)
	for _, value := range args.Map() {
		assert.Contains(t, textsOf(recording)[0], value.Str)
		assert.True(t, slices.Contains(recording.Redaction.Surrogates, value.Str))
	}

	passed := recordOne(t, under(t, policy.ContentPass, badges), badgeChat)
	assertText(t, []*benchmark.Sealed{passed}, "204816|sarcoidosis", "Anna Quillfeather|ida@mail.example")

	withheld := under(t, policy.ContentWithhold)
	_, err := Record(t.Context(), newLibrary(t), nil, withheld)
	require.ErrorContains(t, err, "`content: withhold`")
	withheld.Synthetic = true
	assert.Contains(t, string(recordOne(t, withheld, badgeChat).Bytes), "sarcoidosis")
}
