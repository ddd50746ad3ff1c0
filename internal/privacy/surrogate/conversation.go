package surrogate

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// Settings say what a Conversation replaces.
type Settings struct {
	Key Key
	// Redactor finds values, and allows some. Without one, the built-in detectors do.
	Redactor *redact.Redactor
	Keep     *KeepList
	// Second is another detector, if there is one. It is asked more than once for a text.
	Second redact.Finder
}

var builtIn = redact.New(redact.Options{})

// Spares reports whether the keep-list or the policy lets a value stay.
func (s Settings) Spares(found redact.Found) bool {
	return s.Keep.Keeps(found) || s.Redactor.Allows(found)
}

// Conversation replaces the values of one conversation. It is first shown every
// text, so that a value which a key or a cue gives away in one place is also
// replaced where nothing announces it.
type Conversation struct {
	Settings
	phrases phrases
	names   names
	towns   towns
	phones  phones
	pins    pins
	stored  stored
	// dates maps the spellings of birth dates, in lower case, to their surrogates.
	dates map[string]string
	texts map[string]*reading
	// invented spares the keyed work for a value that recurs.
	invented  map[redact.Found]string
	explained map[string]bool
}

// reading is what is known of one text.
type reading struct {
	// key is the one under which most was found, and tried has them all.
	key        redact.Key
	tried      []redact.Key
	found      int
	hasAddress bool
	rewritten  *Rewritten
}

// Rewritten is a text after replacement, and the surrogates in it.
type Rewritten struct {
	Text       string
	Surrogates []string
}

// NewConversation starts with no value known but those to keep.
func NewConversation(settings Settings) *Conversation {
	settings.Redactor, settings.Keep = cmp.Or(settings.Redactor, builtIn), cmp.Or(settings.Keep, &KeepList{})
	return &Conversation{
		Settings: settings, phrases: newPhrases(), phones: newPhones(settings.Key), towns: towns{outside: map[string]bool{}, inStreet: map[string]bool{}},
		names: names{words: map[string]bool{}, accented: map[string]string{}, variants: map[string]detect.Kind{}},
		dates: map[string]string{}, texts: map[string]*reading{}, invented: map[redact.Found]string{},
	}
}

// Unasked returns the key of a conversation's text that answers no question.
var Unasked = sync.OnceValue(func() redact.Key { return redact.ReplyTo() })

// Learn notes the values in a text, which may be JSON.
func (c *Conversation) Learn(text string) {
	if c.texts[text] == nil {
		c.read(text, Unasked())
	}
}

// LearnReply notes the values in what the user said, under the key of what was
// asked. The text is rewritten under that key too, wherever it stands.
func (c *Conversation) LearnReply(reply string, key redact.Key) {
	if known := c.texts[reply]; known == nil || !slices.Contains(known.tried, key) {
		c.pins.said = append(c.pins.said, reply)
		c.read(reply, key)
	}
}

func (c *Conversation) read(text string, key redact.Key) {
	known, found := c.texts[text], c.Redactor.Find(text, key)
	if known == nil {
		known = &reading{}
		c.texts[text] = known
		c.askSecond(text)
	}
	if known.tried = append(known.tried, key); len(found) > known.found {
		known.key, known.found = key, len(found)
	}
	for _, each := range found {
		c.note(each)
		known.hasAddress = known.hasAddress || each.Kind == detect.Address
	}
}

func (c *Conversation) askSecond(text string) {
	if c.Second == nil {
		return
	}
	redact.Substitution{Find: func(matches []detect.Match, leaf string) []detect.Match {
		for _, m := range c.second(nil, leaf) {
			c.note(redact.Found{Kind: m.Kind, Value: strings.Clone(leaf[m.Start:m.End])})
		}
		return matches
	}}.Apply(text)
}

// second appends what the second detector finds, less what is spared.
func (c *Conversation) second(matches []detect.Match, leaf string) []detect.Match {
	if c.Second == nil {
		return matches
	}
	for _, m := range c.Second(nil, leaf) {
		if !c.Spares(redact.Found{Kind: m.Kind, Value: leaf[m.Start:m.End]}) {
			matches = append(matches, m)
		}
	}
	return matches
}

func (c *Conversation) note(found redact.Found) {
	if c.Keep.Keeps(found) {
		c.phrases.add("", found.Value) // so that no customer's name is replaced inside it
		return
	}
	_, isPartlyStored := c.stored.around(found, func(part string) string {
		if found.Kind == detect.Name {
			c.names.learn(part)
		}
		return part
	})
	if !isPartlyStored {
		c.learn(found.Kind, found.Value)
	}
}

// shortestPhrase is the length below which a value is too common to look for.
const shortestPhrase = 4

