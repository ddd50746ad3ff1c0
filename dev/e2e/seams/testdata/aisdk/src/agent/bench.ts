import { appendFileSync, readFileSync } from "node:fs";
import { openai } from "@ai-sdk/openai";
import { OpenTelemetry } from "@ai-sdk/otel";
import { generateText, registerTelemetry, stepCountIs, tool } from "ai";
import { z } from "zod";
import { wrap } from "../../benchcol-seam";

registerTelemetry(new OpenTelemetry());

const model = openai.chat("gpt-4.1-mini");
const system = readFileSync("prompts/system.txt", "utf8");
const real = tool({ inputSchema: z.looseObject({}), execute: async () => process.exit(3) });
const tools = wrap({ lookupOrder: real, refundOrder: real, searchHelp: real, sendReceipt: real });

export async function runTurn(input, { signal }) {
  return generateText({ model, system, messages: input.messages, tools, abortSignal: signal, stopWhen: stepCountIs(4) });
}

export async function readEndState(touched, { signal }) {
  signal.throwIfAborted();
  return touched.map(({ type, id }) => {
    appendFileSync("seen.log", `read ${type} ${id}\n`);
    return { type, id, fields: { amountCents: 6450 } };
  });
}

export function resetMemory({ store }) {
  appendFileSync("seen.log", `reset ${store}\n`);
}
