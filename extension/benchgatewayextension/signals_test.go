package benchgatewayextension

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASignalIsUnsupportedOnlyWhileTracesAreAccepted(t *testing.T) {
	support := signalSupport{missing: map[route]bool{}}
	for i, step := range []struct {
		to     route
		status int
		want   bool
	}{
		{route{"a", traces}, 200, false},
		{route{"a", logs}, 404, false}, // an outage may have begun since
		{route{"a", logs}, 404, false},
		{route{"b", traces}, 200, false},
		{route{"a", logs}, 404, false},
		{route{"a", traces}, 200, false},
		{route{"a", logs}, 404, true},
		{route{"a", logs}, 405, true},
		{route{"a", metrics}, 501, false},
		{route{"a", traces}, 404, false},
		{route{"a", logs}, 404, false},
		{route{"a", traces}, 200, false},
		{route{"a", metrics}, 501, true},
		{route{"a", logs}, 401, false},
		{route{"a", logs}, 404, false},
	} {
		support.note(step.to, step.status)
		assert.Equal(t, step.want, support.isUnsupported(step.to), "step %d", i)
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestTheLastAnswerOfAnOutageDropsNothing(t *testing.T) {
	support := &signalSupport{missing: map[route]bool{{"backend", logs}: false}}
	way := delivery{config: &Config{}, signals: support, next: roundTripper(func(*http.Request) (*http.Response, error) {
		support.note(route{"backend", traces}, http.StatusOK)
		return &http.Response{StatusCode: http.StatusNotFound, Body: http.NoBody}, nil
	})}
	_, err := way.RoundTrip(httptest.NewRequest(http.MethodPost, "http://backend/v1/logs", nil)) //nolint:bodyclose // there is none
	assert.ErrorContains(t, err, "stays in the queue")
}
