import { OpenAIAgentsInstrumentation } from "@arizeai/openinference-instrumentation-openai-agents";
import * as agents from "@openai/agents";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";

const provider = new NodeTracerProvider({ spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())] });
provider.register();
agents.setTraceProcessors([]);
new OpenAIAgentsInstrumentation({ tracerProvider: provider }).manuallyInstrument(agents);

const shop = new agents.MCPServerStdio({
  command: "benchcol",
  args: ["mcp", "--", "node", "server.mjs"],
  env: { PATH: process.env.PATH, REAL_CALLS: process.env.REAL_CALLS },
  clientSessionTimeoutSeconds: 120,
});
await shop.connect();
const agent = new agents.Agent({ name: "Shop", model: "gpt-4.1-mini", instructions: "Be of help.", mcpServers: [shop] });

export async function runTurn() {
  return (await agents.run(agent, "Try every tool.")).finalOutput;
}

if (process.argv[2] === "production") {
  await runTurn();
  await shop.close();
  await provider.shutdown();
}
