import { execFile } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
import { decision, recordedValue, wrap } from "./benchcol-seam.mjs";

const real = (name) => async () => (appendFileSync("ran.log", `${name}\n`), { live: name });
const tools = wrap({ lookupOrder: real("lookupOrder"), updateOrder: real("updateOrder"), computeReport: real("computeReport") });

async function work() {
  const steps = [
    () => tools.lookupOrder({ id: "A" }),
    async () => (await decision({ tool: "updateOrder", args: { id: "A", cents: 5 } }))?.approved,
    () => tools.updateOrder({ id: "A", cents: 5n }),
    () => tools.computeReport({}),
    () => recordedValue("now", () => "fresh"),
  ];
  const seen = [];
  for (const step of process.env.IDLE ? [] : steps) seen.push(await step().catch((error) => (error.message.startsWith("benchcol: ") ? "not run" : error.message)));
  appendFileSync("seen.log", `${JSON.stringify(seen)}\n`);
  return "done";
}

export const child = () => promisify(execFile)(process.execPath, ["guest.mjs", "once"]).then(() => "done");
export const thread = () => once(new Worker("./guest.mjs", { argv: ["once"] }), "exit").then(() => "done");

if (process.argv[2] === "once") await work();
if (process.argv[2] === "serve") createServer(async (_request, response) => response.end(await work())).listen(process.env.PORT, "127.0.0.1");
