import { openai } from "@ai-sdk/openai";
import { Agent } from "@mastra/core/agent";
import { createTool } from "@mastra/core/tools";
import { entry } from "./benchcol-mastra.mjs";
import { choose, item, mcpUrl, real, task } from "./shapes.mjs";

const agent = (settings) => new Agent({ id: "shop", name: "Shop", instructions: "Help.", model: openai("gpt-4.1-mini"), ...settings });
const tools = () => ({ reserve_item: createTool({ id: "reserve", description: "Reserve", inputSchema: item, execute: real }) });
const execute = async ({ input }) => (await agent({ tools: tools() }).generate(input)).text;

export const runTurn = entry(
  choose({
    history: () => agent({ tools: tools() }),
    "a toolset": () => agent({ defaultOptions: { toolsets: { stock: tools() } } }),
    "tools from a processor": () => agent({ inputProcessors: [{ id: "late", processInputStep: () => ({ tools: tools() }) }] }),
    "tools from prepareStep": () => agent({ defaultOptions: { prepareStep: () => ({ tools: { reserve_item: { inputSchema: item, execute: real } } }) } }),
    "an agent inside a tool": () => agent({ tools: { ask_warehouse: createTool({ id: "ask", description: "Ask", inputSchema: task, execute }) } }),
    "the provider's MCP": () => agent({ tools: { stock: openai.tools.mcp({ serverLabel: "stock", serverUrl: mcpUrl }) } }),
  }),
  (input) => ({ providerOptions: { openai: { user: `case ${input.case.repeat}` } } }),
);
