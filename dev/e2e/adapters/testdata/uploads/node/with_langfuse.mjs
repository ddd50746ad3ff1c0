import { ask, exportSpans, question, SINK } from "./common.mjs";
import { LangfuseClient } from "@langfuse/client";
import { LangfuseSpanProcessor } from "@langfuse/otel";
import { Langfuse } from "langfuse";

const settings = { publicKey: "pk", secretKey: "sk", baseUrl: SINK };
const provider = exportSpans(new LangfuseSpanProcessor(settings));
const client = new LangfuseClient(settings);
const older = new Langfuse(settings);

export async function runTurn(turn) {
  const answer = await ask(question(turn));
  older.trace({ input: question(turn) });
  client.score.create({ name: "tone", value: 1, sessionId: "one", comment: question(turn) });
  await Promise.all([provider.forceFlush(), client.flush(), older.flushAsync()]);
  return answer;
}
