// @ts-check
// Replays the calls in script.json through vitest-evals, and prints the answers by case.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { executeWithReplay } from "vitest-evals/replay";

const { values } = parseArgs({ options: { "replay-version": { type: "string" } } });
/** @type {Record<string, { Calls: { tool: string, args: any }[] | null }>} */
const turns = JSON.parse(readFileSync("script.json", "utf8"));
/** @type {Record<string, unknown[]>} */
const answers = {};

process.env.VITEST_EVALS_REPLAY_MODE = "strict";
for (const [id, turn] of Object.entries(turns)) {
  process.env.VITEST_EVALS_REPLAY_DIR = `.otis-bench/replay/${id}`;
  answers[id] = [];
  for (const { tool, args } of turn.Calls ?? []) {
    const { result } = await executeWithReplay({
      toolName: tool,
      args,
      context: {},
      replay: { version: values["replay-version"] },
      execute: () => Promise.reject(new Error("the real tool ran")),
    });
    answers[id].push(result);
  }
}
console.log(JSON.stringify(answers));
