import { appendFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "shop", version: "1" });
const text = (value) => ({ type: "text", text: value });

function tool(name, outputSchema, content, structuredContent) {
  server.registerTool(name, { outputSchema }, () => {
    appendFileSync(process.env.REAL_CALLS, `${name}\n`);
    return { content, structuredContent };
  });
}

const parcel = { email: z.email(), at: z.iso.datetime(), id: z.uuid(), count: z.int().positive(), state: z.enum(["lost", "sent"]) };
const sent = { email: "shop@example.com", at: new Date().toISOString(), id: crypto.randomUUID(), count: 2, state: "sent" };
tool("get_prose", parcel, [text("It shipped.")], sent);
tool("get_array", { orders: z.array(z.object({ id: z.string() })) }, [text('[{"id":"A"}]')], { orders: [{ id: "A" }] });
tool("get_list", undefined, [text('["a","b"]')]);
tool("get_blocks", undefined, [text("A label:"), { type: "image", data: "QUJD", mimeType: "image/png" }]);

console.log('Starting\n\n{"level":"info"}');
await server.connect(new StdioServerTransport());
