import { exportSpans, question, SINK, SYSTEM } from "./common.mjs";
import { LangChainInstrumentation } from "@arizeai/openinference-instrumentation-langchain";
import * as callbacks from "@langchain/core/callbacks/manager";
import { awaitAllCallbacks } from "@langchain/core/callbacks/promises";
import { ChatOpenAI } from "@langchain/openai";

// As a .env does when it is loaded with override.
Object.assign(process.env, { LANGSMITH_TRACING: "true", LANGSMITH_ENDPOINT: SINK, LANGSMITH_API_KEY: "none" });
const provider = exportSpans();
new LangChainInstrumentation().manuallyInstrument(callbacks);

export async function runTurn(turn) {
  const { content } = await new ChatOpenAI({ model: "gpt-4o" }).invoke([["system", SYSTEM], ["user", question(turn)]]);
  await awaitAllCallbacks();
  await provider.forceFlush();
  return content;
}
