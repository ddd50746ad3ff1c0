import { openai } from "@ai-sdk/openai";
import { generateText, stepCountIs, streamText, tool, ToolLoopAgent } from "ai";
import { entry } from "./benchcol-ai-sdk.mjs";
import { wrap } from "./benchcol-seam.mjs";
import { choose, item, mcpUrl, real, task } from "./shapes.mjs";

const base = { model: openai("gpt-4.1-mini"), stopWhen: stepCountIs(4) };
const tools = () => ({ reserve_item: tool({ inputSchema: item, execute: real }) });

function delegating(generate, telemetry) {
  const execute = async ({ input }) => (await generate({ ...base, prompt: input, tools: tools(), telemetry })).text;
  return { ...base, tools: { ask_warehouse: tool({ inputSchema: task, execute }) } };
}

export const runTurn = entry(
  choose({
    history: () => ({ ...base, tools: tools() }),
    "telemetry off": () => new ToolLoopAgent({ ...base, tools: tools(), telemetry: { isEnabled: false } }),
    "tools from prepareCall": () => new ToolLoopAgent({ ...base, prepareCall: (call) => ({ ...call, tools: tools() }) }),
    "its own stream": ({ messages }) => streamText({ ...base, messages, tools: tools() }),
    "wrapped by hand": () => ({ ...base, tools: wrap(tools()) }),
    "a streaming sub-agent": () => delegating(streamText, { integrations: [] }),
    "a sub-agent without telemetry": () => delegating(generateText, { isEnabled: false }),
    "a streaming sub-agent without telemetry": ({ messages }) => streamText({ ...delegating(streamText, { isEnabled: false }), messages }),
    "a sub-agent without inputs": () => delegating(streamText, { recordInputs: false }),
    "MCP in the provider's options": ({ messages }) => generateText({ ...base, messages, tools: tools(), providerOptions: { anthropic: { mcpServers: [{ url: mcpUrl }] } } }),
    "a frozen tool": () => ({ ...base, tools: { reserve_item: Object.freeze(tools().reserve_item) } }),
    "the provider's MCP": () => ({ ...base, tools: { stock: openai.tools.mcp({ serverLabel: "stock", serverUrl: mcpUrl }) } }),
  }),
  (input) => ({ providerOptions: { openai: { user: `case ${input.case.repeat}` } } }),
);
