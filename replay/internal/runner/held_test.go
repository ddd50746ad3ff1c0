package runner

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAModelsWordsAreKnownInTheTurnsOutput(t *testing.T) {
	const said = "I cannot look that order up today."
	for _, test := range []struct {
		output, said string
		want         bool
	}{
		{`"No."`, "No.", true},
		{`{"id":7,"reply":"` + said + `"}`, said, true},
		{`"<p>` + said + `</p> Call us on weekdays."`, said, true},
		{`"data: {\"delta\":\"I cannot look th\"}\n\ndata: {\"delta\":\"at order up today.\"}\n\n"`, said, true},
		{`"Yes, it is refunded."`, "Yes.", false},
		{`"OK"`, "No", false},
		{``, "", false},
	} {
		assert.Equal(t, test.want, isAnswerIn([]byte(test.output), test.said), test.output)
	}
}
