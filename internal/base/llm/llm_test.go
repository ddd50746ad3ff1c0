package llm

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func serve(t *testing.T, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Setenv(URLVariable, server.URL+"/v1/")
	t.Setenv(KeyVariable, "the-key")
	client, err := FromEnv()
	require.NoError(t, err)
	return client
}

func TestAskTriesAgainWhenTheEndpointIsBusy(t *testing.T) {
	var requests atomic.Int32
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		body, _ := io.ReadAll(r.Body)
		assert.Equal(t, "/v1/chat/completions", r.URL.Path)
		assert.Equal(t, "Bearer the-key", r.Header.Get("Authorization"))
		assert.JSONEq(t, `{"model": "m", "messages": [{"role": "system", "content": "s"}, {"role": "user", "content": "u"}]}`, string(body))
		_, _ = io.WriteString(w, `{"choices": [{"message": {"role": "assistant", "content": "hello"}}]}`)
	})
	reply, err := client.Ask(t.Context(), "m", "s", "u")
	require.NoError(t, err)
	assert.Equal(t, "hello", reply)
}

func TestAnEndpointThatTakesNoSchemaIsAskedWithoutIt(t *testing.T) {
	for status, want := range map[int]string{http.StatusOK: "held", http.StatusBadRequest: "free", http.StatusInternalServerError: "free"} {
		client := serve(t, func(w http.ResponseWriter, r *http.Request) {
			reply := "free"
			if body, _ := io.ReadAll(r.Body); bytes.Contains(body, []byte(`"schema":{"type":"object"}`)) {
				w.WriteHeader(status)
				reply = "held"
			}
			_, _ = io.WriteString(w, `{"choices": [{"message": {"content": "`+reply+`"}}]}`)
		})
		reply, err := client.AskFor(t.Context(), "m", "s", "u", []byte(`{"type": "object"}`))
		require.NoError(t, err)
		assert.Equal(t, want, reply)
	}
}

func TestErrorsQuoteNothingAndRedirectsAreNotFollowed(t *testing.T) {
	for status, want := range map[int]string{
		http.StatusBadRequest:        "the model endpoint answered 400 Bad Request",
		http.StatusTemporaryRedirect: "the model endpoint answered 307 Temporary Redirect",
		http.StatusOK:                "the model endpoint's answer is not a chat completion",
	} {
		var requests atomic.Int32
		client := serve(t, func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, "private words")
		})
		_, err := client.Ask(t.Context(), "m", "s", "private words")
		require.EqualError(t, err, want)
		assert.EqualValues(t, 1, requests.Load())
	}
}

func TestTheEndpointHasNoDefault(t *testing.T) {
	t.Setenv(URLVariable, "")
	_, err := FromEnv()
	require.ErrorIs(t, err, ErrNotConfigured)
	t.Setenv(URLVariable, "models/v1")
	_, err = FromEnv()
	require.ErrorContains(t, err, "must be an http or https URL")
}
