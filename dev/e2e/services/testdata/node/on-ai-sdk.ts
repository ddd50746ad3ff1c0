// The AI SDK's chat route. Its provider uses Responses, and names stored items by reference.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { openai } from "@ai-sdk/openai";
import { convertToModelMessages, stepCountIs, streamText, tool, type UIMessage } from "ai";
import { z } from "zod";
import { getOrder, prompt, refundOrder } from "./shop.ts";

const tools = {
  get_order: tool({ description: "Look an order up.", inputSchema: z.object({ order_id: z.string() }), execute: getOrder }),
  refund_order: tool({ description: "Pay an amount back.", inputSchema: z.object({ order_id: z.string(), amount: z.number() }), execute: refundOrder }),
};

createServer(async (request, response) => {
  if (request.method !== "POST" || request.url !== "/api/chat") return response.writeHead(404).end();
  const { messages } = (await json(request)) as { messages: UIMessage[] };
  const result = streamText({
    model: openai("gpt-5-mini"),
    instructions: prompt,
    messages: await convertToModelMessages(messages),
    tools,
    stopWhen: stepCountIs(5),
  });
  return result.pipeUIMessageStreamToResponse(response);
}).listen(Number(process.env["PORT"] ?? 3000), "127.0.0.1");
