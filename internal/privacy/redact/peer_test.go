package redact

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/privacy/presidio"
)

// .ci/presidio runs this against the real analyzer.
func TestRecallBesidePresidio(t *testing.T) {
	url := os.Getenv("PRESIDIO_ANALYZER_URL")
	if url == "" {
		t.Skip("needs Presidio's analyzer: run it through .ci/presidio")
	}
	client, err := presidio.NewClient(url, "en")
	require.NoError(t, err)
	sets := map[string][]sample{"source code": sourceCode(t, 200)}
	for _, file := range []string{"presidio.jsonl", "privy.jsonl"} {
		sets[file] = publicSet(t, file)
	}
	for file := range labelledFloors {
		sets[file] = labelledSet(t, filepath.Join("testdata/labelled", file))
	}
	for name, samples := range sets {
		t.Run(name, func(t *testing.T) {
			t.Log("benchcol")
			own := measure(t, samples, ours)
			t.Log("Presidio")
			peer := measure(t, samples, func(s sample) (found []label) {
				// It reads prose, so it gets a chat's messages without the JSON around them.
				text := []byte(s.Text)
				for _, syntax := range s.syntax {
					copy(text[syntax.Start:], append(bytes.Repeat([]byte(" "), syntax.End-syntax.Start-1), '\n'))
				}
				entities, err := client.Analyze(t.Context(), string(text))
				require.NoError(t, err)
				// Places count too, since it has no other word for a street.
				for _, e := range slices.DeleteFunc(entities, func(e presidio.Entity) bool { return e.Kind() == "" && e.Type != "LOCATION" }) {
					found = append(found, label{Start: e.Start, End: e.End})
				}
				return found
			})
			assert.GreaterOrEqual(t, own[otherWords].value(), peer[otherWords].value()-0.01)
			if own["name"].total > 0 {
				assert.GreaterOrEqual(t, own["name"].value(), peer["name"].value()-0.05)
			}
		})
	}
}
