package redact

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/testkit/genaitest"
)

// labelKinds maps the publishers' labels to ours.
var labelKinds = map[string]string{
	"EMAIL_ADDRESS": "email", "email_address": "email", "PHONE_NUMBER": "phone", "phone_number": "phone",
	"CREDIT_CARD": "card", "credit_card": "card", "IBAN_CODE": "iban", "iban_code": "iban",
	"US_SSN": "ssn", "us_ssn": "ssn", "IP_ADDRESS": "ip", "ip_address": "ip",
	"PERSON": "name", "person": "name", "STREET_ADDRESS": "address", "password": "password",
	"US_DRIVER_LICENSE": "licence, passport", "us_driver_license": "licence, passport", "us_passport": "licence, passport",
}

type share struct{ hits, total int }

func (s *share) add(hit bool) {
	s.total++
	if hit {
		s.hits++
	}
}

func (s *share) join(other share) { s.hits, s.total = s.hits+other.hits, s.total+other.total }

func (s share) value() float64 { return float64(s.hits) / float64(s.total) }

var wordPattern = regexp.MustCompile(`[\pL\pN]+`)

// score counts a labelled value as found only if every letter and digit of it
// is redacted, and a word outside all labels as kept only if none of it is.
func score(t *testing.T, file string, rules []Rule) (found map[string]share, kept share) {
	lines, err := os.ReadFile(genaitest.Corpus(t, "pii/"+file))
	require.NoError(t, err)
	scope := New(Options{Rules: rules}).Scope()
	defer scope.Close()
	found = map[string]share{}
	for line := range bytes.Lines(lines) {
		var sample struct {
			Text  string
			Spans []struct {
				Start, End int
				Type       string
			}
		}
		require.NoError(t, json.Unmarshal(line, &sample))
		scope.Begin(nil, ActiveRules{Finding: RuleSet(1)<<len(rules) - 1})
		scope.Read(sample.Text, Key{})
		redacted, labelled := make([]bool, len(sample.Text)), make([]bool, len(sample.Text))
		for _, f := range scope.uncovered(scope.next(sample.Text, Key{})) {
			copy(redacted[f.start:], slices.Repeat([]bool{true}, int(f.end-f.start)))
		}
		for _, span := range sample.Spans {
			copy(labelled[span.Start:], slices.Repeat([]bool{true}, span.End-span.Start))
			whole := true
			for _, word := range wordPattern.FindAllStringIndex(sample.Text[span.Start:span.End], -1) {
				whole = whole && !slices.Contains(redacted[span.Start+word[0]:span.Start+word[1]], false)
			}
			if kind, ok := labelKinds[span.Type]; ok {
				tally := found[kind]
				tally.add(whole)
				found[kind] = tally
			}
		}
		for _, word := range wordPattern.FindAllStringIndex(sample.Text, -1) {
			if !slices.Contains(labelled[word[0]:word[1]], true) {
				kept.add(!slices.Contains(redacted[word[0]:word[1]], true))
			}
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(found)) {
		t.Logf("%-18s %4d of %4d  %.3f", kind, found[kind].hits, found[kind].total, found[kind].value())
	}
	t.Logf("other words kept   %d of %d  %.4f", kept.hits, kept.total, kept.value())
	return found, kept
}

// With -v this prints the figures in docs/redaction.md.
func TestRecallOnPublicSets(t *testing.T) {
	for _, file := range []string{"presidio.jsonl", "privy.jsonl"} {
		t.Log(file)
		found, kept := score(t, file, nil)
		assert.GreaterOrEqual(t, kept.value(), 0.99)
		var shaped share
		for _, kind := range []string{"email", "phone", "card", "iban", "ssn", "ip"} {
			shaped.join(found[kind])
		}
		assert.GreaterOrEqual(t, shaped.value(), 0.95)

		t.Log(file, "with the name list")
		found, _ = score(t, file, []Rule{{NameList: true}})
		assert.Greater(t, found["name"].value(), 0.65)
	}
}
