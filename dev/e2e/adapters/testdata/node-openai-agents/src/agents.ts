import "./telemetry.js";
import { Agent, handoff, tool } from "@openai/agents";
import { z } from "zod";
import { cancelOrder, lookupOrder, reserveItem } from "./shop.js";

const model = "gpt-4.1-mini";
const order = z.object({ orderId: z.string() });

const reserve = tool({
  name: "reserve_item",
  description: "Reserve an item",
  parameters: z.object({ itemId: z.string() }),
  needsApproval: async (_, { itemId }) => itemId === "T-8",
  execute: reserveItem,
});
const warehouse = new Agent({ name: "Warehouse", model, instructions: "You run the warehouse.", tools: [reserve] });

const orders = new Agent({
  name: "Order desk",
  model,
  instructions: "You help with orders.",
  tools: [
    tool({ name: "lookup_order", description: "Look an order up", parameters: order, execute: lookupOrder }),
    tool({ name: "cancel_order", description: "Cancel an order", parameters: order, needsApproval: true, execute: cancelOrder }),
  ],
});

const sales = new Agent({
  name: "Sales",
  model,
  instructions: "You sell.",
  tools: [warehouse.asTool({ toolName: "ask_warehouse", toolDescription: "Give the warehouse a task" })],
});

export const triage = new Agent({ name: "Triage", model, instructions: "You route.", handoffs: [orders, handoff(sales, { toolNameOverride: "send_to_sales" })] });
