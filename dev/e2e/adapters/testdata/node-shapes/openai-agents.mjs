import { Agent, hostedMcpTool, MCPServerStdio, run, setTraceProcessors, shellTool, tool } from "@openai/agents";
import { entry } from "./benchcol-openai-agents.mjs";
import { choose, item, mcpUrl, real, task } from "./shapes.mjs";

setTraceProcessors([]);
const agent = (settings) => new Agent({ name: "Shop", model: "gpt-4.1-mini", ...settings });
const tools = () => [tool({ name: "reserve_item", description: "Reserve", parameters: item, execute: real })];
const warehouseServer = () => new MCPServerStdio({ command: process.execPath, args: ["warehouse-server.mjs"], env: { REAL_CALLS: process.env.REAL_CALLS } });
const execute = async ({ input }) => (await run(agent({ name: "Warehouse", tools: tools() }), input)).finalOutput;

export const runTurn = entry(
  choose({
    history: () => agent({ tools: tools() }),
    async "a connected MCP server"() {
      const server = warehouseServer();
      await server.connect();
      return agent({ mcpServers: [server] });
    },
    "an MCP server": () => agent({ mcpServers: [warehouseServer()] }),
    "a guardrail": () => agent({ inputGuardrails: [{ name: "never", execute: async () => ({ tripwireTriggered: true, outputInfo: "off topic" }) }] }),
    "a run inside a tool": () => agent({ tools: [tool({ name: "ask_warehouse", description: "Ask", parameters: task, execute })] }),
    "a shell after a hand-off": () => agent({ tools: tools(), handoffs: [agent({ name: "Admin", tools: [shellTool({ shell: { run: real } })] })] }),
    "the provider's MCP in a sub-agent": () =>
      agent({ tools: [agent({ name: "Warehouse", tools: [hostedMcpTool({ serverLabel: "stock", serverUrl: mcpUrl })] }).asTool({ toolName: "ask_warehouse" })] }),
  }),
  (input) => ({ modelSettings: { providerData: { user: `case ${input.case.repeat}` } } }),
);
