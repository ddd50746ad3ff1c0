package benchgatewayextension

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyARedirectToTheSameEndpointIsFollowed(t *testing.T) {
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "http://backend.example/v1/traces", nil)
	for _, c := range []struct {
		status   int
		location string
		followed bool
	}{
		{http.StatusPermanentRedirect, "https://backend.example/otlp/v1/traces", true},
		{http.StatusTemporaryRedirect, "/login?next=/v1/traces", false},
		{http.StatusFound, "https://backend.example/v1/traces", false},
		{http.StatusTemporaryRedirect, "", false},
	} {
		response := &http.Response{StatusCode: c.status, Header: http.Header{"Location": {c.location}}, Request: request}
		assert.Equal(t, c.followed, movesRequest(response, request), "%d %s", c.status, c.location)
	}
}
