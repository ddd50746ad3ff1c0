package detect

import "strings"

// topics is a set of the cues that name something which can be asked for.
type topics uint16

const (
	numberCues  = cueCard | cuePhone | cueNationalID | cueMemberID | cueBank | cueBirth | cuePIN | cuePostalCode
	askableCues = numberCues | cueAddress | cuePassword | cueSecurityAnswer | cueUsername | cueName
	// lastingCues have answers that are told by their looks, so that a later question does not end them.
	lastingCues = cueName | cueUsername | cueAddress
)

// topicsOf closes the gap between the cues that can be asked for.
func topicsOf(meaning cue) topics {
	meaning &= askableCues
	return topics(meaning%cueContact | meaning/cuePassword*cueContact)
}

func (t topics) has(meaning cue) bool { return t&topicsOf(meaning) != 0 }

// Dialogue is what the messages so far have asked for. It knows no roles: in a
// chat, messages cross, and a question is often followed by a "thanks" from
// either side before its answer comes. The zero value has asked nothing.
type Dialogue struct {
	just topics // by the last message
	open topics // by the last few
	age  uint16 // messages since the last that added to open
}

// packedDialogue lets a Key, which nearly every call is given, stay in a few registers.
type packedDialogue uint32

const topicBits = 13

var _ = [1 << topicBits]struct{}{}[askableCues%cueContact|askableCues/cuePassword*cueContact] // every topic fits

func (d Dialogue) pack() packedDialogue {
	return packedDialogue(d.just) | packedDialogue(d.open)<<topicBits | packedDialogue(d.age)<<(2*topicBits)
}

func (p packedDialogue) unpack() Dialogue {
	const all = 1<<topicBits - 1
	return Dialogue{just: topics(p & all), open: topics(p >> topicBits & all), age: uint16(p >> (2 * topicBits))}
}

// maxMessagesToAnswer is how long a question stays open.
const maxMessagesToAnswer = 4

// message is what the scans of one message have met.
type message struct {
	mentioned topics
	answered  topics // by a full name or a user name
}

// StartMessage prepares for the scans of one message's text.
func (s *Scanner) StartMessage() { s.message = message{} }

// EndMessage returns the dialogue after the message that was just scanned.
func (s *Scanner) EndMessage(d Dialogue, text string) Dialogue {
	if s.mentioned == 0 && d.open == 0 {
		return Dialogue{}
	}
	// A marker counts as the name that it replaced, so that redacting again finds no more.
	if strings.Contains(text, MarkerPrefix+string(Name)) {
		s.answered |= topicsOf(cueName)
	}
	if strings.Contains(text, MarkerPrefix+string(Username)) {
		s.answered |= topicsOf(cueUsername)
	}
	d.open &^= s.answered
	var asked topics
	if s.mentioned != 0 && len(text) <= terseBytes && !strings.Contains(text, MarkerPrefix) || isRequest(text) {
		if asked = s.mentioned; d.just == 0 {
			d.open &= topicsOf(lastingCues) // what came between was the answer
		}
	}
	d.just, d.open, d.age = asked, d.open|asked, d.age+1
	if asked != 0 {
		d.age = 0
	}
	if d.age >= maxMessagesToAnswer || d.open == 0 {
		return Dialogue{}
	}
	return d
}

// terseBytes is the length up to which to mention a thing is to ask for it: "and the name on the card".
const terseBytes = 120

// questionBytes is how much of the end of a message can hold its question.
const questionBytes = 800

var requestWords = vocabulary("request")

// isRequest reports whether a message asks for something, with or without a question mark.
func isRequest(text string) bool {
	text = strings.TrimSpace(text[max(0, len(text)-questionBytes):])
	if strings.Contains(text, "?") || strings.Contains(text, "？") || strings.Contains(text, "请") || strings.HasSuffix(text, ":") {
		return true
	}
	for w := range words(text) {
		if requestWords.has(w) {
			return true
		}
	}
	return false
}

var (
	ownWords         = newWordSet("my our mi mein meine mon mio meu mijn mój")
	otherAddresses   = newWordSet("email mail ip web mac wallet")
	accountWords     = newWordSet("account order card booking reservation person holder owner you")
	unaskedAfterward = newWordSet("reset change changed link policy type")
)

