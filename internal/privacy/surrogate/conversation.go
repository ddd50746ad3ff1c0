package surrogate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// Conversation replaces the values of one conversation. It is first shown every
// text, so that a value which a key or a cue gives away in one place is also
// replaced where nothing announces it.
type Conversation struct {
	key     Key
	keep    *KeepList
	phrases phrases
	names   names
	towns   towns
	// dates maps the spellings of birth dates, in lower case, to their surrogates.
	dates map[string]string
	texts map[string]*Rewritten // nil for a text that was only read
	// invented spares the keyed work for a value that recurs.
	invented map[redact.Found]string
}

// Rewritten is a text after replacement, and the surrogates in it.
type Rewritten struct {
	Text       string
	Surrogates []string
}

// NewConversation starts with no value known but those to keep.
func NewConversation(key Key, keep *KeepList) *Conversation {
	return &Conversation{
		key: key, keep: keep, phrases: newPhrases(), names: names{}, towns: towns{outside: map[string]int{}},
		dates: map[string]string{}, texts: map[string]*Rewritten{}, invented: map[redact.Found]string{},
	}
}

// Learn notes the values in a text, which may be JSON.
func (c *Conversation) Learn(text string) {
	if _, seen := c.texts[text]; seen {
		return
	}
	c.texts[text] = nil
	for _, found := range redact.Find(text) {
		if c.keep.Keeps(found) {
			c.phrases.add("", found.Value) // so that no customer's name is replaced inside it
		} else {
			c.learn(found.Kind, found.Value)
		}
	}
}

var (
	asksBirthDate = regexp.MustCompile(`(?i)birth|\bborn\b|\bdob\b`)
	anyDate       = regexp.MustCompile(`\b(\d{4}-\d\d?-\d\d?|\d\d?[/.-]\d\d?[/.-]\d{4}|[A-Za-z]{3,9}\.? \d\d?(st|nd|rd|th)?,? \d{4}|\d\d?(st|nd|rd|th)? (of )?[A-Za-z]{3,9},? \d{4})\b`)
)

// LearnReply notes the birth dates in the reply to a question that asked for
// one. Travel dates and the like, which are recent or to come, are not.
func (c *Conversation) LearnReply(question, reply string) {
	const lastYear = 2019
	if c.keep.KeepsKind(detect.BirthDate) || !strings.ContainsAny(reply, "12") || !asksBirthDate.MatchString(question) {
		return
	}
	for _, text := range anyDate.FindAllString(reply, -1) {
		if written, ok := readDate(text); ok && written.date.Year() <= lastYear {
			c.learnDate(text)
		}
	}
}

// shortestPhrase is the length below which a value is too common to look for.
const shortestPhrase = 4

func (c *Conversation) learn(kind detect.Kind, value string) {
	plain := essence(value)
	switch kind {
	case detect.Name:
		c.names.learn(value)
		if first, _ := tokenAt(value, 0); len(fold(first.in(value))) == len(plain) {
			return
		}
	case detect.Address:
		c.learnAddress(value)
		return
	case detect.BirthDate:
		c.learnDate(value)
		return
	case detect.Phone:
		if national := identity(value); len(national) == nationalDigits {
			c.phrases.add(kind, national)
		}
	}
	if len(plain) >= shortestPhrase {
		c.phrases.add(kind, value)
	}
}

// learnAddress looks for the street and the postal code elsewhere.
func (c *Conversation) learnAddress(value string) {
	c.towns.learn(value)
	for _, line := range linesOf(value) {
		if (digitsOf(line) == "" && !namesStreet(line)) || len(essence(line)) <= shortestPhrase {
			continue
		}
		c.phrases.add(detect.Address, line)
		words := strings.Fields(line)
		if last := words[len(words)-1]; len(digitsOf(last)) > shortestPhrase {
			c.phrases.add(detect.Address, last)
		} else if len(words) > 2 && isDigit(rune(words[0][0])) {
			c.phrases.add(detect.Address, strings.Join(words[1:], " "))
		}
	}
	if digitsOf(value) != "" && len(essence(value)) > shortestPhrase {
		c.phrases.add(detect.Address, value)
	}
}

func (c *Conversation) learnDate(value string) {
	written, ok := readDate(value)
	if !ok {
		return
	}
	c.phrases.add(detect.BirthDate, value)
	actual, invented := spellings(written.date), spellings(c.key.otherDay(written.date))
	// Of two layouts that read alike, as on the 4th of April, the first counts.
	for i, spelling := range slices.Backward(actual) {
		if _, known := c.dates[fold(spelling)]; !known || !written.ambiguous {
			c.dates[fold(spelling)] = invented[i]
		}
		c.phrases.add(detect.BirthDate, spelling)
	}
}

// Rewrite replaces the values in a text. One that is nested past the
// redactor's limits is destroyed whole.
func (c *Conversation) Rewrite(text string) Rewritten {
	if done := c.texts[text]; done != nil {
		return *done
	}
	done := &Rewritten{}
	var ok bool
	done.Text, ok = redact.Substitution{
		Find:    c.find,
		Detects: func(found redact.Found) bool { return !c.keep.Keeps(found) },
		Replace: func(found redact.Found) string {
			invented, known := c.invented[found]
			if !known {
				invented = c.surrogateOf(found)
				c.invented[found] = invented
			}
			if invented != found.Value && !strings.Contains(invented, detect.MarkerPrefix) {
				done.Surrogates = append(done.Surrogates, invented)
			}
			return invented
		},
	}.Apply(text)
	if !ok {
		*done = Rewritten{Text: redact.KindDepth.Marker()}
	}
	c.texts[text] = done
	return *done
}

func (c *Conversation) surrogateOf(found redact.Found) string {
	// A number that is a phone in one place and an account in another gets one surrogate.
	if known := c.phrases.byEssence[essence(found.Value)]; known != nil && known.kind != "" && found.Kind != detect.Secret && found.Kind != detect.Email {
		found.Kind = known.kind
	}
	if written, ok := readDate(found.Value); found.Kind == detect.BirthDate && ok && written.ambiguous {
		if invented, known := c.dates[fold(found.Value)]; known {
			return invented
		}
	}
	if found.Kind == detect.Address {
		return c.address(found.Value)
	}
	return c.key.Of(found.Kind, found.Value)
}

func (c *Conversation) find(matches []detect.Match, text string) []detect.Match {
	if len(c.phrases.byEssence)+len(c.names) == 0 {
		return matches
	}
	for t, more := tokenAt(text, 0); more; t, more = tokenAt(text, t.end) {
		if n := detect.MarkerLength(text[max(0, t.start-1):]); n > 0 {
			t.end = t.start - 1 + n
			continue
		}
		match, ok := c.phrases.longestAt(text, t)
		if !ok {
			match = detect.Match{Start: t.start, Kind: detect.Name}
			match.End, ok = c.names.at(text, t)
		}
		if !ok {
			continue
		}
		if match.Kind == detect.Name {
			match.End = beforeEmail(text, match)
		}
		if t.end = match.End; match.Kind != "" {
			matches = append(matches, match)
		}
	}
	return matches
}
