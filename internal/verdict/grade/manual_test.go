package grade

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheManualsChecksFilesLoad(t *testing.T) {
	var manual []byte
	for _, page := range []string{"grading.md", "checks.md"} {
		text, err := os.ReadFile("../../../docs/" + page)
		require.NoError(t, err)
		manual = append(manual, text...)
	}
	blocks := regexp.MustCompile("(?s)```json\n(.*?)```").FindAllSubmatch(manual, -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		_, err := Parse(block[1])
		assert.NoError(t, err, "%s", block[1])
	}
}
