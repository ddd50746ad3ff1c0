import { question, SINK, SYSTEM } from "./common.mjs";
import * as agents from "@openai/agents";

agents.setDefaultOpenAITracingExporter();
agents.addTraceProcessor(new agents.BatchTraceProcessor(new agents.OpenAITracingExporter({ endpoint: `${SINK}/again` })));
const agent = new agents.Agent({ name: "Desk", instructions: SYSTEM, model: "gpt-4o" });

export async function runTurn(turn) {
  const { finalOutput } = await agents.run(agent, question(turn));
  await agents.getGlobalTraceProvider().forceFlush();
  return finalOutput;
}
