import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { z } from "zod";

const tools = [];
const text = (value) => ({ type: "text", text: value });

function tool(name, outputSchema, content, structuredContent) {
  const run = () => {
    appendFileSync(process.env.REAL_CALLS, `${name}\n`);
    return { content, structuredContent };
  };
  tools.push([name, { outputSchema }, run]);
}

async function serve(transport) {
  const server = new McpServer({ name: "shop", version: "1" });
  for (const definition of tools) server.registerTool(...definition);
  await server.connect(transport);
  return transport;
}

const parcel = { email: z.email(), at: z.iso.datetime(), id: z.uuid(), count: z.int().positive(), state: z.enum(["lost", "sent"]) };
const sent = { email: "shop@example.com", at: new Date().toISOString(), id: crypto.randomUUID(), count: 2, state: "sent" };
tool("get_prose", parcel, [text("It shipped.")], sent);
tool("get_array", { orders: z.array(z.object({ id: z.string() })) }, [text('[{"id":"A"}]')], { orders: [{ id: "A" }] });
tool("get_list", undefined, [text('["a","b"]')]);
tool("get_blocks", undefined, [text("A label:"), { type: "image", data: "QUJD", mimeType: "image/png" }]);

if (process.argv[2] === "http") {
  const sessions = new Map();
  const http = createServer(async (request, response) => {
    const options = { sessionIdGenerator: () => crypto.randomUUID(), onsessioninitialized: (id) => sessions.set(id, transport) };
    const transport = sessions.get(request.headers["mcp-session-id"]) ?? (await serve(new StreamableHTTPServerTransport(options)));
    await transport.handleRequest(request, response);
  });
  http.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
} else {
  console.log('Starting\n\n{"level":"info"}');
  await serve(new StdioServerTransport());
}
