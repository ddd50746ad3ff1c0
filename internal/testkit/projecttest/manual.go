package projecttest

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

var fence = regexp.MustCompile("(?ms)^```(\\w*)[^\n]*\n(.*?)^```$")

// Blocks returns the fenced blocks of one language in a page of this repository.
func Blocks(t testing.TB, page, language string) (blocks []string) {
	text, err := os.ReadFile(Checkout(page))
	require.NoError(t, err)
	for _, match := range fence.FindAllStringSubmatch(string(text), -1) {
		if match[1] == language {
			blocks = append(blocks, match[2])
		}
	}
	return blocks
}