// mention notes a word that may be asking for a value, and reads the next turn
// if the text is a transcript of several.
func (s *Scanner) mention(w word, meaning cue) {
	text := s.text
	if len(text)-w.end > questionBytes && !s.asksHere(w) {
		return
	}
	before, after := wordBefore(text, w.start-1), wordAfter(text, w)
	switch {
	case ownWords.has(before) || ownWords.has(wordBefore(text, before.start-1)) && before.listed(filler|ordinary) && !before.listed(englishGrammar),
		unaskedAfterward.has(after), isJoined(text, w.start, w.end), isLabel(text, w):
		return
	case meaning.has(cueWho):
		if meaning = cueName; !w.is(text, "you") && !s.asksWho(w) {
			return
		}
	case meaning.has(cueUsername):
		meaning = cueUsername
	case meaning.has(cueAddress) && otherAddresses.has(before):
		return
	case meaning.has(cueName) && !s.asksPersonsName(w, before, after):
		return
	}
	asked := topicsOf(meaning)
	if len(text)-w.end <= questionBytes {
		s.mentioned |= asked
	}
	s.nextTurn(w, asked)
}

// isLabel reports whether w heads a value on its line.
func isLabel(text string, w word) bool {
	colon := skip(text, wordAfter(text, w).end, 2, func(c byte) bool { return c == '*' })
	if at(text, w.end) == ':' {
		colon = w.end
	}
	return at(text, colon) == ':' && at(text, skip(text, colon+1, 4, func(c byte) bool { return c == ' ' || c == '*' })) > ' '
}

var whoWords = newWordSet("speaking chatting talking calling for to this holder recipient i")

// asksWho tells "who am I speaking with" and "who is it for" from "who makes them".
func (s *Scanner) asksWho(w word) bool {
	for range 8 {
		w = wordAt(s.text, w.end+max(1, apostrophe(s.text, w.end)))
		if whoWords.has(w) && (w.length() > 4 || endsClause(s.text, w.end) || w.is(s.text, "i")) {
			return true
		}
	}
	return false
}

// maxQuestionBytes bounds the search for the end of a question.
const maxQuestionBytes = 120

func (s *Scanner) asksHere(w word) bool {
	return strings.IndexByte(s.text[w.end:min(len(s.text), w.end+maxQuestionBytes)], '?') >= 0
}

// asksPersonsName tells "your name" and "the name on the card" from "the product name" and "the name of the film".
func (s *Scanner) asksPersonsName(w, before, after word) bool {
	if after.is(s.text, "of") {
		for range 3 {
			if after = wordAfter(s.text, after); persons.has(after) || accountWords.has(after) || after.cue().has(cuePersonRole) {
				return true
			}
		}
		return false
	}
	return s.namesPerson(w) || !before.is(s.text, "s") && !before.listed(thingNoun) && roleOf(s.text[before.start:before.end]) != roleThing
}

// nextTurn reads what follows a question in a transcript: the next line, or what another speaker's label opens.
func (s *Scanner) nextTurn(w word, asked topics) {
	text := s.text
	mark := skip(text, w.end, maxQuestionBytes, func(c byte) bool { return c != '?' && c != '\n' })
	start := skip(text, mark+1, 8, func(c byte) bool { return c <= ' ' || c == '*' })
	speaker := wordAt(text, min(start, len(text)))
	labelled := speaker.length() > 0 && at(text, speaker.end) == ':'
	switch {
	case start >= len(text) || text[mark] != '?' && text[mark] != '\n':
		return
	case labelled && (text[mark] == '?' || speakers.has(speaker) && isRequest(text[skipBack(text, mark, maxQuestionBytes, func(c byte) bool { return c != '\n' }):mark])):
		start = skip(text, speaker.end+1, 4, func(c byte) bool { return c == ' ' || c == '*' })
	case text[mark] != '?' || s.registerAt(mark) == sourceCode:
		return
	case !strings.Contains(text[mark:start], "\n") && (len(text)-start > maxKeyInProse || strings.ContainsAny(text[start:], ".!?")):
		return // the asker goes on
	}
	end := skip(text, start, maxReplyBytes, func(c byte) bool { return c != '\n' })
	if s.turn.start != start {
		s.readTurn()
		s.turn = turn{start: start, end: end}
	}
	s.turn.asked |= asked
}

var speakers = newWordSet("user customer human client caller visitor guest patient me you u c a")

// turn is a reply inside the text that is being scanned.
type turn struct {
	start, end int
	asked      topics
}

// readTurn reads the pending turn, once all that its question asked for is known.
func (s *Scanner) readTurn() {
	if t := s.turn; t.asked != 0 {
		s.turn = turn{}
		s.reply(t.start, t.end, Dialogue{just: t.asked, open: t.asked})
	}
}
