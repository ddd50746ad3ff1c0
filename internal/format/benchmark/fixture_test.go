package benchmark

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFixturesAreAppendedToAFileAsItStands(t *testing.T) {
	for _, file := range []struct {
		kept, end string
		fixtures  int
	}{
		{"", "", 1},
		{` {"casesVersion":1`, " }\n\n", 1},
		{`{"fixtures": `, `null, "casesVersion": 1}`, 1},
		{`{"casesVersion": 1, "fixtures":`, "[ ]}", 1},
		{"\r\n{\"fixtures\": [\r\n\t{\"result\": [1.0], \"tool\": \"]\"}", "\r\n],\r\n\"casesVersion\": 1}", 2},
	} {
		text, err := AppendFixtures([]byte(file.kept+file.end), []Fixture{{Tool: "get_stock", Todo: "Fill in"}})
		require.NoError(t, err, file.kept)
		assert.True(t, strings.HasPrefix(string(text), file.kept), string(text))
		assert.Contains(t, []int{0, strings.Count(string(text), "\n")}, strings.Count(string(text), "\r"), "one kind of line end")
		authored, err := ParseAuthored(text)
		require.NoError(t, err)
		require.Len(t, authored.Fixtures, file.fixtures)
		assert.Equal(t, "get_stock", authored.Fixtures[file.fixtures-1].Tool)
		assert.Equal(t, 1, authored.Unfilled())
	}
}
