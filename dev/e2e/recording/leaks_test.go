//go:build unix

package recording_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
)

const shopTools = `{
  "lookupOrder": {"kind": "read", "entities": [{"type": "order", "idArg": "orderId"}]},
  "refundOrder": {"kind": "write", "entities": [{"type": "order", "idArg": "orderId"}]}
}`

func encode(t *testing.T, capture *genaitest.Capture) (traces, logs string) {
	spans, err := (&ptrace.JSONMarshaler{}).MarshalTraces(capture.Traces)
	require.NoError(t, err)
	records, err := (&plog.JSONMarshaler{}).MarshalLogs(capture.Logs)
	require.NoError(t, err)
	return string(spans), string(records)
}

func TestEveryCaptureReplaysAndLeavesNothingPersonal(t *testing.T) {
	p := projecttest.New(t).WithRepeater(shopTools)
	planted, captures := map[string]bool{}, 0
	for _, folder := range genaitest.Folders(t) {
		for variant, capture := range folder.Variants {
			traces, logs := encode(t, capture)
			p.Write(filepath.Join("traces", folder.Name, variant+".json"), traces)
			p.Write(filepath.Join("traces", "logs", folder.Name+"-"+variant+".json"), logs)
			for _, value := range capture.PersonalStrings {
				planted[strings.ToLower(value)] = true
			}
			captures++
		}
	}
	first := record(p, "traces")
	assert.Len(t, first.Recordings, captures-len(first.Skipped))
	assert.Len(t, first.Skipped, 3, "the captures that lost the user's message")
	again := record(p, "traces")
	assert.Equal(t, first.Recordings, again.Recordings)
	assert.Zero(t, again.Added)

	result := replayAll(p)
	assert.Equal(t, first.Added, result.Passed)
	assert.Equal(t, map[string]int{"captured": 3 * first.Added}, result.Tiers)
	p.Benchcol(0, "resolve")

	kept := everythingKept(t, p) + strings.ToLower(strings.Join(first.Skipped, "\n"))
	require.True(t, strings.Contains(kept, "arrived damaged"), "the search sees case text")
	for value := range planted {
		assert.False(t, strings.Contains(kept, value), value)
	}
}

func TestAirlineReplaysAndLeavesNoCustomer(t *testing.T) {
	users, err := os.ReadFile(genaitest.Corpus(t, "tau-airline/db/users.json"))
	require.NoError(t, err)
	p := projecttest.New(t).WithRepeater(projecttest.AirlineTools)
	recordings := record(p, genaitest.Corpus(t, "tau-airline/conversations.jsonl"))
	result := replayAll(p)
	assert.Equal(t, recordings.Added, result.Passed)
	assert.Zero(t, result.Tiers["miss"])

	personal := map[string]bool{}
	for _, match := range regexp.MustCompile(`"(?:email|dob)": *"([^"]+)"`).FindAllSubmatch(users, -1) {
		personal[strings.ToLower(string(match[1]))] = true
	}
	require.Greater(t, len(personal), 1000)
	isSeparator := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && !strings.ContainsRune("@.-_", r)
	}
	for word := range strings.FieldsFuncSeq(everythingKept(t, p), isSeparator) {
		if personal[strings.Trim(word, ".-_")] {
			t.Fatalf("%s is stored", word)
		}
	}
}
