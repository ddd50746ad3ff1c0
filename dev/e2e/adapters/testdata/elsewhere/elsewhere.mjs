// Runs the entry that ENTRY names in a child process, which takes no jobs.
import { fork } from "node:child_process";
import { once } from "node:events";

const isChild = process.argv[2] === "child";
const child = isChild ? undefined : fork(import.meta.filename, ["child"], { execArgv: ["--import", "tsx"] });

if (isChild) {
  const { module, export: name } = JSON.parse(process.env.ENTRY);
  const loading = import(module);
  process.on("message", async (input) => {
    const turn = (await loading)[name](input, { signal: new AbortController().signal });
    const outcome = await turn.then((output) => ({ output }), (error) => ({ error: error.stack }));
    await (await import("./telemetry.mjs")).provider.forceFlush();
    process.send(outcome);
  });
}

export async function run_turn(input) {
  child.send(input);
  const [{ output, error }] = await once(child, "message");
  if (error) throw new Error(error);
  return output;
}
