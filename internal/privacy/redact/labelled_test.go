package redact

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/testkit/genaitest"
)

// sample is a text as a span holds it, and the personal values in it.
type sample struct {
	Text   string
	Spans  []label
	syntax []label // the JSON around a chat's messages, whose words are not counted
}

type label struct {
	Start, End int
	Type       string
}

// labelKinds maps the publishers' labels to ours.
var labelKinds = map[string]string{
	"EMAIL_ADDRESS": "email", "email_address": "email", "PHONE_NUMBER": "phone", "phone_number": "phone",
	"CREDIT_CARD": "card", "credit_card": "card", "IBAN_CODE": "iban", "iban_code": "iban",
	"US_SSN": "ssn", "us_ssn": "ssn", "IP_ADDRESS": "ip", "ip_address": "ip",
	"PERSON": "name", "person": "name", "STREET_ADDRESS": "street", "password": "secret",
	"US_DRIVER_LICENSE": "id", "us_driver_license": "id", "us_passport": "id",
}

func publicSet(t *testing.T, file string) (samples []sample) {
	lines, err := os.ReadFile(genaitest.Corpus(t, "pii/"+file))
	require.NoError(t, err)
	for line := range bytes.Lines(lines) {
		var s sample
		require.NoError(t, json.Unmarshal(line, &s))
		for i := range s.Spans {
			s.Spans[i].Type = labelKinds[s.Spans[i].Type]
		}
		samples = append(samples, s)
	}
	return samples
}

var (
	inlineLabel = regexp.MustCompile(`(?s)⟦(\w+)\|(.*?)⟧`)
	speaker     = regexp.MustCompile(`(?m)^[UA]: `)
)

// labelledSet reads a file of testdata/labelled, whose README has the format.
func labelledSet(t *testing.T, path string) (samples []sample) {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	for marked := range strings.SplitSeq(string(data), "\n====\n") {
		var s sample
		marked = strings.TrimSpace(marked)
		roles := speaker.FindAllString(marked, -1)
		if len(roles) < 2 || !strings.HasPrefix(marked, roles[0]) {
			s.write(marked, func(text string) string { return text })
			samples = append(samples, s)
			continue
		}
		for i, message := range speaker.Split(marked, -1)[1:] {
			role := map[string]string{"U: ": "user", "A: ": "assistant"}[roles[i]]
			s.writeSyntax([]string{"[", `"},`}[min(i, 1)] + `{"role":"` + role + `","content":"`)
			s.write(strings.TrimSpace(message), jsonString.encode)
		}
		s.writeSyntax(`"}]`)
		samples = append(samples, s)
	}
	return samples
}

func (s *sample) writeSyntax(text string) {
	s.syntax = append(s.syntax, label{Start: len(s.Text), End: len(s.Text) + len(text)})
	s.Text += text
}

func (s *sample) write(marked string, encode func(string) string) {
	done := 0
	for _, m := range inlineLabel.FindAllStringSubmatchIndex(marked, -1) {
		s.Text += encode(marked[done:m[0]])
		value := encode(marked[m[4]:m[5]])
		s.Spans = append(s.Spans, label{len(s.Text), len(s.Text) + len(value), marked[m[2]:m[3]]})
		s.Text, done = s.Text+value, m[1]
	}
	s.Text += encode(marked[done:])
}

type share struct{ hits, total int }

func (s share) plus(hit bool) share {
	if s.total++; hit {
		s.hits++
	}
	return s
}

func (s share) value() float64 { return float64(s.hits) / float64(s.total) }

// otherWords is the entry of a score that counts the words outside all labels that were kept.
const otherWords = "other words kept"

var wordPattern = regexp.MustCompile(`\\[nrt]|[\pL\pN]+`)

// score counts a labelled value as found only if every letter and digit of it
// is in what find returns, and another word as kept only if none of it is.
func score(samples []sample, find func(sample) []label, wrong func(kind, value, around string)) map[string]share {
	shares := map[string]share{}
	for _, s := range samples {
		cover := func(labels []label) []bool {
			covered := make([]bool, len(s.Text))
			for _, l := range labels {
				copy(covered[l.Start:], slices.Repeat([]bool{true}, l.End-l.Start))
			}
			return covered
		}
		add := func(kind string, start, end int, right bool) {
			if shares[kind] = shares[kind].plus(right); !right {
				wrong(kind, s.Text[start:end], s.Text[max(0, start-90):min(len(s.Text), end+40)])
			}
		}
		found, labelled := cover(find(s)), cover(slices.Concat(s.Spans, s.syntax))
		for _, span := range s.Spans {
			whole := !slices.ContainsFunc(wordPattern.FindAllStringIndex(s.Text[span.Start:span.End], -1), func(word []int) bool {
				return s.Text[span.Start+word[0]] != '\\' && slices.Contains(found[span.Start+word[0]:span.Start+word[1]], false)
			})
			if span.Type != "" {
				add(span.Type, span.Start, span.End, whole)
			}
		}
		for _, word := range wordPattern.FindAllStringIndex(s.Text, -1) {
			if s.Text[word[0]] != '\\' && !slices.Contains(labelled[word[0]:word[1]], true) {
				add(otherWords, word[0], word[1], !slices.Contains(found[word[0]:word[1]], true))
			}
		}
	}
	return shares
}
