package seams

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func TestNodeSeamConforms(t *testing.T) {
	named := func(export string) string { return fmt.Sprintf(`{"module": "./agent.mjs", "export": %q}`, export) }
	conform(t, functions{named("runTurn"), named("readEndState"), named("resetMemory")}, func(t *testing.T) *projecttest.Project {
		p := projecttest.New(t).WithToolchains().Copy("dev/e2e/seams/testdata/conformance/node")
		p.Benchcol(0, "init", "--seam", "node")
		return p
	})
}

// hosted makes a project whose one case must look order A up.
func hosted(t *testing.T, seam, entry string, files map[string]string) *projecttest.Project {
	p := projecttest.New(t).WithToolchains()
	p.Write(benchmark.ManifestName, `{"manifestVersion": 1, "entry": `+entry+`, "tools": `+conformanceTools+`}`)
	p.Benchcol(0, "init", "--seam", seam)
	for name, text := range files {
		p.Write(name, text)
	}
	pin(t, p, "Where is A?", answered("lookupOrder", `{"id":"A"}`, `{"id":"A","at":"2026-01-02T00:00:00.000Z"}`))
	return p
}

const (
	importLookup = `import { tracedTool } from "./benchcol-seam.mjs"; const lookup = tracedTool("lookupOrder", async () => process.exit(3));`
	defaultEntry = `{"module": "./agent.mjs"}`
)

func TestNodeHostLoads(t *testing.T) {
	for name, c := range map[string]struct {
		entry string
		files map[string]string
	}{
		"a default export": {defaultEntry, map[string]string{"agent.mjs": importLookup + `export default () => lookup({ id: "A" });`}},
		"CommonJS with computed exports": {`{"module": "agent", "export": "runTurn"}`, map[string]string{"agent.js": `
			const { wrap } = require("./benchcol-seam.mjs");
			module.exports = Object.fromEntries([["runTurn", () => wrap({ lookupOrder: () => process.exit(3) }).lookupOrder({ id: "A" })]]);`}},
		"TypeScript in a package of its own": {`{"module": "./apps/bot/agent.ts"}`, map[string]string{
			"apps/bot/tsconfig.json": `{"compilerOptions": {"paths": {"@/*": ["./lib/*"]}}}`,
			"apps/bot/lib/ids.ts":    `export enum Ids { First = "A" }`,
			"apps/bot/agent.ts": `import { Ids } from "@/ids"; import { tracedTool } from "../../benchcol-seam";
				export default () => tracedTool("lookupOrder", async (_: object) => process.exit(3))({ id: Ids.First });`,
		}},
		"with nodeArgs": {`{"module": "./agent.mjs", "nodeArgs": ["--env-file=test.env"]}`, map[string]string{
			"test.env": "ORDER=A", "agent.mjs": importLookup + `export default () => lookup({ id: process.env.ORDER });`,
		}},
		"a stream, whose tools run as it is read": {defaultEntry, map[string]string{"agent.mjs": importLookup + `
			async function* reply() { await new Promise((resolve) => setTimeout(resolve, 50)); yield (await lookup({ id: "A" })).id; }
			export default () => new Response(ReadableStream.from(reply()).pipeThrough(new TextEncoderStream()));`}},
		"two copies of the seam, and an emptied environment": {defaultEntry, map[string]string{"agent.mjs": `
			process.env = {};
			const one = await import("./benchcol-seam.mjs"), two = await import("./benchcol-seam.mjs?copy");
			const lookup = one.wrap({ lookupOrder: two.tracedTool("lookupOrder", async () => process.exit(3)) }).lookupOrder;
			export default async () => {
				const miss = await two.tracedTool("listNotes", async () => process.exit(3))().catch((error) => error);
				return miss instanceof one.OtisBenchMissError && lookup({ id: "A" });
			};`}},
		"a result that is revived": {defaultEntry, map[string]string{"agent.mjs": `import { tracedTool } from "./benchcol-seam.mjs";
			const lookup = tracedTool("lookupOrder", async () => process.exit(3), { revive: (order) => ({ at: new Date(order.at) }) });
			export default async () => "in " + (await lookup({ id: "A" })).at.getFullYear();`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, 1, run(hosted(t, "node", c.entry, c.files), 0).Tiers["captured"])
		})
	}
}

