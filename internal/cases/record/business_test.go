package record

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

func chatsUnder(prompt string) (lines string) {
	for _, question := range []string{"Where is my tent?", "Cancel my stove.", "Are you open?"} {
		lines += chat(system(prompt), user(question), assistant("One moment."))
	}
	return lines
}

func TestWhatASharedPromptKeeps(t *testing.T) {
	for _, c := range []struct{ prompt, gone, staying string }{
		{
			"You are Ava Lindqvist, an agent of a shop. Customers can reach us at care@fernhill.example or 415-555-0188.\n" +
				`Signed-in customer: {"name": "Marta Okonjo", "email": "info@okonjo-tents.example", "phone": "212-555-0132"}`,
			"Marta|okonjo|212-555-0132", "Ava Lindqvist|care@fernhill.example|415-555-0188",
		},
		{
			"## Customer\n\nEmail: sales@mailbox.example\nPhone: 1-800-555-0132\nAddress: 18 Alder Grove Road, Dayton, OH 45402\n\n" +
				"Our returns address is 400 Harbor Street, Tacoma, WA 98402. Escalate to j.reyes@fernhill.example.",
			"mailbox|800-555-0132|Alder", "400 Harbor Street, Tacoma, WA 98402|j.reyes@fernhill.example",
		},
		{"You are the support agent helping Marta Okonjo (mo77@mailbox.example, 212-555-0132).", "Marta|mailbox|212-555-0132", "support agent"},
		{"You are Marta Okonjo's assistant. Her email is hello@mailbox.example.", "Marta|Okonjo|mailbox", "assistant"},
		{"Our customer's phone is 212-555-0132. The user wrote to support from mo77@mailbox.example.", "212-555-0132|mailbox", "phone is"},
		{"Our records show the address 18 Alder Grove Road, Dayton, OH 45402.", "Alder", "Our records"},
		{"Be brief.\nmo77@mailbox.example\n212-555-0132", "mailbox|212-555-0132", "Be brief."},
		{"Tell the user to write to help@fernhill.example. Customer service: 415-555-0188.", "", "help@fernhill.example|415-555-0188"},
		{"Our card is 4242 4242 4242 4242, our date of birth 1984-03-17, and our SSN, for example, 219-09-9999.", "4242 4242 4242|1984|219-09", "Our card"},
		{"Call us at 212-555-0132.\nThe customer's phone: 212-555-0132", "212-555-0132", "Call us"},
	} {
		_, recordings := newLibrary(t).record(Options{}, chatsUnder(c.prompt))
		assertText(t, recordings, c.gone, c.staying)
	}
}

func TestTheKeptValuesAreListed(t *testing.T) {
	const prompt = "Our desk is help@acme.example. The customer's e-mail is ida@mail.example."
	result, _ := newLibrary(t).record(Options{}, chatsUnder(prompt))
	assert.Equal(t, []Kept{{detect.Email, "help@acme.example"}}, result.Kept)
	assert.Contains(t, strings.Join(result.Notes, "\n"), "--keep")
}
