package record

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
)

// That all prompts share a value does not make it the business's: they may all
// be one customer's. So the prompt must also present it as the business's, and
// nowhere as a customer's. Where it says neither, the value is replaced.

type owner int

const (
	unknownOwner owner = iota
	business
	customer
)

func cue(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.NewReplacer("\n", "", "\t", "").Replace(pattern))
}

var (
	customerWord = cue(`\b(customers?|users?|cliente?s?|callers?|members?|patients?|guests?|passengers?|subscribers?|tenants?|students?|
		employees?|shoppers?|buyers?|visitors?|holder|owner|profile|account|records?|crm|(signed|logged) in|on file|his|her|their|
		(talking|speaking|chatting) (to|with)|helping|assisting|serving|kunden?|kundin|nutzer|usuario|utilisateur|utente)\b|客户|用户`)
	// department has a word of customerWord, and means the business.
	department = cue(`\b(customer|client|member|guest|patient|user|account) (service|support|care|relations|success)s?\b`)
	// The next four end just before the value.
	ours = cue(`(\b(our|unser\w*|notre|nuestr[oa]|nostr[oa]|noss[oa]) ([\w-]+ ){0,3}(desk|line|hotline|number|phone|telephone|fax|address|e-?mail|inbox|
		mailbox|office|store|shop|warehouse|team|support|department|cent(er|re)|nummer|adresse|numéro|número|numero|correo|dirección)|
		\b(call|e-?mail|write to|write|reach|contact|text|phone|visit|find) us|\bwe are (at|located))\b\W*([\w']+\W+){0,2}$`)
	ofDepartment = cue(`\b(support|help ?desk|service desk|front desk|hotline|helpline|escalat\w+|headquarters|head office|warehouse|
		(store|shop|returns?) (address|phone|number|e-?mail)|returns|department|team|kundendienst|kundenservice|soporte|assistance)
		\b\W*((line|number|phone|e-?mail|address|desk|team|contact|hotline|is|at|on|to|via|by|go|goes|or|call|can be reached|issues|problems)\W+){0,4}$`)
	persona = cue(`\b(you are|you're|your name is|you are (called|named)|(assistant|agent|bot) (called|named)|(act|sign|sign off|yourself) as|
		(agent|assistant|bot|persona) name|persona|welcome to|you work at|du bist|du heißt|tu es|tu t'appelles|eres|te llamas)[\s:*"']*$`)
	example = cue(`(\b(such as|e\.g\.|for example|for instance)|(^|[\s"(])examples?"?:)[\s:,"'\[]*$`)
	// possessive gives the value to the customer who was just named.
	possessive = cue(`('s|’s|\b(his|her|their|from|is))\W+([\w-]+\W+){0,3}$|[:=>(]\W*$`)
	labelled   = cue(`[:=>|]\W*$`)
	tollFree   = regexp.MustCompile(`^\W*(1\W*)?8(00|88|77|66|55|44|33)\W*\d{3}\W*\d{4}$|^\W*0800`)
	// alternative is the value before this one in a list, which shares its owner.
	alternative = cue(`(\S+@\S+\w|\+?\(?\d[\d(). -]{6,}\d)(,|,? (or|and)( (call|phone|e-?mail|write to|on|at))?| /) $`)
	// verb shows that "our" is not said of the value, as in "our system has the address".
	verb = cue(`\b(the|this|an?|has|have|shows?|lists?|says?)\b`)
	// sentenceEnd leaves "e.g." and the like alone.
	sentenceEnd = regexp.MustCompile(`\n|[^.\s]{2}[.!?] |。`)
)

// contextBytes before a value are read for its owner.
const contextBytes = 2000

// ownerAt reads whose a value is from the text before and after it. people are
// the names in the prompt that are not the agent's own.
func ownerAt(found redact.Found, before, after string, people []string) owner {
	before = department.ReplaceAllString(strings.ReplaceAll(before[max(0, len(before)-contextBytes):], "_", " "), "support")
	sentence := before
	if ends := sentenceEnd.FindAllStringIndex(before, -1); len(ends) > 0 {
		sentence = before[ends[len(ends)-1][1]:]
	}
	namesCustomer := func(text string) bool {
		return customerWord.MatchString(text) || slices.ContainsFunc(people, func(name string) bool { return strings.Contains(text, name) })
	}
	isPublic := isPublicContact(found.Value)
	if listed := alternative.FindStringSubmatch(sentence); listed != nil && found.Kind != detect.Name {
		sentence, isPublic = strings.TrimSuffix(sentence, listed[0]), isPublic || isPublicContact(listed[1])
	}
	switch own := ours.FindString(sentence); {
	case example.MatchString(sentence):
		return business
	case found.Kind == detect.Name:
		if persona.MatchString(sentence) && !strings.HasPrefix(after, "'") && !strings.HasPrefix(after, "’") {
			return business
		}
		if namesCustomer(sentence) && labelled.MatchString(sentence) {
			return customer
		}
		return unknownOwner
	case own != "" && !namesCustomer(own) && !verb.MatchString(own):
		return business
	case namesCustomer(sentence):
		if isPublic && !possessive.MatchString(sentence) {
			return business
		}
		return customer
	case ofDepartment.MatchString(sentence):
		return business
	case labelled.MatchString(sentence) && namesCustomer(lastBlock(before)):
		return customer
	case isPublic:
		return business
	}
	return unknownOwner
}

