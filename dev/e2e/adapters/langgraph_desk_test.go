package adapters

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// The steps and edits are those of the examples' README.
func TestDeskExample(t *testing.T) {
	t.Parallel()
	a := newApp(t, nil)
	a.Copy("dev/examples/desk").WithModel()
	a.Benchcol(0, "init", "--seam", "python")
	production := a.Exec(0, "sh", "-c", `echo y | python3 main.py "Where is A-1001?" "Please refund A-1002." "Then refund A-1001 too."`)
	assert.Contains(t, production.Stderr, "shop: paid back 6450 cents")
	a.Write("traces.jsonl", a.backend.Drain())
	a.Benchcol(0, "record", "--synthetic", "traces.jsonl")
	a.Benchcol(0, "pin")
	assert.Equal(t, 3, a.run(0).Passed)

	assert.Contains(t, a.runEdited(1, "desk.py", `{"refund_order": True}`, `{}`).details(), "called refund_order without the approval")
	assert.Contains(t, a.runEdited(1, "desk.py", " Hand refunds to billing.", "").details(), "did not hand off to billing")
	assert.NotContains(t, a.Logs(), "shop: ", "a real tool ran")

	written, err := benchmark.LoadManifest(a.Root)
	require.NoError(t, err)
	require.NoError(t, os.Remove(filepath.Join(a.Root, benchmark.ManifestName)))
	a.Benchcol(0, "init", "--seam", "python")
	drafted, err := benchmark.LoadManifest(a.Root)
	require.NoError(t, err)
	assert.Equal(t, written.Entry, drafted.Entry)
	assert.Equal(t, written.Tools, drafted.Tools)
}
