import { ask, exportSpans, question, SINK } from "./common.mjs";
import * as weave from "weave";

Object.assign(process.env, { WANDB_BASE_URL: SINK, WF_TRACE_SERVER_URL: SINK, WANDB_API_KEY: "none" });
const provider = exportSpans();
const client = await weave.init("team/desk");

export async function runTurn(turn) {
  const answer = await weave.op(ask)(question(turn));
  await new Promise((resolve) => setTimeout(resolve, 500)); // it has no flush for a call that is not yet queued
  await Promise.all([provider.forceFlush(), client.waitForBatchProcessing()]);
  return answer;
}
