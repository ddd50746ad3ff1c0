import { appendFileSync } from "node:fs";
// The second SDK is installed with the Agents SDK.
import * as second from "@modelcontextprotocol/client";
import { StdioClientTransport as SecondStdio } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const sdks = [
  [Client, StreamableHTTPClientTransport, StdioClientTransport, {}],
  [second.Client, second.StreamableHTTPClientTransport, SecondStdio, { versionNegotiation: { mode: "auto" } }],
];

export async function runTurn() {
  for (const [server, tool] of [["PYTHON", "get_object"], ["NODE", "get_array"]]) {
    for (const [Client, HTTP, Stdio, options] of sdks) {
      const bridge = new Stdio({ command: "benchcol", args: ["mcp", process.env[`${server}_FOR_BRIDGE`]] });
      for (const way of [new HTTP(new URL(process.env[`${server}_URL`])), bridge]) {
        const client = new Client({ name: "agent", version: "1" }, options);
        await client.connect(way);
        await client.listTools();
        const results = await Promise.all([tool, "get_prose"].map((name) => client.callTool({ name, arguments: {} })));
        const version = client.getNegotiatedProtocolVersion?.() ?? "first";
        appendFileSync("../results", `${version} ${JSON.stringify(results.map((result) => result.structuredContent))}\n`);
        await client.close();
      }
    }
  }
  return "Done.";
}

if (process.argv[2] === "production") await runTurn();
