package record

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/store"
)

// earlierLibrary holds what the release before reply detection made of testdata/earlier/chats.jsonl.
func earlierLibrary(t *testing.T) (l library, ids []string) {
	l = newLibrary(t)
	for line := range strings.Lines(contentOf(t, "testdata/earlier/recordings.jsonl")) {
		recording := must(benchmark.OpenRecording([]byte(line)))
		_, err := l.AddRecordings(t.Context(), []*benchmark.Sealed{recording})
		require.NoError(t, err)
		ids = append(ids, recording.ID)
	}
	return l, ids
}

func (l library) all() (recordings []*benchmark.Sealed) {
	for _, info := range must(l.Recordings(l.t.Context(), benchmark.Labels{})) {
		recordings = append(recordings, must(l.Recording(l.t.Context(), info.ID)))
	}
	return recordings
}

func (l library) protect(options Protection) Protected {
	options.Secret = fixedSecret
	return must(ProtectAgain(l.t.Context(), l, benchmark.Labels{}, options))
}

func (l library) erase(values ...string) store.Erasure {
	key, digests, err := Digests(l.t.Context(), l, fixedSecret, values)
	require.NoError(l.t, err)
	return must(Erase(l.t.Context(), l, key, digests))
}

const earlierLeaks = "okonjo|Ingrith|Lovell"

func TestProtectingWhatAnEarlierReleaseStored(t *testing.T) {
	l, ids := earlierLibrary(t)
	before := l.all()
	assertText(t, before, "", earlierLeaks)

	assert.Len(t, l.protect(Protection{DryRun: true}).Successors, 3)
	require.Equal(t, before, l.all())

	result := l.protect(Protection{})
	assert.ElementsMatch(t, []string{ids[0], ids[1], ids[3]}, slices.Collect(maps.Keys(result.Successors)))
	after := l.all()
	assertText(t, after, earlierLeaks, "my stove arrived bent")
	for i, recording := range before {
		assert.Subset(t, after[i].Redaction.Surrogates, recording.Redaction.Surrogates)
		for _, surrogate := range recording.Redaction.Surrogates {
			assert.Equal(t, strings.Count(string(recording.Bytes), `"`+surrogate+`"`), strings.Count(string(after[i].Bytes), `"`+surrogate+`"`))
			assert.Contains(t, allText(after[i:i+1]), strings.ToLower(surrogate))
		}
	}
	_, err := l.Recording(t.Context(), ids[0])
	require.ErrorIs(t, err, store.ErrErased)
	assert.Empty(t, l.protect(Protection{}).Successors)

	again, _ := l.record(Options{}, contentOf(t, "testdata/earlier/chats.jsonl"))
	assert.Zero(t, again.Added)
	assert.Empty(t, again.Outdated)
	assert.Equal(t, after, l.all())
}

func TestProtectingWhatWasJustRecordedChangesNothing(t *testing.T) {
	l := newLibrary(t)
	l.record(Options{}, chatsUnder("You are Ava Lindqvist. Our desk is help@acme.example. The customer's phone is 212-555-0132."))
	for _, name := range []string{"credentials-as-replies", "address-lower-case", "pin-destroyed", "other-languages", "username-beside-email", "typo-of-known-name"} {
		l.record(Options{}, contentOf(t, "testdata/privacy/"+name+".jsonl"))
	}
	assert.Empty(t, l.protect(Protection{}).Successors)
}

func TestProtectingUnderANewRule(t *testing.T) {
	l := newLibrary(t)
	l.record(Options{}, badgeChat)
	result := l.protect(under(t, policy.ContentDetect, badges).Protection)
	assert.Equal(t, 2, result.Replaced["badge"])
	assert.Equal(t, string(recordOne(t, under(t, policy.ContentDetect, badges), badgeChat).Bytes), string(l.all()[0].Bytes))

	// What was replaced never comes back, even if asked for.
	l.record(Options{Replace: true}, badgeChat)
	require.Len(t, l.all(), 1)
	assertText(t, l.all(), "204816", "Filed.")
}

