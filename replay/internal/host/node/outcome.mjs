import { encode } from "./post.mjs";

/**
 * Waits for all of what an entry returned, since a stream's tools run only as
 * it is read, and reduces it to JSON.
 * @param {any} output
 * @returns {Promise<unknown>}
 */
export async function settle(output) {
  if (output === null || typeof output !== "object") return output ?? null;
  if (output instanceof Response) {
    if (!output.ok) throw new Error(`the entry returned a response of status ${output.status}`);
    return output.text();
  }
  if (isAiSdkResult(output)) return aiSdkText(output);
  if (Symbol.asyncIterator in output) return drain(output);
  return JSON.parse(encode(output));
}

/**
 * Whether generateText or streamText returned this.
 * @param {unknown} output
 * @returns {boolean}
 */
export function isAiSdkResult(output) {
  return typeof output === "object" && output !== null && "steps" in output && "text" in output;
}

/**
 * A stream reports a failure as a part, and would otherwise pass for a short answer.
 * @param {any} result
 */
async function aiSdkText(result) {
  for await (const part of result.fullStream ?? []) {
    if (part.type === "error") throw part.error;
  }
  return result.text;
}

/** @param {AsyncIterable<unknown>} stream */
async function drain(stream) {
  const decoder = new TextDecoder();
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk instanceof Uint8Array ? decoder.decode(chunk, { stream: true }) : chunk);
  return chunks.every((chunk) => typeof chunk === "string") ? chunks.join("") : JSON.parse(encode(chunks));
}

/**
 * Tells the world's errors from the agent's own, however a framework wrapped them.
 * @param {unknown} error
 * @param {AbortSignal} signal
 */
export function failureOf(error, signal) {
  const names = namesIn(error);
  const message = error instanceof Error ? chainOf(error).map(describe).join("\ncaused by ") : String(error);
  if (names.includes("OtisBenchRefusedError") || (signal.aborted && names.some((name) => name.includes("Abort")))) {
    return { kind: "refused", message };
  }
  return { kind: names.includes("OtisBenchMissError") ? "miss" : "agent", message };
}

/** @param {unknown} error */
export function isSeamError(error) {
  return namesIn(error).some((name) => name.startsWith("OtisBench"));
}

/**
 * The model clients' errors differ only in their class.
 * @param {unknown} error
 */
function namesIn(error) {
  return chainOf(error).flatMap((link) => [link.name, link.constructor.name]);
}

/** @param {unknown} error */
function chainOf(error) {
  const chain = new Set([error]);
  for (const link of chain) {
    if (!(link instanceof Error)) continue;
    chain.add(link.cause);
    if ("errors" in link && Array.isArray(link.errors)) link.errors.forEach((inner) => chain.add(inner));
  }
  return [...chain].filter((link) => link instanceof Error);
}

/**
 * Gives the class and the status, by which the runner knows a provider's failure.
 * @param {Error & {statusCode?: unknown}} error
 */
function describe(error) {
  const name = error.name === "Error" ? error.constructor.name : error.name;
  const status = name === "AI_APICallError" && error.statusCode ? `${error.statusCode} ` : "";
  return `${name}: ${status}${error.message}`;
}
