// The shop's MCP server. It knows nothing of benchcol.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const orders = new Map([
  ["A-1001", { orderId: "A-1001", status: "shipped", totalCents: 3900 }],
  ["A-1002", { orderId: "A-1002", status: "delivered", totalCents: 6450 }],
]);

function find(orderId: string) {
  const order = orders.get(orderId);
  if (!order) throw new Error(`there is no order ${orderId}`);
  return order;
}

function reply(value: object) {
  return { content: [{ type: "text" as const, text: JSON.stringify(value) }] };
}

const server = new McpServer({ name: "shop", version: "1.0.0" });
const order = { orderId: z.string() };

server.registerTool("lookupOrder", { description: "Read an order.", inputSchema: order }, ({ orderId }) => reply(find(orderId)));

server.registerTool(
  "refundOrder",
  { description: "Pay an amount back.", inputSchema: { ...order, amountCents: z.number().int() } },
  ({ orderId, amountCents }) => {
    console.error(`shop: paid back ${amountCents} cents on ${orderId}`);
    return reply({ ...find(orderId), status: "refunded" });
  },
);

server.registerTool("sendReceipt", { description: "E-mail the receipt to the customer.", inputSchema: order }, ({ orderId }) => {
  console.error(`shop: e-mailed the receipt of ${orderId}`);
  return reply({ sent: true });
});

await server.connect(new StdioServerTransport());
