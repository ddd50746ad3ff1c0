package presidio

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// The real analyzer gives none of these answers. dev/e2e/presidio tests against it.
func TestAnAnswerThatCannotBeUsedIsAnError(t *testing.T) {
	for _, c := range []struct {
		status       int
		answer, want string
	}{
		{http.StatusOK, `<html>Ida</html>`, "not a list of entities"},
		{http.StatusOK, `null`, "not a list of entities"},
		{http.StatusOK, `[{"entity_type":"PERSON","start":0,"end":4}]`, "outside the text"},
		{http.StatusOK, `[{"start":0,"end":3}]`, "no type"},
		{http.StatusBadRequest, `{"error":"Ida"}`, "400 Bad Request"},
		{http.StatusTemporaryRedirect, ``, "307 Temporary Redirect"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.answer)
		}))
		client, err := NewClient(server.URL, "")
		require.NoError(t, err)
		_, err = client.Analyze(t.Context(), "Ida")
		require.ErrorContains(t, err, c.want)
		assert.NotContains(t, err.Error(), "Ida")
		server.Close()
	}
	_, err := NewClient("presidio:3000", "")
	require.ErrorContains(t, err, "http://HOST:PORT")
}

func TestTheKindOfAnEntity(t *testing.T) {
	for entity, want := range map[Entity]detect.Kind{
		{Type: "PERSON", Score: 0.85}:         detect.Name,
		{Type: "ES_NIF", Score: 1}:            detect.NationalID,
		{Type: "LOYALTY_CARD", Score: 0.5}:    "loyalty_card",
		{Type: "Form 27", Score: 0.5}:         "other",
		{Type: "LOCATION", Score: 0.85}:       "",
		{Type: "US_BANK_NUMBER", Score: 0.05}: "",
	} {
		assert.Equal(t, want, entity.Kind(), entity.Type)
	}
}
