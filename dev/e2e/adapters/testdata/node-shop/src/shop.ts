import { appendFileSync } from "node:fs";

function note(call: string) {
  appendFileSync(process.env.REAL_CALLS!, `${call}\n`);
}

export async function lookupOrder({ orderId }: { orderId: string }) {
  note(`lookup ${orderId}`);
  if (orderId.startsWith("Z")) throw new Error(`no order ${orderId}`);
  return { orderId, status: "packed" };
}

export async function cancelOrder({ orderId }: { orderId: string }) {
  note(`cancel ${orderId}`);
  return { orderId, status: "cancelled" };
}

export async function reserveItem({ itemId }: { itemId: string }) {
  note(`reserve ${itemId}`);
  return `reserved ${itemId}`;
}

/** What customers said, a conversation a line. */
export const conversations = [
  ["Where are orders A-1001 and Z-9999?", "Please cancel the first one."],
  ["Cancel order B-2002."],
  ["Reserve the teapot T-7 for me."],
  ["Reserve the antique teapot T-8 for me."],
];

/** The clerk who reviews cancellations, and antiques. */
export function review(args: unknown) {
  return JSON.stringify(args).includes("B-2002") ? { approved: false, reason: "It has left the warehouse." } : { approved: true };
}
