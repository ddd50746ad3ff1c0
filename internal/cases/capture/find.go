package capture

import (
	"html"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// find gives the place with the least beside a model's answer.
func (r *reply) find(answer string) (found place, isFound bool) {
	const telling = 20 // a shorter answer may be a word of another
	wanted, least := withoutSpace(answer), 0
	structured, err := jsonvalue.Parse([]byte(answer))
	isStructured := err == nil && gjson.Parse(answer).IsObject()
	for _, candidate := range r.places {
		text := r.text(candidate)
		if isStructured && len(text) <= 4*len(answer) {
			given, _ := jsonvalue.Parse([]byte(text))
			if _, extends := jsonvalue.Additions(structured, given); extends { // defaults may have been filled in
				return candidate, true
			}
		}
		text = withoutSpace(text)
		if wanted != "" && strings.Contains(text, wanted) && (len(wanted) >= telling || len(text) <= 2*len(wanted)) && (!isFound || len(text) < least) {
			found, least, isFound = candidate, len(text), true
		}
	}
	return found, isFound
}

// findReworked gives the text that is most like an answer which the service has cut, rendered or
// taken a member of. An echo of what the user said does not count.
func (r *reply) findReworked(answer, said string) (found place, isFound bool) {
	const fewestShared = 12
	wanted, best := runsOf(answer), 0
	for _, candidate := range r.places {
		text := r.text(candidate)
		if candidate.isStructure || strings.TrimSpace(text) == said {
			continue
		}
		own, shared := runsOf(text), 0
		for run := range own {
			if wanted[run] {
				shared++
			}
		}
		if lead := 2*shared - len(own); shared >= fewestShared && lead > best {
			found, best = candidate, lead
		}
	}
	return found, best > 0
}

var markup = regexp.MustCompile(`</?[A-Za-z][^<>]*>|[^\pL\pN]`)

// runsOf gives each few letters in a row, since not every script has spaces between its words.
func runsOf(text string) map[string]bool {
	const length = 5
	letters, runs := []rune(markup.ReplaceAllString(html.UnescapeString(text), "")), map[string]bool{}
	for i := length; i <= len(letters); i++ {
		runs[string(letters[i-length:i])] = true
	}
	return runs
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
