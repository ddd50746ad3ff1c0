import { question, SINK, SYSTEM } from "./common.mjs";
import * as traceloop from "@traceloop/node-server-sdk";
import OpenAI from "openai";

traceloop.initialize({ baseUrl: SINK, apiKey: "none", disableBatch: true, traceloopSyncEnabled: false, instrumentModules: { openAI: OpenAI } });

export async function runTurn(turn) {
  const messages = [{ role: "system", content: SYSTEM }, { role: "user", content: question(turn) }];
  const reply = await new OpenAI().chat.completions.create({ model: "gpt-4o", messages });
  await traceloop.forceFlush();
  return reply.choices[0].message.content;
}