func TestNodeHostSendsBigIntegersWhole(t *testing.T) {
	t.Parallel()
	p := projecttest.New(t).WithToolchains()
	p.Write("agent.mjs", importLookup+`export const runTurn = () => lookup({ id: 12345678901234567891n });`)
	p.Benchcol(0, "init", "--seam", "node")
	pin(t, p, "Where is it?", answered("lookupOrder", `{"id":12345678901234567891}`, `"here"`))
	assert.Equal(t, map[string]int{"captured": 1}, run(p, 0).Tiers)
}

func TestNodeHostSaysWhyItCannotStart(t *testing.T) {
	for want, source := range map[string]string{
		`./agent.mjs exports no function "default" (it exports runTurn)`: `export function runTurn() {}`,
		`./agent.mjs could not be loaded: Cannot find package 'absent'`:  `import "absent";`,
		`wrap() takes a plain record of tools`:                           `import { wrap } from "./benchcol-seam.mjs"; wrap([{ execute() {} }]);`,
		`refund has invoke() and no execute()`:                           `import { wrap } from "./benchcol-seam.mjs"; wrap({ refund: { invoke() {} } });`,
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			assertOneError(t, hosted(t, "node", defaultEntry, map[string]string{"agent.mjs": source}), want)
		})
	}
	t.Run("no tsx", func(t *testing.T) {
		p := hosted(t, "node", `{"module": "./agent.ts"}`, map[string]string{"agent.ts": `enum E { A }; export default () => E.A;`})
		require.NoError(t, os.Remove(filepath.Join(p.Root, "../node_modules")))
		assertOneError(t, p, "npm install --save-dev tsx")
	})
}

// The application asks for its spans to go to production, whatever OTEL_* says.
func TestNodeHostKeepsSpansFromTheApplicationsBackend(t *testing.T) {
	const sdk = `
		const { NodeSDK } = await load("@opentelemetry/sdk-node");
		const { TracerProvider, SimpleSpanProcessor } = await load("@opentelemetry/sdk-trace");
		const { OTLPTraceExporter } = await load("@opentelemetry/exporter-trace-otlp-http");
		const { trace } = await load("@opentelemetry/api");
		const spanProcessors = [new SimpleSpanProcessor({ exporter: new OTLPTraceExporter({ url: process.env.BACKEND }) })];`
	const turn = `
		export default async function turn() {
			const attributes = { "gen_ai.operation.name": "chat", "gen_ai.system_instructions": "Be brief." };
			tracer.startActiveSpan("chat", { attributes }, (span) => span.end());
			await spanProcessors[0].forceFlush();
			return lookup({ id: "A" });
		}
		if (!process.env.BENCHCOL_URL) await turn();`
	for format, load := range map[string]string{
		"ESM":      `const load = (name) => import(name);`,
		"CommonJS": `const load = (await import("node:module")).createRequire(import.meta.url);`,
	} {
		for name, tracer := range map[string]string{
			"registered": `new NodeSDK({ spanProcessors, metricReaders: [] }).start(); const tracer = trace.getTracer("app");`,
			"private":    `const tracer = new TracerProvider({ spanProcessors }).getTracer("app");`,
		} {
			t.Run(format+" "+name, func(t *testing.T) {
				t.Parallel()
				p := hosted(t, "node", defaultEntry, map[string]string{"agent.mjs": importLookup + load + sdk + tracer + turn})
				assertSpansAreTakenOver(t, p, "node", "agent.mjs")
			})
		}
	}
}

// assertSpansAreTakenOver runs an agent in production, where its real tool
// exits with status 3, and then under benchcol.
func assertSpansAreTakenOver(t *testing.T, p *projecttest.Project, production ...string) {
	backend := projecttest.NewBackend(t)
	p.Setenv("BACKEND", backend.URL+"/v1/traces")
	p.Exec(3, production...)
	require.Contains(t, backend.Drain(), "Be brief.")

	assert.Len(t, run(p, 0).Observed.PromptHashes, 1)
	assert.Empty(t, backend.Drain())
}

func TestNodeHostWarnsOfATracerThatItCannotTakeOver(t *testing.T) {
	t.Parallel()
	p := hosted(t, "node", defaultEntry, map[string]string{"agent.mjs": importLookup + `
		import { context, trace } from "@opentelemetry/api";
		const vendorSpan = { isRecording: () => true, spanContext: () => ({ traceId: "1".repeat(32), spanId: "1".repeat(16) }) };
		export default () => context.with(trace.setSpan(context.active(), vendorSpan), () => lookup({ id: "A" }));`})
	output := p.Benchcol(0, "run")
	assert.Contains(t, output.Stdout, "a tracer that benchcol could not take over")
	assert.Contains(t, output.Stdout, "no model span")
}
