import { tool } from "ai";
import { z } from "zod";
import { wrap } from "~/benchcol-seam";

enum Status {
  Shipped = "shipped",
  Delivered = "delivered",
  Refunded = "refunded",
}

// These stand for the production systems, which a run never reaches.
const orders = new Map([
  ["A-1001", { orderId: "A-1001", status: Status.Shipped, totalCents: 3900 }],
  ["A-1002", { orderId: "A-1002", status: Status.Delivered, totalCents: 6450 }],
]);

function find(orderId: string) {
  const order = orders.get(orderId);
  if (!order) throw new Error(`there is no order ${orderId}`);
  return order;
}

export const tools = wrap({
  lookupOrder: tool({
    description: "Read an order.",
    inputSchema: z.object({ orderId: z.string() }),
    execute: async ({ orderId }) => find(orderId),
  }),
  refundOrder: tool({
    description: "Pay an amount back.",
    inputSchema: z.object({ orderId: z.string(), amountCents: z.number().int() }),
    execute: async ({ orderId, amountCents }) => {
      console.error(`shop: paid back ${amountCents} cents on ${orderId}`);
      return { ...find(orderId), status: Status.Refunded };
    },
  }),
  sendReceipt: tool({
    description: "E-mail the receipt to the customer.",
    inputSchema: z.object({ orderId: z.string() }),
    execute: async ({ orderId }) => {
      console.error(`shop: e-mailed the receipt of ${orderId}`);
      return { sent: true };
    },
  }),
});
