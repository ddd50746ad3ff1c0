import { ask, exportSpans, question, SINK } from "./common.mjs";
import { Attachment, initLogger, wrapTraced } from "braintrust";

const provider = exportSpans();
const logger = initLogger({ projectName: "desk", apiKey: "none", appUrl: SINK });

export async function runTurn(turn) {
  const answer = await wrapTraced(ask)(question(turn));
  const input = new Attachment({ data: new Blob([question(turn)]), filename: "question.txt", contentType: "text/plain" });
  logger.traced((span) => span.log({ input }));
  await Promise.all([provider.forceFlush(), logger.flush()]);
  return answer;
}
