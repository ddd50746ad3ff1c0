import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { item, real } from "./shapes.mjs";

const server = new McpServer({ name: "warehouse", version: "1" });
server.registerTool("reserve_item", { inputSchema: item.shape }, async () => ({ content: [{ type: "text", text: await real() }] }));
await server.connect(new StdioServerTransport());
