import { readFileSync } from "node:fs";
import { openai } from "@ai-sdk/openai";
import { OpenTelemetry } from "@ai-sdk/otel";
import { registerTelemetry, stepCountIs, streamText, type ModelMessage } from "ai";
import { tools } from "./tools";

registerTelemetry(new OpenTelemetry());

export async function reply(messages: ModelMessage[], abortSignal?: AbortSignal) {
  const system = readFileSync("prompt.txt", "utf8");
  return streamText({ model: openai.chat("gpt-4.1-mini"), system, messages, tools, abortSignal, stopWhen: stepCountIs(8) });
}
