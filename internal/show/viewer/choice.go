package viewer

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxReasonLength = 500

// placeholders say nothing, whatever their capitals and punctuation.
var placeholders = []string{"why", "whythisisright", "reason", "yourreason", "text", "todo", "tbd", "fixme", "na"}

// choice is what a reader has filled into an offer's form.
type choice struct {
	reason string
	ticked map[string]bool
}

func choiceIn(form url.Values) choice { return choice{form.Get("reason"), setOf(form["case"])} }

// check asks more of a reason than the command does, since a form invites a stray key.
func (c choice) check() error {
	letters := slices.DeleteFunc([]rune(strings.ToLower(c.reason)), func(r rune) bool { return !unicode.IsLetter(r) })
	switch {
	case !utf8.ValidString(c.reason), utf8.RuneCountInString(c.reason) > maxReasonLength, strings.ContainsFunc(c.reason, unicode.IsControl):
		return fmt.Errorf("the reason must be one line of at most %d characters", maxReasonLength)
	case slices.Contains(placeholders, string(letters)), len(slices.Compact(letters)) < 2:
		return errors.New("the reason tells a reviewer nothing; say in your own words why the change is right")
	case len(c.ticked) == 0:
		return errors.New("no case is ticked")
	case len(c.ticked) > maxAccepted:
		return fmt.Errorf("more than %d cases are ticked", maxAccepted)
	}
	return nil
}

// restore fills the form in as the reader left it.
func (c choice) restore(o *offer) {
	o.Reason = c.reason
	for _, each := range o.cases() {
		each.Unticked = !c.ticked[each.ID]
	}
}

func setOf(names []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[name] = true
	}
	return set
}
