package services

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/tmaxmax/go-sse"
)

type object = map[string]any

// route is how a service's own front end calls it.
type route struct {
	path string
	// body is given the texts so far, which are the user's and the agent's in turn.
	body func(texts []string) object
	// answer is the path of the text in the reply or in each of its events. A reply in plain text has none.
	answer string
}

var roles = []string{"user", "assistant"}

func lastMessage(texts []string) object {
	return object{"session": "0b7f6c1e-52d4-4c8a-9e3b-7a1d5f2c8e64", "message": texts[len(texts)-1]}
}

func allMessages(texts []string) object {
	var messages []object
	for i, text := range texts {
		messages = append(messages, object{"role": roles[i%2], "content": text})
	}
	return object{"messages": messages}
}

func chatCompletion(stream bool) func([]string) object {
	return func(texts []string) object {
		return object{"model": "shop", "stream": stream, "messages": allMessages(texts)["messages"]}
	}
}

// uiMessages is what the AI SDK's useChat posts.
func uiMessages(texts []string) object {
	var messages []object
	for i, text := range texts {
		messages = append(messages, object{"id": fmt.Sprint("message-", i), "role": roles[i%2], "parts": []object{{"type": "text", "text": text}}})
	}
	return object{"id": "hVq3TnXcLw8RbKdz", "trigger": "submit-message", "messages": messages}
}

// converse asks the questions in one conversation, and returns the answers.
func (r route) converse(t *testing.T, origin string) (said []string) {
	t.Helper()
	var texts []string
	for _, question := range questions {
		texts = append(texts, question)
		answer := r.ask(t, origin, texts)
		texts, said = append(texts, answer), append(said, answer)
	}
	return said
}

func (r route) ask(t *testing.T, origin string, texts []string) (answer string) {
	t.Helper()
	body, err := json.Marshal(r.body(texts))
	require.NoError(t, err)
	response, err := http.Post(origin+r.path, "application/json", bytes.NewReader(body))
	require.NoError(t, err)
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, response.StatusCode, string(body))
	switch {
	case r.answer == "":
		return string(body)
	case !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream"):
		return gjson.GetBytes(body, r.answer).Str
	}
	for event, err := range sse.Read(bytes.NewReader(body), nil) {
		require.NoError(t, err)
		answer += gjson.Get(event.Data, r.answer).Str
	}
	return answer
}
