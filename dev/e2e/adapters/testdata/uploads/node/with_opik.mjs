import { ask, exportSpans, question, SINK } from "./common.mjs";
import { Opik } from "opik";

const provider = exportSpans();
const client = new Opik({ apiUrl: SINK, apiKey: "none", workspaceName: "team" });

export async function runTurn(turn) {
  const trace = client.trace({ name: "turn", input: { question: question(turn) } });
  trace.span({ name: "ask" }).end();
  const answer = await ask(question(turn));
  trace.end();
  await Promise.all([provider.forceFlush(), client.flush()]);
  return answer;
}
