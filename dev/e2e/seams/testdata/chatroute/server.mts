// The AI SDK's chat route, as its manual has it.
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { openai } from "@ai-sdk/openai";
import { convertToModelMessages, stepCountIs, streamText, tool, validateUIMessages } from "ai";
import { z } from "zod";

const noting = (name: string) =>
  tool({
    inputSchema: z.object({ id: z.string() }),
    execute: async () => {
      appendFileSync("ran.log", `${name}\n`);
      return { late: true };
    },
  });
const tools = { getOrder: noting("getOrder"), refundOrder: noting("refundOrder") };

createServer(async (request, response) => {
  const { messages } = (await json(request)) as { messages: unknown };
  const result = streamText({
    model: openai.chat("gpt-4o"),
    messages: await convertToModelMessages(await validateUIMessages({ messages, tools }), { tools }),
    tools,
    stopWhen: stepCountIs(3),
  });
  if (process.env.STREAM === "text") result.pipeTextStreamToResponse(response);
  else result.pipeUIMessageStreamToResponse(response);
}).listen(Number(process.env.PORT), "localhost");
