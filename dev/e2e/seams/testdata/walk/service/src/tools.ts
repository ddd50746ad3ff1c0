import { tool } from "ai";
import { z } from "zod";

function real<Result>(name: string, result: Result) {
  console.error(`shop: ${name}`);
  return result;
}

const lookupOrder = tool({
  inputSchema: z.object({ orderId: z.string() }),
  execute: async ({ orderId }) => real("read", { orderId, status: "delivered", totalCents: 6450, email: "ida.lovell@example.org" }),
});
const refundOrder = tool({
  inputSchema: z.object({ orderId: z.string(), amountCents: z.number() }),
  execute: async ({ orderId }) => real("refund", { orderId, status: "refunded" }),
});
const createTicket = tool({
  inputSchema: z.object({ orderId: z.string(), topic: z.string() }),
  execute: async () => real("ticket", { ticketId: "T-17" }),
});

export const tools = { lookupOrder, refundOrder, createTicket };
