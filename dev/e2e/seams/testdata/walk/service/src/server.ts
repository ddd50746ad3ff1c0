// A service with no instrumentation and no seam, which keeps each conversation in memory.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { openai } from "@ai-sdk/openai";
import { generateText, stepCountIs, type ModelMessage } from "ai";
import { tools } from "./tools";

const system = readFileSync("prompt.txt", "utf8");
const conversations = new Map<string, ModelMessage[]>();

createServer(async (request, response) => {
  const { session, message } = (await json(request)) as { session: string; message: string };
  const messages: ModelMessage[] = [...(conversations.get(session) ?? []), { role: "user", content: message }];
  const result = await generateText({ model: openai.chat("gpt-4.1-mini"), system, messages, tools, stopWhen: stepCountIs(8) });
  conversations.set(session, [...messages, ...result.responseMessages]);
  response.setHeader("Content-Type", "application/json").end(JSON.stringify({ reply: result.text }));
}).listen(Number(process.env.PORT ?? 3000), "127.0.0.1");
