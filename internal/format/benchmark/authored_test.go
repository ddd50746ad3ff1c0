package benchmark

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAuthoredMistakesAreNamed(t *testing.T) {
	const turn = `"name": "a", "messages": [{"role": "user", "content": "Hi"}]`
	for members, want := range map[string]string{
		`"case": []`:                                          `unknown key "case"`,
		`"cases": [{"name": "a"}]`:                            "cases.0.messages must end with the user's turn",
		`"cases": [{` + turn + `, "weight": 0}]`:              "cases.0.weight is 0",
		`"cases": [{` + turn + `, "role": "block"}]`:          `cases.0.role is "block"`,
		`"cases": [{` + turn + `}, {` + turn + `}]`:           `cases.1 needs a "name" that no other case has`,
		`"cases": [{` + turn + `, "calls": [{"tool": "t"}]}]`: `cases.0.calls.0 needs either "result" or "error"`,
		`"cases": [{"name": "a", "messages": [{"role": "user", "content": [{"type": "text", "txt": "Hi"}]}]}]`: `unknown key "txt" in cases.0.messages.0.content.0`,
		`"cases": [{"name": "a", "messages": [{"role": "user"}]}]`:                                             `cases.0.messages.0 needs "role" and "content"`,
		`"fixtures": [{"tool": "t", "result": 1, "error": "no"}]`:                                              `fixtures.0 needs either`,
		`"fixtures": [{"tool": "t", "result": 1, "args": [1]}]`:                                                "fixtures.0.args must be an object",
		`"fixtures": [{"tool": "t", "result": 1, "cases": ["b"]}]`:                                             "fixtures.0.cases.0 is neither",
		`"fixtures": [{"tool": "t", "result": 1, "cases": []}]`:                                                "fixtures.0.cases is empty",
	} {
		_, err := ParseAuthored([]byte(`{"casesVersion": 1, ` + members + `}`))
		assert.ErrorContains(t, err, want)
	}
}

func TestAnAuthoredCaseIsNamedByItsContentAlone(t *testing.T) {
	read := func(members string) (id, hash string) {
		authored, err := ParseAuthored([]byte(`{"casesVersion": 1, "cases": [{"name": "a",
			"messages": [{"role": "user", "content": "Hi"}], ` + members + `}]}`))
		require.NoError(t, err)
		sealed, err := authored.Cases[0].Seal()
		require.NoError(t, err)
		hash, err = authored.Hash()
		require.NoError(t, err)
		return sealed.ID, hash
	}
	id, hash := read(`"calls": [{"tool": "t", "result": {"a": "é", "b": null}}]`)

	sameID, sameHash := read(`"calls": [ {"result": {"b": null,` + "\r\n" + `"a": "\u00e9"}, "tool": "t"} ]`)
	assert.Equal(t, id, sameID)
	assert.Equal(t, hash, sameHash)

	sameID, otherHash := read(`"weight": 2, "calls": [{"tool": "t", "result": {"a": "é", "b": null}}]`)
	assert.Equal(t, id, sameID)
	assert.NotEqual(t, hash, otherHash)

	otherID, _ := read(`"calls": [{"tool": "t", "result": null}]`)
	assert.NotEqual(t, id, otherID)
}