func TestRecordingAgainWhatAnEarlierReleaseStored(t *testing.T) {
	l, ids := earlierLibrary(t)
	chats := contentOf(t, "testdata/earlier/chats.jsonl")
	result, _ := l.record(Options{}, chats)
	assert.Equal(t, ids, result.Recordings)
	assert.Equal(t, []string{ids[0], ids[1], ids[3]}, result.Outdated)
	assert.Len(t, l.all(), len(ids))

	result, recordings := l.record(Options{Replace: true}, chats)
	assert.Len(t, result.Successors, 3)
	assert.Equal(t, recordings, l.all())
	assertText(t, recordings, earlierLeaks+"|REDACTED", "555-01")
	result, _ = l.record(Options{}, chats)
	assert.Empty(t, result.Outdated)
	assert.Zero(t, result.Added)
}

func TestWhatOnlyResemblesAStoredTurnIsRecorded(t *testing.T) {
	l := newLibrary(t)
	of := func(customer string) string {
		return chat(system(`Customer: {`+customer+`}`), user("Hello"), assistant("Hello"))
	}
	for _, customer := range []string{`"full_name":"Ida Lovell"`, `"full_name":"Bo Lund"`, `"phone":"415-555-0132"`, `"phone":"415-555-0133"`} {
		result, _ := l.record(Options{}, of(customer))
		assert.Equal(t, 1, result.Added, customer)
	}
	var keeping Options
	require.NoError(t, keeping.Keep.Add("Ida Lovell"))
	_, recordings := l.record(keeping, of(`"full_name":"Ida Lovell"`))
	assertText(t, recordings, "", "Ida Lovell")
}

func TestErasingANameTakesItsPartsInItsOwnConversations(t *testing.T) {
	chats := chat(user("Hi, Will here."), assistant("May I have your full name?"), user("Will Lovell"), assistant("I will sort it out, Mr Lovell.")) +
		chat(user("Who am I?"), asks("c", "me", `{}`), answers("c", `{"first_name":"Will","last_name":"Lovell"}`), assistant("You are Will.")) +
		chat(user("My name is Will Marsh"), assistant("Thanks, Will."))
	for name, options := range map[string]Options{"surrogates": {}, "real values": synthetic} {
		t.Run(name, func(t *testing.T) {
			l := newLibrary(t)
			_, before := l.record(options, chats)
			assert.Len(t, l.erase("Will Lovell").Successors, 3)
			after := l.all()
			assertText(t, after[:3], "Lovell|Will here|are Will|"+testKey.Of("name", "Will")+"|"+testKey.Of("name", "Lovell"), "I will sort it out")
			assert.Equal(t, before[3], after[3], "another customer has the same first name")

			result, recordings := l.record(options, chats)
			assert.Empty(t, result.Outdated)
			assert.Equal(t, after, recordings)
		})
	}
}

func TestErasingWhatAnEarlierReleaseStored(t *testing.T) {
	l, _ := earlierLibrary(t)
	assert.Len(t, l.erase("4155550132").Successors, 2)
	assert.NotRegexp(t, `415\W+\d{3}`, allText(l.all()))
	l.erase("Ingrith Lovell")
	assertText(t, l.all(), "Ingrith|Lovell", "I will sort it out")
}

func TestAReviewListsWhatIsLeft(t *testing.T) {
	l, ids := earlierLibrary(t)
	_, own := l.record(Options{}, chat(user("Ship Zylbrax to ida@mail.example under 7730 4412 98 by 2027-05-20, for tentfan99."), assistant("It is Fernhill time.")))
	suspects := map[string]Suspect{}
	for _, suspect := range must(ReviewStored(t.Context(), l, benchmark.Labels{}, Protection{})).Suspects {
		suspects[suspect.Text] = suspect
	}
	assert.Equal(t, map[string]Suspect{
		"mokonjo84":      {Detected, "username", "mokonjo84", true, 1, ids[0]},
		"Ingrith Lovell": {Detected, "name", "Ingrith Lovell", true, 1, ids[3]},
		"Ingrith":        suspects["Ingrith"],
		"Zylbrax":        {Word, "", "Zylbrax", true, 1, own[0].ID},
		"Fernhill":       {Word, "", "Fernhill", false, 2, ids[0]},
		"Outdoor":        suspects["Outdoor"],
		"tentfan99":      {Handle, "", "tentfan99", true, 1, own[0].ID},
		"7730 4412 98":   {Number, "", "7730 4412 98", true, 1, own[0].ID},
	}, suspects)
}
