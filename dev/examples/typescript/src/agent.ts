import "./telemetry";
import { readFileSync } from "node:fs";
import { openai } from "@ai-sdk/openai";
import { generateText, stepCountIs, type ModelMessage } from "ai";
import { tools } from "./tools";

const model = openai.chat("gpt-4.1-mini");
const system = readFileSync(new URL("../prompt.txt", import.meta.url), "utf8");

export async function runTurn(input: { messages: ModelMessage[] }, { signal }: { signal?: AbortSignal }) {
  return generateText({ model, system, messages: input.messages, tools, abortSignal: signal, stopWhen: stepCountIs(8) });
}
