// A tool loop on streamed Chat Completions, which is itself served as a streamed Chat Completion.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import OpenAI from "openai";
import { zodFunction } from "openai/helpers/zod";
import { z } from "zod";
import { getOrder, prompt, refundOrder } from "./shop.ts";

type Message = OpenAI.ChatCompletionMessageParam & { reasoning_content?: string };

const client = new OpenAI();
const functions: Record<string, (args: never) => Promise<object>> = { get_order: getOrder, refund_order: refundOrder };
const tools = [
  zodFunction({ name: "get_order", parameters: z.object({ order_id: z.string() }) }),
  zodFunction({ name: "refund_order", parameters: z.object({ order_id: z.string(), amount: z.number() }) }),
];

async function answer(messages: Message[], say: (content: string) => void) {
  // The length of the question's vector stands in for a search of the help pages.
  const { data } = await client.embeddings.create({ model: "text-embedding-3-small", input: String(messages.at(-1)?.content) });
  messages.unshift({ role: "system", content: `${prompt}See help page ${data[0]?.embedding.length}.` });
  for (;;) {
    let reasoning_content = "";
    const { content, tool_calls: calls } = await client.chat.completions
      .stream({ model: "deepseek-reasoner", messages, tools })
      .on("content", say)
      .on("chunk", ({ choices }) => (reasoning_content += (choices[0]?.delta as Message | undefined)?.reasoning_content ?? ""))
      .finalMessage();
    if (!calls?.length) return;
    messages.push({ role: "assistant", content, reasoning_content, tool_calls: calls });
    for (const call of calls) {
      if (call.type !== "function") continue;
      const result = await functions[call.function.name]?.(JSON.parse(call.function.arguments) as never);
      messages.push({ role: "tool", tool_call_id: call.id, content: JSON.stringify(result) });
    }
  }
}

createServer(async (request, response) => {
  if (request.method !== "POST" || request.url !== "/v1/chat/completions") return response.writeHead(404).end();
  const { messages } = (await json(request)) as { messages: Message[] };
  const send = (delta: object, finish_reason: string | null) =>
    response.write(`data: ${JSON.stringify({ object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
  response.setHeader("content-type", "text/event-stream");
  try {
    await answer(messages, (content) => send({ content }, null));
  } catch (error) {
    console.error(error);
    return response.destroy();
  }
  send({}, "stop");
  return response.end("data: [DONE]\n\n");
}).listen(Number(process.env["PORT"] ?? 3000), "127.0.0.1");
