import { appendFileSync } from "node:fs";
import { OtisBenchMissError, OtisBenchRefusedError, recordedValue, tracedTool, wrap } from "./benchcol-seam.mjs";

const note = (value) => appendFileSync("seen.log", `${JSON.stringify(value)}\n`);
const forever = () => new Promise(() => setInterval(() => {}, 1000));

function real(name, args) {
  appendFileSync("ran.log", `${name}\n`);
  if (args.fail) throw new Error("the real function failed");
  return { live: name };
}

const call = ({ tool, args }) => tracedTool(tool, async (given) => real(tool, given))(args);

async function stream({ tool, args }) {
  async function* execute(given) {
    yield "working";
    yield real(tool, given);
  }
  const pieces = [];
  for await (const piece of wrap({ [tool]: { execute } })[tool].execute(args, {})) pieces.push(piece);
  return pieces;
}

function describe(error) {
  if (error instanceof OtisBenchRefusedError) return "refused";
  if (error instanceof OtisBenchMissError) return "miss";
  return error.message.includes("was not run") ? "not run" : `error: ${error.message}`;
}

const early = await call({ tool: "computeReport", args: {} }).catch(describe);
if (early !== "not run") throw new Error("a call before any job was answered");

let memory = 0;
let release = () => null;

export async function runTurn({ messages }, { signal }) {
  const steps = {
    call: (step) => call(step).catch(describe),
    raise: call,
    parallel: (step) => Promise.all(step.steps.map(steps.call)),
    stream: (step) => stream(step).catch(describe),
    value: (step) => recordedValue(step.tool, () => "fresh"),
    signal: () => signal.aborted,
    honour: () => signal.throwIfAborted(),
    leave(step) {
      const { promise, resolve } = Promise.withResolvers();
      const left = promise.then(() => steps.call(step));
      release = () => (resolve(), left);
      return "left";
    },
    release: () => release(),
    delay(step) {
      setTimeout(() => steps.call(step).then(note).then(() => process.exit(0)), 500);
      return "left";
    },
    remember: () => ++memory,
    fail: () => Promise.reject(new Error("the agent failed")),
    hang: forever,
  };
  for (const step of JSON.parse(messages.at(-1).content)) note(await steps[step.do](step));
  return "done";
}

export function resetMemory({ store, caseId, repeat }) {
  memory = 0;
  note(`reset ${store} ${caseId.slice(0, 4)} ${repeat}`);
}

export async function readEndState(touched) {
  note(touched);
  if (touched.some(({ id }) => id === "slow")) await forever();
  return touched.map(({ type, id }) => ({ type, id, fields: { status: "held" } }));
}
