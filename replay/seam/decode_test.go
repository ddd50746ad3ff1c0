package seam

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func decoded[T any](t *testing.T, raw string) T {
	t.Helper()
	value, err := decode[T]("lookupOrder", json.RawMessage(raw))
	require.NoError(t, err)
	return value
}

func TestDecodeFitsEitherRecordedFormToTheResultType(t *testing.T) {
	type order struct{ ID int64 }
	assert.Equal(t, order{9007199254740993}, decoded[order](t, `{"ID":9007199254740993}`))
	assert.Equal(t, order{7}, decoded[order](t, `"{\"ID\":7}"`))
	assert.Equal(t, `{"ID":7}`, decoded[string](t, `"{\"ID\":7}"`))
	assert.Equal(t, `{"ID":7}`, decoded[string](t, `{"ID":7}`))
	assert.Equal(t, 7, decoded[int](t, `"7"`))
	assert.Equal(t, "7", decoded[any](t, `"7"`))
	assert.Equal(t, []any{"a"}, decoded[any](t, `"[\"a\"]"`))
	assert.Equal(t, "[not JSON", decoded[any](t, `"[not JSON"`))
	assert.Equal(t, time.Unix(0, 0).UTC(), decoded[time.Time](t, `"1970-01-01T00:00:00Z"`))
	assert.Nil(t, decoded[*order](t, `null`))

	partly, err := decode[map[string]string]("createTicket", json.RawMessage(`{"success":true,"topic":"refund"}`))
	assert.Error(t, err)
	assert.Equal(t, "refund", partly["topic"], "what fits is kept")

	_, err = decode[order]("lookupOrder", json.RawMessage(`"no such order"`))
	assert.ErrorContains(t, err, "the recorded answer of lookupOrder does not fit its Go type")
}
