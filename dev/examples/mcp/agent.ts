import { readFileSync } from "node:fs";
import { createMCPClient } from "@ai-sdk/mcp";
import { openai } from "@ai-sdk/openai";
import { OpenTelemetry } from "@ai-sdk/otel";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { generateText, registerTelemetry, stepCountIs, type ModelMessage } from "ai";

registerTelemetry(new OpenTelemetry());

// The only trace of benchcol: the server's command line follows `benchcol mcp --`.
export const shop = await createMCPClient({
  transport: new StdioClientTransport({
    command: "benchcol",
    args: ["mcp", "--", "node", "--import", "tsx", "server.ts"],
    cwd: import.meta.dirname,
  }),
});

const model = openai.chat("gpt-4.1-mini");
const system = readFileSync(new URL("prompt.txt", import.meta.url), "utf8");
const tools = await shop.tools();

export async function runTurn(input: { messages: ModelMessage[] }) {
  return generateText({ model, system, messages: input.messages, tools, stopWhen: stepCountIs(8) });
}
