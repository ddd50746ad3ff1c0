package seams

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// The commonest shape of project: no "type" in package.json, an entry that hands
// back the AI SDK's own result, and a manifest that uses every key.
func TestAWholeManifestOnTheAISDK(t *testing.T) {
	t.Parallel()
	p := projecttest.New(t).WithToolchains().WithModel().Copy("dev/e2e/seams/testdata/aisdk")
	p.Benchcol(0, "init", "--seam", "node")
	pin(t, p, "Please refund A-1002.",
		answered("lookupOrder", `{"orderId":"A-1002"}`, `{"orderId":"A-1002","status":"delivered","totalCents":6450}`), think,
		answered("refundOrder", `{"orderId":"A-1002","amountCents":6450}`, `{"ok":true}`))
	assert.Contains(t, p.Read(benchmark.ManifestName), "readEndState", "init replaced the manifest")

	report := run(p, 0)
	assert.Equal(t, map[string]int{"captured": 2}, report.Tiers)
	assert.Len(t, report.Observed.PromptHashes, 1)
	assert.Equal(t, "reset memory\nread order A-1002\n", p.Read("seen.log"))
}
