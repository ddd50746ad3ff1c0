//go:build unix

// Package viewer_test opens the real binary's pages, in Chromium where .ci/viewer
// names one.
package viewer_test

import (
	"encoding/json"
	"fmt"
	"html"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
	"github.com/benchcol/benchcol/internal/testkit/storetest"
)

const markup = `<img src=x onerror="document.title='ran'"><script>document.title='ran'</script><b>bold</b>`

// newShop pins the support example, with markup and personal values in the turn
// that lowering the refund limit breaks.
func newShop(t *testing.T) *projecttest.Project { return newShopIn(t, "") }

// onEachEngine gives a test a new store: the project's default, and one in PostgreSQL.
func onEachEngine(t *testing.T, test func(t *testing.T, store string)) {
	needsChromium(t)
	t.Run("sqlite", func(t *testing.T) { test(t, "") })
	t.Run("postgres", func(t *testing.T) { test(t, storetest.New(t, storetest.Postgres).NewStore(t)) })
}

func newShopIn(t *testing.T, store string) *projecttest.Project {
	p := projecttest.New(t).Copy("dev/examples/support").WithModel()
	p.Setenv("BENCHCOL_STORE", store)
	p.Exec(0, "cp", projecttest.Build(t, "dev/examples/support"), "agent")
	p.Edit("otis-benchmark.json", `["go", "run", "."]`, `["./agent"]`)
	said, err := json.Marshal("It is B-2057. Write to ada.byron@example.org. " + markup)
	require.NoError(t, err)
	p.Edit("conversations.jsonl", `"It is B-2057."`, string(said))
	p.Edit("conversations.jsonl", "I would like a refund.", "I would like a refund. My password is hunter2secret!")
	lines := strings.SplitAfter(p.Read("conversations.jsonl"), "\n")
	p.Write("refunds.jsonl", lines[1]+lines[2]+lines[4])
	p.Write("orders.jsonl", lines[0]+lines[3]+lines[5])
	p.Benchcol(0, "record", "--workflow", "refunds", "refunds.jsonl")
	p.Benchcol(0, "record", "--workflow", "orders", "orders.jsonl")
	p.Benchcol(0, "pin")
	return p
}

// lowerTheRefundLimit builds the agent again, since it embeds its prompt.
func lowerTheRefundLimit(p *projecttest.Project) {
	p.Edit("prompt.txt", "$200", "$20")
	p.Write("overlay.json", fmt.Sprintf(`{"Replace": {%q: %q}}`, repotest.Path("dev/examples/support/prompt.txt"), filepath.Join(p.Root, "prompt.txt")))
	p.Exec(0, "go", "build", "-C", repotest.Path("dev/examples/support"), "-overlay", filepath.Join(p.Root, "overlay.json"), "-o", filepath.Join(p.Root, "agent"))
}

var shownCommand = regexp.MustCompile(`(?s)class="command"[^>]*><code>(.*?)</code>`)

func commandsOn(page string) (commands []string) {
	for _, found := range shownCommand.FindAllStringSubmatch(page, -1) {
		commands = append(commands, html.UnescapeString(found[1]))
	}
	return commands
}
