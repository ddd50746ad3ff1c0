package surrogate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// pinForm is three to eight digits: a PIN, a card's security code or a one-time code.
var pinForm = regexp.MustCompile(`^\d([ -]?\d){2,7}$`)

// pins invents a PIN for each that the user gives and a call repeats, so that a
// replay can match the call. PINs are so few that anyone with the key could try
// them all, so the invented one depends only on how many came before it.
type pins struct {
	// spellings are in the order in which they were found.
	spellings    []string
	said, called []string
	invented     map[string]string
}

func (p *pins) learn(secret string) {
	if pinForm.MatchString(secret) && !slices.Contains(p.spellings, secret) {
		p.spellings = append(p.spellings, secret)
	}
}

func (p *pins) settle(key Key, stored *stored) {
	if p.invented != nil || len(p.spellings) == 0 {
		return
	}
	p.invented = map[string]string{}
	said, called := digitsIn(p.said), digitsIn(p.called)
	taken := map[string]bool{}
	for _, spelling := range p.spellings {
		taken[digitsOf(spelling)] = true
	}
	for _, spelling := range p.spellings {
		pin := digitsOf(spelling)
		if p.invented[pin] != "" || !strings.Contains(said, pin) || !strings.Contains(called, pin) {
			continue
		}
		const tries = 100
		for try := range tries {
			sum := key.Sum("pin", fmt.Appendf(nil, "%d %d", len(p.invented), try))
			digits := []byte{'1' + sum[0]%9} // so that it can be a JSON number
			for _, random := range sum[1:len(pin)] {
				digits = append(digits, '0'+random%10)
			}
			if invented := string(digits); !taken[invented] && !stored.words[invented] {
				p.invented[pin], taken[invented] = invented, true
				break
			}
		}
	}
}

func digitsIn(texts []string) string {
	var digits strings.Builder
	for _, text := range texts {
		digits.WriteString(digitsOf(text) + " ")
	}
	return digits.String()
}

// NoteCall shows the conversation the arguments of a tool call.
func (c *Conversation) NoteCall(args string) { c.pins.called = append(c.pins.called, args) }

// pin returns the surrogate of a secret that gets one.
func (c *Conversation) pin(secret string) (string, bool) {
	c.pins.settle(c.Key, &c.stored)
	invented := c.pins.invented[digitsOf(secret)]
	return laidOutAs(secret, invented), invented != "" && pinForm.MatchString(secret)
}

// WithoutPINs returns a text with only its PINs changed, so that no hash of it confirms a guess at one.
func (c *Conversation) WithoutPINs(text string) string {
	for _, spelling := range c.pins.spellings {
		if invented, ok := c.pin(spelling); ok {
			text = strings.ReplaceAll(text, spelling, invented)
		}
	}
	return text
}
