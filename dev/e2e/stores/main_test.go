//go:build linux

// Package stores_test drives the real binary on each engine, and breaks the
// engines under it. All but SQLite's tests run only under .ci/stores.
package stores_test

import (
	"testing"
	"time"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

const patience = 3 * time.Minute

const shopTools = `{
	"lookupOrder": {"kind": "read", "entities": [{"type": "order", "idArg": "orderId"}]},
	"refundOrder": {"kind": "write", "entities": [{"type": "order", "idArg": "orderId"}]},
	"updateAddress": {"kind": "write", "entities": [{"type": "order", "idArg": "orderId"}]},
	"createTicket": {"kind": "write"}
}`

var conversations = repotest.Path("dev/examples/support/conversations.jsonl")

// newShop makes a project whose agent repeats its recordings, but for the first
// one's calls. So a run fails that case, and passes the rest.
func newShop(t *testing.T) *projecttest.Project {
	t.Helper()
	p := projecttest.New(t).WithRepeater(shopTools)
	p.Pin(conversations)
	recordings := p.Recordings()
	turns := projecttest.FaithfulScript(recordings)
	turns[recordings[0].ID].Answer = ""
	p.WriteScript(turns)
	return p
}

type counts struct {
	RunID                             string
	CaseRuns, Passed, Failed, Unknown int
}
