package record

import (
	"context"
	"regexp"
	"strings"
	"unicode"

	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/presidio"
)

// secondOpinion asks Presidio about each decoded text, once. After an error it
// finds nothing, and nothing more may be stored.
type secondOpinion struct {
	analyze func(text string) ([]presidio.Entity, error)
	err     error
	known   map[string][]detect.Match
	bytes   int
}

// maxKnownBytes of texts are remembered from one conversation to the next.
const maxKnownBytes = 32 << 20

func newSecondOpinion(ctx context.Context, client *presidio.Client) *secondOpinion {
	return &secondOpinion{
		analyze: func(text string) ([]presidio.Entity, error) { return client.Analyze(ctx, text) },
		known:   map[string][]detect.Match{},
	}
}

func (s *secondOpinion) beginConversation() {
	if s.bytes > maxKnownBytes {
		s.known, s.bytes = map[string][]detect.Match{}, 0
	}
}

// notWorthAsking matches a field's name, a status or a small number.
var notWorthAsking = regexp.MustCompile(`^\W*([a-z]+([A-Z][a-z]+|_[a-z]+)*|[\d.]{0,6})\W*$`)

func (s *secondOpinion) find(matches []detect.Match, text string) []detect.Match {
	found, known := s.known[text]
	if known || s.err != nil || (isASCII(text) && notWorthAsking.MatchString(text)) {
		return append(matches, found...)
	}
	var entities []presidio.Entity
	entities, s.err = s.analyze(text)
	for _, entity := range entities {
		match := detect.Match{Start: entity.Start, End: entity.End, Kind: entity.Kind()}
		if match.Kind == detect.Name {
			match.End = match.Start + len(nameIn(text[match.Start:match.End]))
		}
		if match.Kind != "" && match.End > match.Start && !insideMarker(text, match) {
			found = append(found, match)
		}
	}
	const entryBytes = 64
	s.known[strings.Clone(text)], s.bytes = found, s.bytes+len(text)+entryBytes
	return append(matches, found...)
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

var nameForm = regexp.MustCompile(`^\pL[\pL\pM]*([ .'’-]{1,2}\pL[\pL\pM]*)*`)

// nameIn returns the start of what a model took for a name, without the markup or
// possessive that it ran on into. Ids, codes and everyday words, which it often takes, give "".
func nameIn(entity string) string {
	name := nameForm.FindString(entity)
	rest := entity[len(name):]
	if rest != "" && (rest[0] == '_' || unicode.IsDigit(rune(rest[0]))) {
		name = name[:max(0, strings.LastIndexByte(name, ' '))]
	}
	name = strings.TrimSuffix(strings.TrimSuffix(name, "'s"), "’s")
	const longestCode = 4
	if detect.IsOrdinary(name) || (len(name) <= longestCode && name == strings.ToUpper(name)) {
		return ""
	}
	return name
}

func insideMarker(text string, match detect.Match) bool {
	start := strings.LastIndex(text[:min(len(text), match.End+len(detect.MarkerPrefix)-1)], detect.MarkerPrefix)
	return start >= 0 && start <= match.Start && match.End <= start+detect.MarkerLength(text[start:])
}
