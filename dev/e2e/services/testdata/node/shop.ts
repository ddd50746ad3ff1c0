// The shop's backend, which only production may reach.
import { appendFileSync, readFileSync } from "node:fs";

export const prompt = readFileSync("prompt.txt", "utf8");

const orders: Record<string, object> = { "A-1001": { status: "packed", total: 42 }, "A-1002": { status: "shipped", total: 18 } };

function note(line: string) {
  appendFileSync(process.env["REAL_CALLS"]!, `${line}\n`);
}

export async function getOrder({ order_id }: { order_id: string }) {
  note(`get_order ${order_id}`);
  return { id: order_id, ...orders[order_id] };
}

export async function refundOrder({ order_id, amount }: { order_id: string; amount: number }) {
  note(`refund_order ${order_id} ${amount}`);
  return { refund: "RF-7301", amount };
}
