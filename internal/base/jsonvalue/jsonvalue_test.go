package jsonvalue

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEqual(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want bool
	}{
		{`{"a":1,"b":[2,3]}`, `{ "b": [2, 3], "a": 1 }`, true},
		{`"caf\u00e9"`, `"café"`, true},
		{`250`, `250.0`, true},
		{`250`, `2.5E2`, true},
		{`0.05`, `5e-2`, true},
		{`-0`, `0.0`, true},
		{`1e999999999`, `10e999999998`, true},
		{`9007199254740993`, `9007199254740992`, false},
		{`0.1`, `0.10000000000000001`, false},
		{`-5`, `5`, false},
		{`1`, `"1"`, false},
		{`[1,2]`, `[2,1]`, false},
		{`{"a":null}`, `{}`, false},
	} {
		a, err := Parse([]byte(test.a))
		require.NoError(t, err)
		b, err := Parse([]byte(test.b))
		require.NoError(t, err)
		assert.Equal(t, test.want, Equal(a, b), "%s and %s", test.a, test.b)
	}
}

func TestEncodeKeepsTheSpellingOfNumbers(t *testing.T) {
	value, err := Parse([]byte(`{"price": 19.90, "id": 12345678901234567890, "note": "<b>"}`))
	require.NoError(t, err)
	assert.Equal(t, `{"id":12345678901234567890,"note":"<b>","price":19.90}`, string(Encode(value)))
}

func TestUnwrap(t *testing.T) {
	inner, ok := Unwrap(` {"a":"b"}`)
	assert.True(t, ok)
	assert.Equal(t, map[string]any{"a": "b"}, inner)

	for _, text := range []string{"", "12", "{cut", "[1] and more"} {
		same, ok := Unwrap(text)
		assert.False(t, ok)
		assert.Equal(t, text, same)
	}
}
