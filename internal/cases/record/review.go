package record

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
)

// The groups of a review, in the order of their likelihood.
const (
	Detected = "detected" // today's policy finds it
	Word     = "word"     // capitalised, and no everyday word
	Handle   = "handle"
	Number   = "number"
)

// ReviewGroups lists the groups.
var ReviewGroups = []string{Detected, Word, Handle, Number}

// ReviewHeadings name the groups for a reader.
var ReviewHeadings = map[string]string{Detected: "Found by today's policy", Word: "Unusual capitalised words", Handle: "Handles", Number: "Long numbers"}

// Suspect is a text in the recordings that looks personal, and is no surrogate.
type Suspect struct {
	Group string `json:"group"`
	// Kind is set for what was detected.
	Kind detect.Kind `json:"kind,omitzero"`
	Text string      `json:"text,omitzero"`
	// FromUser is set if a user's message has it.
	FromUser      bool `json:"fromUser"`
	Conversations int  `json:"conversations"`
	// Recording is the first that holds it.
	Recording string `json:"recording"`
}

// Review lists suspects by group. Within one, what a user said comes first, and
// then what is rare, since a business's own words are in many conversations.
type Review struct {
	Recordings int       `json:"recordings"`
	Suspects   []Suspect `json:"suspects"`
	// Truncated is set if there were more than maxSuspects.
	Truncated bool `json:"truncated,omitzero"`
}

const maxSuspects = 100_000

// ReviewStored reviews the stored recordings that selector picks.
func ReviewStored(ctx context.Context, db Reader, selector benchmark.Labels, options Protection) (*Review, error) {
	r := newReviewer(options)
	err := eachConversation(ctx, db, selector, func(ids []string, drafts []*draft) error {
		r.add(ids, drafts)
		return nil
	})
	return r.review(), err
}

// FirstSuspect reviews one text of a recording with these surrogates. It gives "" if nothing looks personal.
// It passes over a word that only starts sentences, or nearly every text that is not English would have one.
func FirstSuspect(text string, surrogates []string, options Protection) string {
	invented := map[string]bool{}
	addWords(invented, surrogates)
	withinSentences := sentenceStart.ReplaceAllString(text, " ")
	for _, suspect := range newReviewer(options).suspectsIn(text, surrogate.Unasked(), invented) {
		if suspect.Group != Word || strings.Contains(withinSentences, suspect.Text) {
			return suspect.Text
		}
	}
	return ""
}

var sentenceStart = regexp.MustCompile(`(^|[.!?\n])[^\pL\d]*[\pL\pM]+`)

type reviewer struct {
	settings   surrogate.Settings
	suspects   map[string]*Suspect
	recordings int
	truncated  bool
}

func newReviewer(options Protection) *reviewer {
	return &reviewer{settings: surrogate.Settings{Redactor: options.policy().Redactor(), Keep: &options.Keep}, suspects: map[string]*Suspect{}}
}

var (
	// runForm keeps a handle, a grouped number and "Isn't" whole.
	runForm    = regexp.MustCompile(`\+?\d{2,}(?:[ -]\d{2,})+\b|@?[\pL\pM\d]+(?:[_.][\pL\pM\d]+)*(?:['’]t\b)?`)
	wordForm   = regexp.MustCompile(`^\p{Lu}[\p{Ll}\pM]{2,}(\p{Lu}\p{Ll}+)?$`)
	handleForm = regexp.MustCompile(`^(@\pL[\w.]{2,}|\pL*\p{Ll}{3}[\pL_.]*\d{1,6}\pL*)$`)
	numberForm = regexp.MustCompile(`^\+?(\d[ -]?){6,}$`)
	dateForm   = regexp.MustCompile(`^(19|20)\d\d-\d\d(-\d\d( \d\d)?)?$`)
	letters    = regexp.MustCompile(`[\pL\pM]+|\d+`)
)

func groupOf(run string) string {
	switch {
	case wordForm.MatchString(run) && !detect.IsOrdinary(run):
		return Word
	case handleForm.MatchString(run):
		return Handle
	case numberForm.MatchString(run) && !dateForm.MatchString(run):
		return Number
	}
	return ""
}

// add reviews the turns of one conversation.
func (r *reviewer) add(ids []string, drafts []*draft) {
	r.recordings += len(drafts)
	invented, replies := map[string]bool{}, map[string]redact.Key{}
	for _, d := range drafts {
		addWords(invented, d.Redaction.Surrogates)
	}
	eachReply(drafts, func(reply string, key redact.Key) { replies[reply] = key })
	read, counted := map[string]bool{}, map[*Suspect]bool{}
	for i, d := range drafts {
		d.visit(func(text string) {
			if read[text] {
				return
			}
			read[text] = true
			key, fromUser := replies[text]
			for _, found := range r.suspectsIn(text, cmp.Or(key, surrogate.Unasked()), invented) {
				found.Recording = ids[i]
				if suspect := r.entryOf(found); suspect != nil {
					if suspect.FromUser = suspect.FromUser || fromUser; !counted[suspect] {
						counted[suspect] = true
						suspect.Conversations++
					}
				}
			}
		})
	}
}

func addWords(words map[string]bool, values []string) {
	for _, word := range letters.FindAllString(strings.ToLower(strings.Join(values, " ")), -1) {
		words[word] = true
	}
}

// isInvented is true of a surrogate, and of a handle whose letters are one.
func isInvented(text string, invented map[string]bool) bool {
	words := letters.FindAllString(strings.ToLower(text), -1)
	if named := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word[0] <= '9' }); len(named) > 0 {
		words = named
	}
	return !slices.ContainsFunc(words, func(word string) bool { return !invented[word] })
}

func (r *reviewer) suspectsIn(text string, key redact.Key, invented map[string]bool) (suspects []Suspect) {
	for _, found := range r.settings.Redactor.Find(text, key) {
		suspects = append(suspects, Suspect{Group: Detected, Kind: found.Kind, Text: found.Value})
	}
	detected := len(suspects)
	redact.Substitution{Find: func(matches []detect.Match, leaf string) []detect.Match {
		for _, run := range runForm.FindAllString(leaf, -1) {
			isPart := func(whole Suspect) bool { return strings.Contains(whole.Text, strings.TrimPrefix(run, "@")) }
			if group := groupOf(run); group != "" && !slices.ContainsFunc(suspects[:detected], isPart) {
				suspects = append(suspects, Suspect{Group: group, Text: strings.Clone(run)})
			}
		}
		return matches
	}}.Apply(text)
	return slices.DeleteFunc(suspects, func(found Suspect) bool {
		return isInvented(found.Text, invented) || r.settings.Spares(redact.Found{Kind: found.Kind, Value: found.Text})
	})
}

func (r *reviewer) entryOf(found Suspect) *Suspect {
	key := found.Group + " " + found.Text
	if r.suspects[key] == nil && len(r.suspects) < maxSuspects {
		r.suspects[key] = &found
	}
	r.truncated = r.truncated || r.suspects[key] == nil
	return r.suspects[key]
}

func (r *reviewer) review() *Review {
	review := &Review{Recordings: r.recordings, Truncated: r.truncated}
	for _, suspect := range r.suspects {
		review.Suspects = append(review.Suspects, *suspect)
	}
	origin := map[bool]int{true: 0, false: 1}
	slices.SortFunc(review.Suspects, func(a, b Suspect) int {
		return cmp.Or(slices.Index(ReviewGroups, a.Group)-slices.Index(ReviewGroups, b.Group), origin[a.FromUser]-origin[b.FromUser],
			a.Conversations-b.Conversations, cmp.Compare(a.Text, b.Text))
	})
	return review
}
