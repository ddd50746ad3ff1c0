package service

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

const longestSaid = 16 << 10

// Error is a turn that ended with no answer.
type Error struct {
	// Cause holds no case text.
	Cause string
	// IsCutOff says that the connection failed, so the service may have died.
	IsCutOff bool

	said, thrown string
}

func (e *Error) Error() string { return e.Cause }

// Said is the reply or the connection's error, for the worker's log. It is empty if Thrown has it all.
func (e *Error) Said() string {
	if said := strings.TrimSpace(e.said); said != e.thrown {
		return fmt.Sprintf("%.*s", longestSaid, said)
	}
	return ""
}

// Thrown is the agent's own error, as another entry would have thrown it. It leaves
// the service's status out, which grading would take for the model provider's.
func (e *Error) Thrown() string {
	return fmt.Sprintf("%.*s", longestSaid, cmp.Or(e.thrown, "the agent gave no answer"))
}

func reported(said string) *Error {
	return &Error{Cause: "the service reported an error", said: said, thrown: messageIn(said)}
}

func messageIn(said string) string {
	value := parse(said)
	for _, path := range []string{"error.message", "errorText", "message", "detail", "error"} {
		if message := value.Get(path); message.Type == gjson.String {
			return message.Str
		}
	}
	return strings.TrimSpace(said)
}

const (
	checkURL     = ": check the path of entry.http.url"
	checkHeaders = ": if it needs a token, give it in entry.http.headers"
	// passedOn is for a framework such as Express, which answers with the status of a client's error.
	passedOn = ", which it seems to have got from its model's API"
)

var statusAdvice = map[int]string{
	http.StatusNotFound: checkURL, http.StatusMethodNotAllowed: checkURL,
	http.StatusUnauthorized: checkHeaders, http.StatusForbidden: checkHeaders,
	http.StatusUnprocessableEntity: ": check entry.http.body",
}

func refusedWith(status int, body string) *Error {
	e := reported(body)
	e.Cause = fmt.Sprintf("the service answered with status %d", status)
	switch {
	case status/100 == 3:
		e.Cause += ", a redirect that is not followed"
	case strings.Contains(body, fmt.Sprintf("Error: %d ", status)) || strings.Contains(body, fmt.Sprintf("Error code: %d ", status)):
		e.Cause += passedOn
	default:
		e.Cause += statusAdvice[status]
	}
	// A web framework's stock reply is its status over again.
	const mostPadding = 16
	phrase := strings.ToLower(http.StatusText(status))
	isStock := strings.Contains(strings.ToLower(e.thrown), phrase) && len(e.thrown) <= len(phrase)+mostPadding
	if isStock || strings.HasPrefix(e.thrown, "<") || parse(e.thrown).IsObject() {
		e.thrown = ""
	}
	return e
}
