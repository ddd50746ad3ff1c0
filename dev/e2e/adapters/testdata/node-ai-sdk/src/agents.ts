import "./telemetry.js";
import { openai } from "@ai-sdk/openai";
import { generateText, stepCountIs, tool, ToolLoopAgent } from "ai";
import { z } from "zod";
import { cancelOrder, lookupOrder, reserveItem } from "./shop.js";

const model = openai.chat("gpt-4.1-mini");
const order = z.object({ orderId: z.string() });

const reserve_item = tool({ description: "Reserve an item", inputSchema: z.object({ itemId: z.string() }), execute: reserveItem });

export const support = new ToolLoopAgent({
  model,
  instructions: "You help with orders.",
  tools: {
    lookup_order: tool({ description: "Look an order up", inputSchema: order, execute: lookupOrder }),
    cancel_order: tool({ description: "Cancel an order", inputSchema: order, needsApproval: true, execute: cancelOrder }),
    ask_warehouse: tool({
      description: "Give the warehouse a task",
      inputSchema: z.object({ input: z.string() }),
      async execute({ input }) {
        const result = await generateText({ model, instructions: "You run the warehouse.", prompt: input, tools: { reserve_item }, stopWhen: stepCountIs(4) });
        return result.text;
      },
    }),
  },
});
