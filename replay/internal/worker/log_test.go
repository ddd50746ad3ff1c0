package worker

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/privacy/policy"
)

// saved prints each piece, saving after every one, and returns the file.
func saved(t *testing.T, pieces ...string) string {
	log := &Log{Path: filepath.Join(t.TempDir(), "worker.log"), Policy: policy.Default()}
	for _, piece := range pieces {
		log.append([]byte(piece))
		require.NoError(t, log.Save(Entry{Heading: "case"}))
	}
	text, err := os.ReadFile(log.Path)
	require.NoError(t, err)
	return string(text)
}

func TestAValueSplitAcrossWritesIsRedactedWhole(t *testing.T) {
	assert.Equal(t, "--- case\nwrote to [REDACTED:email]\n", saved(t, "wrote to ida.lo", "ve@example.org\n"))
}

func TestLongOutputKeepsOnlyWholeLinesOfItsEnd(t *testing.T) {
	text := saved(t, strings.Repeat("ida.love@example.org ", keptOutput)+"\nthe end\n")
	assert.Regexp(t, `^--- case\n\[\d+ bytes left out\]\nthe end\n$`, text)
}
