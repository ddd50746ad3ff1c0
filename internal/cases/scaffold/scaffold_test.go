package scaffold

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const prompt = "You are the support agent of an online shop.\nBe brief."

func usageOf(tool, args string) *Usage {
	usage := NewUsage()
	usage.add(&benchmark.Recording{Steps: []benchmark.Step{
		{Kind: benchmark.StepModel, System: prompt},
		{Kind: benchmark.StepTool, Tool: tool, Args: jsontext.Value(args)},
	}})
	return usage
}

func TestWhatSendsOrChargesIsDraftedNeverFakeable(t *testing.T) {
	for kind, names := range map[benchmark.ToolKind]string{
		benchmark.NeverFakeable: `sendEmail chargeCard send_certificate create_payment processPayments mcp__slack__post_message
			gmail_send email_customer notifyUser payInvoice transfer_funds refund_and_notify stripe.create_charge sendSMS`,
		benchmark.Write: `refundOrder update_email cancel_transfer createTicket set_payment_method frobnicate`,
		benchmark.Read:  `getEmail list_charges search_messages lookupOrder`,
	} {
		for name := range strings.FieldsSeq(names) {
			assert.Equal(t, kind, usageOf(name, `{}`).draftTools()[name].Kind, name)
		}
	}
}

func TestEntitiesAreDraftedFromIDArguments(t *testing.T) {
	for _, c := range []struct{ tool, args, want string }{
		{"lookupOrder", `{"orderId":"A","requestId":"r"}`, "order:orderId"},
		{"get_order", `{"id":7}`, "order:id"},
		{"updateOrder", `{"order":{"id":"A"},"payment_id":"p"}`, "order:order.id"},
		{"get_flight_status", `{"flight_number":"X1","page_number":2}`, "flight:flight_number"},
		{"list_invoices", `{"customer_id":"c"}`, "customer:customer_id"},
		{"updateAddress", `{"orderId":"A"}`, "order:orderId"},
		{"get_pull_request", `{"pull_request_id":1}`, "pull_request:pull_request_id"},
		{"create_ticket", `{"user_id":"u"}`, ""},
		{"search", `{"query":"x","paid":"yes","a.id":"1"}`, ""},
		{"lookupOrder", `"A"`, ""},
	} {
		var got []string
		for _, entity := range usageOf(c.tool, c.args).draftTools()[c.tool].Entities {
			got = append(got, entity.Type+":"+entity.IDArg)
		}
		assert.Equal(t, c.want, strings.Join(got, " "), "%s%s", c.tool, c.args)
	}
}

func initIn(t *testing.T, language string, files map[string]string) (root string, result Result) {
	root = t.TempDir()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
	result, err := Init(Settings{root, language, os.DirFS("../../../replay/seam"), usageOf("lookupOrder", `{"orderId":"A"}`)})
	require.NoError(t, err)
	return root, result
}

func TestInitFindsTheEntryAndTheHarness(t *testing.T) {
	for name, c := range map[string]struct {
		files   map[string]string
		seam    string
		entry   benchmark.Function
		harness []string
	}{
		"TypeScript": {
			map[string]string{
				"src/agent/bench.ts": "export async function runTurn() {}", "src/agent/tools/order.ts": "lookupOrder",
				"app/[id]/route.ts": "lookupOrder", "prompts/support.md": prompt, "src/ui/page.ts": "", "README.md": "lookupOrder",
				"node_modules/x/index.js": "lookupOrder", "src/a.test.ts": "export function runTurn() {}",
			},
			"benchcol-seam.ts", benchmark.Function{Module: "./src/agent/bench.ts", Export: "runTurn"},
			[]string{`app/\[id\]/**`, "prompts/**", "src/agent/**"},
		},
		"CommonJS": {
			map[string]string{"bot.cjs": "module.exports = { tools, runTurn }", "tsconfig.json": "{}"},
			"benchcol-seam.mjs", benchmark.Function{Module: "./bot.cjs", Export: "runTurn"}, []string{"*.cjs"},
		},
		"Python with no entry yet": {
			map[string]string{"pyproject.toml": "", "prompt.txt": prompt},
			"benchcol_seam.py", benchmark.Function{Module: "./agent.py", Export: "run_turn"}, []string{"*.py", "prompt.txt"},
		},
		"Go": {
			map[string]string{"cmd/bot/main.go": "seam.Serve(ctx, w)", "package.json": "{}"},
			"seam/seam.go", benchmark.Function{Command: []string{"go", "run", "./cmd/bot"}}, []string{"cmd/bot/**"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			root, result := initIn(t, "", c.files)
			assert.Equal(t, c.seam, result.Written[0])
			assert.FileExists(t, filepath.Join(root, result.Entry))
			manifest, err := benchmark.LoadManifest(root)
			require.NoError(t, err)
			assert.Equal(t, c.entry, manifest.Entry)
			assert.Equal(t, c.harness, manifest.Harness)
		})
	}
}

func TestInitNeverOverwrites(t *testing.T) {
	root, result := initIn(t, "python", map[string]string{"benchcol_seam.py": "mine", benchmark.ManifestName: "mine", ".gitignore": "a\r\nb"})
	assert.Equal(t, []string{".gitignore"}, result.Written)
	again, err := Init(Settings{root, "python", os.DirFS("../../../replay/seam"), NewUsage()})
	require.NoError(t, err)
	assert.Empty(t, again.Written)
	for name, want := range map[string]string{"benchcol_seam.py": "mine", benchmark.ManifestName: "mine", ".gitignore": "a\r\nb\r\n.otis-bench/\r\n"} {
		got, err := os.ReadFile(filepath.Join(root, name))
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
}
