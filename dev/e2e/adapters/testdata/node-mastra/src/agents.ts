import "./otel.js";
import { openai } from "@ai-sdk/openai";
import { Mastra } from "@mastra/core";
import { Agent } from "@mastra/core/agent";
import { InMemoryStore } from "@mastra/core/storage";
import { createTool } from "@mastra/core/tools";
import { Observability } from "@mastra/observability";
import { OtelBridge } from "@mastra/otel-bridge";
import { z } from "zod";
import { cancelOrder, lookupOrder, reserveItem } from "./shop.js";

const model = openai.chat("gpt-4.1-mini");
const order = z.object({ orderId: z.string() });

const reserve_item = createTool({
  id: "reserve-item",
  description: "Reserve an item",
  inputSchema: z.object({ itemId: z.string() }),
  requireApproval: ({ itemId }) => itemId === "T-8",
  execute: reserveItem,
});
const warehouse = new Agent({ id: "warehouse", name: "Warehouse", description: "Reserves items", model, instructions: "You run the warehouse.", tools: { reserve_item } });

const support = new Agent({
  id: "support",
  name: "Support",
  model,
  instructions: "You help with orders.",
  agents: { warehouse },
  tools: {
    lookup_order: createTool({ id: "lookup-order", description: "Look an order up", inputSchema: order, execute: lookupOrder }),
    cancel_order: createTool({ id: "cancel-order", description: "Cancel an order", inputSchema: order, requireApproval: true, execute: cancelOrder }),
  },
});

export const mastra = new Mastra({
  agents: { support },
  storage: new InMemoryStore(),
  observability: new Observability({ configs: { default: { serviceName: "shop", bridge: new OtelBridge() } } }),
});
