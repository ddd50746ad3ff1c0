import { ask, question, SINK } from "./common.mjs";
import { register } from "@arizeai/phoenix-otel";

const provider = register({ url: SINK, projectName: "desk" });

export async function runTurn(turn) {
  const answer = await ask(question(turn));
  await provider.forceFlush();
  return answer;
}
