// The worker that benchcol starts for a JavaScript or TypeScript module. Its
// one argument lists the manifest's functions, as JSON.
import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";
import { captureTelemetry } from "./telemetry.mjs";
import { runTurn } from "./approvals.mjs";
import { importFramework, loadFunctions, StartError } from "./load.mjs";
import { failureOf, isSeamError, settle } from "./outcome.mjs";
import { post } from "./post.mjs";

/** @typedef {{id: string, kind: string, traceparent?: string, input: any, module?: string, export?: string}} Order */

// Read now: an application may replace its environment as it loads.
const runner = process.env["BENCHCOL_URL"];
const headers = { authorization: `Bearer ${process.env["BENCHCOL_TOKEN"]}` };

/** The seams' declarations, which must arrive before a job begins or ends. */
let declaring = Promise.resolve();

/** @param {object} declaration */
function declare(declaration) {
  declaring = declaring.then(() => post(`${runner}/v1/tools`, declaration, headers)).catch(console.error);
}

class Job {
  #aborter = new AbortController();
  signal = this.#aborter.signal;
  /** @type {Set<Promise<unknown>>} */
  #underWay = new Set();
  calledLate = false;
  /** @type {Promise<unknown> | undefined} */
  #reported;

  /** @param {Order} order */
  constructor(order) {
    this.url = `${runner}/v1/jobs/${encodeURIComponent(order.id)}`;
  }

  /**
   * @param {string} path
   * @param {object} body
   */
  async post(path, body) {
    // A call after the turn is always late, however long the spans take to flush.
    await this.#reported;
    const reply = post(this.url + path, body, headers);
    this.#underWay.add(reply);
    try {
      return await reply;
    } catch (error) {
      if (error instanceof Error && error.message.includes("job is over")) {
        error.name = "OtisBenchLateError";
        this.calledLate = true;
      }
      throw error;
    } finally {
      this.#underWay.delete(reply);
    }
  }

  /**
   * Waits for the calls that nothing awaited, so that they are always the turn's.
   * @param {() => Promise<object>} outcome
   */
  async finish(outcome) {
    do {
      await Promise.allSettled(this.#underWay);
      await setImmediate();
    } while (this.#underWay.size > 0);
    this.#reported = declaring.then(outcome).then((body) => post(`${this.url}/done`, body, headers));
    await this.#reported;
  }

  /** @param {Error} reason */
  abort(reason) {
    this.#aborter.abort(reason);
  }
}

// A timer left over from one case keeps that case's job, so it cannot be
// answered from the next. Code that lost its async context gets the latest job.
/** @type {AsyncLocalStorage<Job>} */
const ownJob = new AsyncLocalStorage();
/** @type {Job | undefined} */
let latest;
const wanted = JSON.parse(process.argv.splice(2)[0] ?? "[]");
const forSeams = { job: () => ownJob.getStore() ?? latest, declare, importFramework: importFramework.bind(null, wanted[0].path) };
Object.defineProperty(globalThis, Symbol.for("benchcol.host.v1"), { value: forSeams });

// A call that nothing awaits must not take the worker down under the next case.
process.on("unhandledRejection", (error) => {
  if (!isSeamError(error) && !ownJob.getStore()?.calledLate) throw error;
  console.error(error);
});

/**
 * @param {Order} order
 * @param {Job} job
 * @param {Function} fn
 */
async function run(order, job, fn) {
  try {
    const input = order.kind === "endState" ? order.input.touched : order.input;
    /** @param {unknown} given */
    const call = (given) => fn(given, { signal: job.signal, case: order.input.case });
    if (order.kind === "turn") return { output: await runTurn(call, input, (path, body) => job.post(path, body)) };
    const output = await call(input);
    return { output: order.kind === "reset" ? null : await settle(output) };
  } catch (error) {
    const failure = failureOf(error, job.signal);
    if (failure.kind === "agent") console.error(error);
    return { error: failure };
  }
}

async function serve() {
  const telemetry = await captureTelemetry(wanted[0].path);
  const functionFor = await loadFunctions(wanted);
  for (;;) {
    await declaring;
    /** @type {Order | undefined} */
    const order = await post(`${runner}/v1/next`, {}, headers);
    if (!order) return;
    const job = new Job(order);
    latest = job;
    const outcome = await ownJob.run(job, () => telemetry.under(order.traceparent, () => run(order, job, functionFor(order))));
    await job.finish(async () => ({ ...outcome, warnings: await telemetry.flush() }));
  }
}

// Exit outright: an application's pools and timers would keep the process alive.
try {
  await serve();
  process.exit(0);
} catch (error) {
  if (error instanceof StartError && error.cause) console.error(error.cause);
  console.error(`benchcol: ${error instanceof Error ? error.message : error}`);
  if (error instanceof StartError) await post(`${runner}/v1/unfit`, { reason: error.message }, headers);
  process.exit(1);
}
