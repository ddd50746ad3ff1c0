// Package presidio_test tests against Presidio's analyzer, and so runs only under .ci/presidio.
package presidio_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/presidio"
)

func analyzerURL(t *testing.T) string {
	url := os.Getenv("PRESIDIO_ANALYZER_URL")
	if url == "" {
		t.Skip("needs the analyzer that .ci/presidio starts")
	}
	return url
}

func valuesIn(t *testing.T, text string) map[detect.Kind][]string {
	client, err := presidio.NewClient(analyzerURL(t), "")
	require.NoError(t, err)
	entities, err := client.Analyze(t.Context(), text)
	require.NoError(t, err)
	values := map[detect.Kind][]string{}
	for _, entity := range entities {
		if kind := entity.Kind(); kind != "" {
			values[kind] = append(values[kind], text[entity.Start:entity.End])
		}
	}
	return values
}

func TestEntitiesArePlacedInBytes(t *testing.T) {
	values := valuesIn(t, "😀😀 The caf\xc3 is shut. I spoke to José Álvarez in Paris on Monday, so write to ida@example.org")
	assert.Contains(t, values[detect.Name], "José Álvarez")
	assert.Equal(t, []string{"ida@example.org"}, values[detect.Email])
	assert.Len(t, values, 2, "a town and a day stay")
	assert.Empty(t, valuesIn(t, " \n"))
}

func TestALongTextLosesNoValueWhereItIsCut(t *testing.T) {
	const line, lines = "The parcel went to the dépôt, and it waits there until someone writes to ida@example.org about it.\n", 520
	assert.Len(t, valuesIn(t, strings.Repeat(line, lines))[detect.Email], lines)
}

func TestALanguageWithNoModelIsAnError(t *testing.T) {
	client, err := presidio.NewClient(analyzerURL(t)+"/analyze", "de")
	require.NoError(t, err)
	_, err = client.Analyze(t.Context(), "Guten Tag")
	require.ErrorContains(t, err, `no model for the language "de"`)
}