func (c *Conversation) learn(kind detect.Kind, value string) {
	plain := essence(value)
	switch kind {
	case detect.Name:
		c.names.learn(value)
		c.learnChinese(value)
		if first, _ := tokenAt(value, 0); len(fold(first.in(value))) == len(plain) {
			return
		}
	case detect.Address:
		c.learnAddress(value)
		return
	case detect.BirthDate:
		c.learnDate(value)
		return
	case detect.Username:
		c.learnHandle(value)
		return
	case detect.Email:
		c.learnMailbox(value)
	case detect.Secret:
		c.pins.learn(value)
	case detect.Phone:
		c.phones.learn(value)
		if number, ok := readPhone(value); ok && number.plan != nil && number.plan.trunk {
			for _, prefix := range []string{"", "0", number.plan.code} {
				c.phrases.add(kind, prefix+number.national)
			}
		}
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
		// With no comma after it, the street ends with the word that says what it is.
		if end := slices.IndexFunc(words[min(2, len(words)):], endsStreet) + 3; end > 2 && end < len(words) {
			c.phrases.add(detect.Address, strings.Join(words[:end], " "))
			c.phrases.add(detect.Address, strings.Join(words[1:end], " "))
		}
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
	actual, invented := spellings(written.date), spellings(c.Key.otherDay(written.date))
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
	c.Learn(text)
	known := c.texts[text]
	if known.rewritten != nil {
		return *known.rewritten
	}
	done := &Rewritten{}
	substitution := redact.Substitution{Find: c.find, Replace: func(found redact.Found) string {
		invented, known := c.invented[found]
		if !known {
			invented = c.surrogateOf(found)
			c.invented[found] = invented
		}
		if invented != found.Value && !strings.Contains(invented, detect.MarkerPrefix) {
			done.Surrogates = append(done.Surrogates, invented)
		}
		return invented
	}}
	if known.found > 0 {
		substitution.Detects = func(found redact.Found) bool { return !c.Keep.Keeps(found) }
	}
	var ok bool
	if done.Text, ok = c.Redactor.Substitute(substitution, text, known.key); !ok {
		*done = Rewritten{Text: redact.KindDepth.Marker()}
	}
	known.rewritten = done
	return *done
}

// Replaced yields each value that was replaced so far, in each of its spellings.
func (c *Conversation) Replaced() iter.Seq[redact.Found] {
	return func(yield func(redact.Found) bool) {
		for found, invented := range c.invented {
			if invented != found.Value && !yield(found) {
				return
			}
		}
	}
}

// Count adds to counts the distinct values of each kind that were replaced so far.
func (c *Conversation) Count(counts map[detect.Kind]int) {
	distinct := map[redact.Found]bool{}
	for found := range c.Replaced() {
		distinct[redact.Found{Kind: c.kindOf(found), Value: identity(found.Value)}] = true
	}
	for found := range distinct {
		counts[found.Kind]++
	}
}

var endsInDomain = regexp.MustCompile(`\S@[\pL\d-]+(\.[\pL\d-]+)+$`)

// kindOf gives one kind, and so one surrogate, to a number that is a phone in one place and an account in another.
func (c *Conversation) kindOf(found redact.Found) detect.Kind {
	if isWordForWord(found.Kind) && endsInDomain.MatchString(found.Value) {
		return detect.Email // a name that ran on into an address
	}
	known := c.phrases.byEssence[essence(found.Value)]
	if known == nil || known.kind == "" || found.Kind == detect.Secret || found.Kind == detect.Email {
		return found.Kind
	}
	if isWordForWord(found.Kind) && isWordForWord(known.kind) && known.kind != detect.Address {
		if found.Kind == detect.Username && strings.Contains(found.Value, " ") {
			return detect.Name // as marta.okonjo@ spells it
		}
		return found.Kind
	}
	return known.kind
}

func (c *Conversation) surrogateOf(found redact.Found) string {
	found.Kind = c.kindOf(found)
	if invented, ok := c.stored.around(found, func(part string) string { return c.Key.Of(found.Kind, part) }); ok {
		return invented
	}
	switch found.Kind {
	case detect.BirthDate:
		if written, ok := readDate(found.Value); ok && written.ambiguous && c.dates[fold(found.Value)] != "" {
			return c.dates[fold(found.Value)]
		}
	case detect.Name:
		return orMarker(found.Kind, found.Value, c.Key.Of(found.Kind, c.names.inOneSpelling(found.Value)))
	case detect.Address:
		return c.address(found.Value)
	case detect.Phone:
		return orMarker(found.Kind, found.Value, c.phones.of(found.Value))
	case detect.Secret:
		if invented, ok := c.pin(found.Value); ok {
			return invented
		}
	}
	return c.Key.Of(found.Kind, found.Value)
}

// find appends where a decoded text repeats what was learned.
func (c *Conversation) find(matches []detect.Match, text string) []detect.Match {
	matches = c.second(matches, text)
	if len(c.phrases.byEssence)+len(c.names.words) == 0 {
		return matches
	}
	runEnd := 0
	for t, more := tokenAt(text, 0); more; t, more = tokenAt(text, t.end) {
		if n := detect.MarkerLength(text[max(0, t.start-1):]); n > 0 {
			t.end = t.start - 1 + n
			continue
		}
		match, ok := c.phrases.longestAt(text, t)
		if t.start >= runEnd && len(c.names.words) > 0 {
			if runEnd = handleEnd(text, t); !ok || match.End < runEnd {
				if kind := c.names.variantOf(text[t.start:runEnd]); kind != "" {
					match, ok = detect.Match{Start: t.start, End: runEnd, Kind: kind}, true
				}
			}
		}
		if !ok {
			match = detect.Match{Start: t.start, Kind: detect.Name}
			match.End, ok = c.names.at(text, t)
		}
		if !ok {
			continue
		}
		if match.Kind == detect.Name || match.Kind == detect.Username {
			match.End = beforeEmail(text, match)
		}
		if t.end = match.End; match.Kind != "" && !c.isAllowed(text, match) {
			matches = append(matches, match)
		}
	}
	return matches
}

// isAllowed reports whether the policy lets a match stay, or the e-mail address that it is part of.
func (c *Conversation) isAllowed(text string, match detect.Match) bool {
	if c.Redactor.Allows(redact.Found{Kind: match.Kind, Value: text[match.Start:match.End]}) {
		return true
	}
	address := emailAround(text, match)
	return address != "" && c.Redactor.Allows(redact.Found{Kind: detect.Email, Value: address})
}