func isPublicContact(value string) bool {
	return tollFree.MatchString(value) || (strings.Contains(value, "@") && surrogate.IsRoleMailbox(value))
}

// lastBlock returns the last paragraph, with the one before if that is its heading.
func lastBlock(text string) string {
	paragraphs := strings.Split(text, "\n\n")
	last := len(paragraphs) - 1
	if last > 0 && !strings.Contains(paragraphs[last-1], "\n") && !strings.HasSuffix(paragraphs[last-1], ".") {
		return paragraphs[last-1] + "\n" + paragraphs[last]
	}
	return paragraphs[last]
}

// businessKinds are those of which a business puts its own in a prompt.
var businessKinds = []detect.Kind{detect.Name, detect.Email, detect.Phone, detect.Address}

// ownersIn says whose each candidate in a prompt is.
func ownersIn(prompt string, redactor *redact.Redactor, isCandidate func(redact.Found) bool) map[redact.Found]owner {
	all := redactor.Find(prompt, surrogate.Unasked())
	owners := map[redact.Found]owner{}
	var people []string
	for _, kind := range businessKinds {
		for i, found := range all {
			if _, done := owners[found]; found.Kind != kind || done {
				continue
			}
			switch {
			case !isCandidate(found):
			case i > 0 && continuesAddress(prompt, all[i-1], found):
				owners[found] = owners[all[i-1]]
			default:
				owners[found] = ownerOf(found, prompt, people)
			}
			if kind == detect.Name && owners[found] != business {
				people = append(people, found.Value)
			}
		}
	}
	return owners
}

// continuesAddress reports whether a value is the town of the street before it, wherever it stands.
func continuesAddress(prompt string, street, town redact.Found) bool {
	if street.Kind != detect.Address || town.Kind != detect.Address {
		return false
	}
	together := 0
	for _, gap := range []string{", ", " ", "\n", ",\n"} {
		together += strings.Count(prompt, street.Value+gap+town.Value)
	}
	return together > 0 && together == strings.Count(prompt, town.Value)
}

// ownerOf lets one place that gives a value to a customer outweigh all others.
func ownerOf(found redact.Found, prompt string, people []string) (own owner) {
	for at := 0; own != customer; {
		offset := strings.Index(prompt[at:], found.Value)
		if offset < 0 {
			break
		}
		at += offset + len(found.Value)
		own = max(own, ownerAt(found, prompt[:at-len(found.Value)], prompt[at:], people))
	}
	return own
}

// keepAsBusiness adds a value of the business's to a keep-list. The agent also goes by its first name.
func keepAsBusiness(keep *surrogate.KeepList, found redact.Found) {
	keep.AddValue(found.Value)
	if first, _, _ := strings.Cut(found.Value, " "); found.Kind == detect.Name {
		keep.AddValue(first)
	}
}

// sharedValues finds the values that every system prompt has, and whose they are.
type sharedValues struct {
	redactor      *redact.Redactor
	values        map[redact.Found]owner // nil before the first prompt
	last          string
	conversations int
	// longest is the text of the only chat so far.
	longest string
}

// seeChat does not count a line that repeats or continues the only chat so far.
func (s *sharedValues) seeChat(chat *conversation) {
	if !s.see(chat.system) || s.conversations > 1 {
		return
	}
	var text strings.Builder
	text.WriteString(chat.system)
	for _, message := range chat.messages {
		text.WriteString(message.Content.Text() + "\x00")
	}
	switch {
	case s.longest != "" && strings.HasPrefix(s.longest, text.String()):
	case s.longest != "" && strings.HasPrefix(text.String(), s.longest):
		s.longest = text.String()
	default:
		s.longest, s.conversations = text.String(), s.conversations+1
	}
}

// see reports whether there was a prompt.
func (s *sharedValues) see(prompt string) bool {
	if prompt == "" || prompt == s.last || (s.values != nil && len(s.values) == 0) {
		return prompt != ""
	}
	common := ownersIn(prompt, s.redactor, func(found redact.Found) bool {
		_, isShared := s.values[found]
		return isShared || s.values == nil
	})
	for found, own := range common {
		common[found] = max(own, s.values[found])
	}
	s.values, s.last = common, prompt
	return true
}

// Kept is a value that stays as the business's own.
type Kept struct {
	Kind  detect.Kind `json:"kind"`
	Value string      `json:"value,omitzero"`
}

// addTo keeps the business's values. One conversation is too little to go by, so then none is kept.
func (s *sharedValues) addTo(keep *surrogate.KeepList) (kept []Kept, notes []string) {
	maps.DeleteFunc(s.values, func(found redact.Found, _ owner) bool { return keep.Keeps(found) })
	for found, own := range s.values {
		if own == business && s.conversations > 1 {
			keepAsBusiness(keep, found)
			kept = append(kept, Kept(found))
		}
	}
	slices.SortFunc(kept, func(a, b Kept) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Value, b.Value)) })
	if len(kept) > 0 {
		notes = append(notes, fmt.Sprintf("values that every system prompt shares were kept as the business's own: %d", len(kept)))
	}
	for found := range s.values {
		if !keep.Keeps(found) {
			return kept, append(notes, "the system prompt holds values that look personal, and they were replaced; name the business's own with --keep")
		}
	}
	return kept, notes
}
