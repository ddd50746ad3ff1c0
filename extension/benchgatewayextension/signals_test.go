package benchgatewayextension

import (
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
		assert.Equal(t, step.want, support.isUnsupported(step.to, step.status), "step %d", i)
	}
}
