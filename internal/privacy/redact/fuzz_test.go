package redact

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

var fuzzCached = New(Options{CacheBytes: 1 << 20})

func checkInvariants(t *testing.T, text string) {
	once := Text(text)
	require.Equal(t, once, Text(once), "redacting twice differs, for %q", text)
	if isJSONDocument(text) {
		require.True(t, json.Valid([]byte(once)), "%q became %q", text, once)
	}
	if utf8.ValidString(text) {
		require.True(t, utf8.ValidString(once), "%q became %q", text, once)
	}
	for range 3 {
		require.Equal(t, once, keeping(fuzzCached, text), "the cache changes the result for %q", text)
	}
	planted := Text("[" + quote(text) + `,"zq.planted@example.org"]`)
	require.NotContains(t, planted, "zq.planted", "%q hides its neighbour", text)
}

func allExamples() (inputs []string) {
	for _, texts := range examples {
		for _, example := range texts {
			input, _ := unmarked(example)
			inputs = append(inputs, input)
		}
	}
	slices.Sort(inputs)
	return inputs
}

func FuzzScanner(f *testing.F) {
	for _, input := range allExamples() {
		f.Add(input)
	}
	f.Add(history(3, `{"first_name":"Odile"}`))
	f.Fuzz(checkInvariants)
}

// Examples that are cut, joined and nested at random reach further than mutated bytes do in a short run.
func TestInvariantsOnSplicedExamples(t *testing.T) {
	random, inputs := rand.New(rand.NewPCG(1, 2)), allExamples()
	for range 4000 {
		var text strings.Builder
		for range 1 + random.IntN(4) {
			input := inputs[random.IntN(len(inputs))]
			if random.IntN(3) == 0 {
				input = input[:random.IntN(len(input))]
			}
			if random.IntN(4) == 0 {
				input = input[random.IntN(len(input)+1):]
			}
			text.WriteString(input + []string{"", " ", ", ", "\n", ":", "="}[random.IntN(6)])
		}
		spliced := text.String()
		for range random.IntN(3) {
			spliced = `[{"` + []string{"text", "name", "password", "address", "phone"}[random.IntN(5)] + `":` + quote(spliced) + `}]`
		}
		checkInvariants(t, spliced)
	}
}

var chatRounds = flag.Int("chats", 3000, "how many random chats to check")

// The detectors of prose look around a word in many ways, which the words of the examples reach in any order.
func TestInvariantsOnShuffledWords(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	all, _ := unmarked(strings.Join(chats, " "))
	asking, words := strings.Split(all, "¶"), strings.Fields(strings.ReplaceAll(all, "¶", " ")+" "+strings.Join(allExamples(), " "))
	for range *chatRounds {
		messages := []string{`{"content":` + quote(asking[random.IntN(len(asking))]) + `}`}
		for range 1 + random.IntN(3) {
			var text strings.Builder
			for i := range 1 + random.IntN(8) {
				if i > 0 {
					text.WriteString([]string{" ", " ", " ", " ", ", ", "\n", "? ", "", "'s "}[random.IntN(9)])
				}
				at := random.IntN(len(words) - 3)
				text.WriteString(strings.Join(words[at:at+1+random.IntN(3)], " "))
			}
			messages = append(messages, `{"content":`+quote(text.String())+`}`)
		}
		checkInvariants(t, "["+strings.Join(messages, ",")+"]")
	}
}

// A length limit can cut a text at any byte, and each detector looks ahead.
func TestEveryCutOfEveryExampleIsRead(t *testing.T) {
	redactor, asked := New(Options{}), ReplyTo("Your name, user name, address, birth date, PIN and security answer?")
	messages, _ := unmarked(strings.Join(chats, "¶"))
	for _, text := range append(allExamples(), strings.Split(messages, "¶")...) {
		for i := range len(text) {
			for _, key := range []Key{{}, asked} {
				require.NotPanics(t, func() {
					redactor.Find(text[:i], key)
					redactor.Find(text[i:], key)
				}, "%q cut at %d", text, i)
			}
		}
	}
}
