package surrogate

import (
	"strings"
	"unicode/utf8"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// roleWords name a mailbox or an account that is a function's, and no person's.
var roleWords = setOf(`accounts admin administrator aide assistance ayuda billing bookings care claims complaints concierge contact contacto
	customercare customerservice customersupport desk enquiries escalations feedback fraud guest hello help helpdesk hilfe info inquiries
	kontakt kundenservice legal noreply office orders press privacy refunds reservations returns root sales security service
	servicedesk soporte support team test user warranty`)

// IsRoleMailbox reports whether an e-mail address is of a function, as help@ and eu-support@ are.
func IsRoleMailbox(address string) bool {
	local, _, _ := strings.Cut(address, "@")
	for t := range tokens(local) {
		if roleWords[fold(t.in(local))] {
			return true
		}
	}
	return roleWords[essence(local)]
}

// learnHandle looks for a user name elsewhere. One of everyday words counts only as it was spelled.
func (c *Conversation) learnHandle(handle string) {
	plain := essence(handle)
	switch {
	case len(plain) < shortestPhrase || roleWords[plain]:
	case isEveryday(handle):
		c.phrases.addSpelling(detect.Username, handle)
	default:
		c.phrases.add(detect.Username, handle)
	}
}

// learnMailbox takes the local part of an e-mail address for a user name.
func (c *Conversation) learnMailbox(address string) {
	local, _, _ := strings.Cut(address, "@")
	local, _, _ = strings.Cut(local, "+")
	if plain := essence(local); plain != digitsOf(plain) && !detect.IsOrdinary(local) && (!isEveryday(local) || !IsRoleMailbox(local)) {
		c.learnHandle(local)
	}
}

func isEveryday(text string) bool {
	for t := range tokens(text) {
		if !detect.IsOrdinary(t.in(text)) {
			return false
		}
	}
	return true
}

// handleEnd returns where the run of letters, digits and inner punctuation ends that starts with a token.
func handleEnd(text string, t token) int {
	for {
		next, ok := tokenAt(text[:min(len(text), t.end+longestHandle)], t.end)
		if !ok || next.start-t.end > 1 || (next.start > t.end && !strings.ContainsAny(text[t.end:next.start], "._-")) {
			return t.end
		}
		if first, _ := utf8.DecodeRuneInString(next.in(text)); isIdeograph(first) || text[t.end] == '.' && fileEndings[fold(next.in(text))] {
			return t.end
		}
		t.end = next.end
	}
}

const longestHandle = 40

var fileEndings = setOf("pdf csv txt json xml html doc docx xls xlsx png jpg jpeg zip")

// variantOf returns the kind of a run that is none of the names but gives one
// away: a slip of the finger such as okonjoo, or a handle such as mokonjo84.
func (n *names) variantOf(run string) detect.Kind {
	if len(run) < shortestPhrase || len(run) > longestHandle {
		return ""
	}
	kind, known := n.variants[run]
	if !known {
		kind = n.judge(run)
		n.variants[strings.Clone(run)] = kind // the text may be a buffer of the walker's
	}
	return kind
}

func (n *names) judge(run string) detect.Kind {
	// In ida_lovell_12 the words are replaced as a name's, and the number is the business's.
	isPlain, end := true, -1
	for t := range tokens(run) {
		isPlain, end = isPlain && t.start != end && (isDigit(rune(run[t.start])) || n.words[fold(t.in(run))]), t.end
	}
	if isPlain || detect.IsOrdinary(run) {
		return ""
	}
	for _, name := range n.first {
		if detect.NearSpelling(run, name) {
			return detect.Name
		}
	}
	if detect.SpellsName(run, n.first) {
		return detect.Username
	}
	return ""
}
