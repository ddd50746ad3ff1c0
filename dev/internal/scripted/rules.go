package scripted

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
)

// refusal is an error that has a status or a code of its own.
type refusal struct {
	status        int
	code, message string
}

func (r refusal) Error() string { return r.message }

func refusalOf(err error) refusal {
	refused := refusal{status: http.StatusBadRequest, message: err.Error()}
	errors.As(err, &refused)
	return refused
}

// pairResults gives each result its call. Each call needs exactly one result. Only
// Responses lets anything come between them, and Messages and Gemini want all of a
// round's results in the next message.
func (r *Request) pairResults() error {
	var open []Message
	for i, message := range r.Messages {
		if len(open) > 0 && !r.mayFollow(open[0], message) {
			break
		}
		switch message.Role {
		case "call":
			open = append(open, message)
		case "tool":
			// Gemini's calls may have no ids, and then pair by name and order.
			found := slices.IndexFunc(open, func(call Message) bool {
				return call.ID == message.ID && call.Name == cmp.Or(message.Name, call.Name)
			})
			if found < 0 {
				return fmt.Errorf("no call found for the result %q", cmp.Or(message.ID, message.Name))
			}
			r.Messages[i].Call = open[found].Call
			open = slices.Delete(open, found, found+1)
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("no result found in its place for the call %q", cmp.Or(open[0].ID, open[0].Name))
	}
	return nil
}

// mayFollow reports whether a message may come while a call has no result.
func (r *Request) mayFollow(call, message Message) bool {
	if r.API == Responses || message.place == call.place {
		return true
	}
	return message.Role == "tool" && (r.API == Chat || message.place == call.place+1)
}

// checkThoughts wants each of this turn's calls behind the thought that led to it.
func (r *Request) checkThoughts(given map[string]string) error {
	if r.API == Gemini {
		return r.checkSignatures()
	}
	for _, message := range r.Messages[r.turnStart():] {
		if thought := given[message.ID]; r.reasons && message.Role == "call" && thought != "" && message.thought != thought {
			return fmt.Errorf("the call %q was sent without the reasoning that led to it", message.ID)
		}
	}
	return nil
}

// sign begins with the characters in which the two base64 alphabets differ.
func sign(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "+/+/" + base64.StdEncoding.EncodeToString(sum[:])
}

// choice is a request's tool_choice.
type choice struct {
	forbidden, forced bool
	// among is empty when any tool will do.
	among []string
}

func (r *Request) checkChoice() error {
	if r.choice.forced && len(r.Tools) == 0 {
		return errors.New("a tool is required, and none is offered")
	}
	for _, name := range r.choice.among {
		if !r.Offers(name) {
			return fmt.Errorf("the required tool %q is not offered", name)
		}
	}
	return nil
}

// obey drops the calls that the request does not allow. If it requires one and none
// is left, the model calls the first tool that it may, with no arguments.
func (r Request) obey(answer Answer) Answer {
	answer.Calls = slices.DeleteFunc(slices.Clone(answer.Calls), func(call Call) bool {
		return r.choice.forbidden || len(r.choice.among) > 0 && !slices.Contains(r.choice.among, call.Name)
	})
	if r.choice.forced && len(answer.Calls) == 0 && answer.failure == 0 {
		return Use(slices.Concat(r.choice.among, r.Tools)[0], nil)
	}
	return answer
}
