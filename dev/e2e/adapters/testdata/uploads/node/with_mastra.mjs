import { question, SINK, SYSTEM } from "./common.mjs";
import { openai } from "@ai-sdk/openai";
import { Mastra } from "@mastra/core";
import { Agent } from "@mastra/core/agent";
import { CloudExporter, MastraPlatformExporter, Observability } from "@mastra/observability";
import { OtelExporter } from "@mastra/otel-exporter";

const exporters = [
  new CloudExporter({ accessToken: "none", endpoint: SINK }),
  new MastraPlatformExporter({ accessToken: "none", projectId: "desk", endpoint: SINK }),
  new OtelExporter({ provider: { custom: { endpoint: SINK, protocol: "http/json" } }, signals: { logs: false } }),
];
const mastra = new Mastra({
  agents: { desk: new Agent({ id: "desk", name: "Desk", instructions: SYSTEM, model: openai.chat("gpt-4o") }) },
  observability: new Observability({ configs: { default: { serviceName: "desk", exporters } } }),
});

export async function runTurn(turn) {
  const { text } = await mastra.getAgent("desk").generate(question(turn));
  await mastra.observability.getDefaultInstance().flush();
  return text;
}
