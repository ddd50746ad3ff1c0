// The benchcol seam, as `benchcol init --seam node` writes it. It may live
// anywhere in a project, and needs no package.
//
// Outside a run a wrapped tool only calls its function. Inside one, benchcol
// answers the call, and the function runs only if the manifest declares it live.
// That holds too in a service, a child process or a worker thread of the run's.

/** One turn to run. Pass the AI SDK's `ModelMessage` as Message. */
export interface TurnInput<Message = unknown> {
  messages: Message[];
  trigger?: unknown;
  context: Record<string, unknown>;
  /** Where agents hand off to each other, the one that was active when the turn began. */
  agent?: string;
  case: { id: string; repeat: number };
}

export interface TurnContext {
  /** Aborted when a call is refused. */
  signal: AbortSignal;
}

/** A value, or a function that makes one for each turn. */
export type OfTurn<T, Message = unknown> = T | ((input: TurnInput<Message>, context: TurnContext) => T | PromiseLike<T>);

export interface Options {
  /** Rebuilds what JSON lost from a recorded answer, such as dates. */
  revive?: (recorded: unknown, name: string, command?: RecordedCommand) => unknown;
  /** Whether the function itself stops to ask a person. By default its source decides. */
  asks?: boolean;
}

/** What a LangGraph tool's `Command` did beside answering the call. */
export interface RecordedCommand {
  update?: Record<string, unknown>;
  goto?: unknown;
  graph?: string;
}

/** A call that the model asked for. */
export interface ToolCall {
  tool: string;
  args: unknown;
}

/** What a person said to a pause in production. */
export interface Decision {
  approved: boolean;
  /** What the model was told of a denial. */
  reason?: string;
  /** The call's arguments, if the person changed them. */
  args?: unknown;
  /** What the agent was resumed with, if the recording shows it. */
  value?: unknown;
}

/** A never-fakeable tool was called. */
export class OtisBenchRefusedError extends Error {
  override name = "OtisBenchRefusedError";
  static override [Symbol.hasInstance] = named("OtisBenchRefusedError");
}

/** The recording has no answer for a call. */
export class OtisBenchMissError extends Error {
  override name = "OtisBenchMissError";
  static override [Symbol.hasInstance] = named("OtisBenchMissError");
}

/** Whether benchcol started this process. */
export function active(): boolean {
  return shared[HOST] !== undefined || Boolean(shared.process?.env?.["BENCHCOL_URL"]);
}

/**
 * Wraps a record of tools by name: AI SDK tools, other objects with an
 * `execute` method, or async functions.
 */
export function wrap<Tools extends object>(tools: Tools, options: Options = {}): Tools {
  if (!active()) return tools;
  const isPlain = Object.getPrototypeOf(Object.getPrototypeOf(tools) ?? Object.prototype) === null;
  if (!isPlain || "generateText" in tools) {
    throw new TypeError("benchcol: wrap() takes a plain record of tools by name");
  }
  const entries = Object.entries(tools).map(([name, tool]) => [name, wrapTool(name, tool, options)] as const);
  declare(entries.filter(([, tool]) => isWrapped(tool) || isWrapped(Object(tool).execute)).map(([name]) => name));
  return Object.fromEntries(entries) as Tools;
}

/** Wraps an async function whose first parameter is the model's arguments. */
export function tracedTool<Fn extends (...args: never[]) => PromiseLike<unknown> | AsyncIterable<unknown>>(
  name: string,
  fn: Fn,
  options: Options = {},
): Fn {
  if (!active()) return fn;
  declare([name]);
  return intercept(name, fn as unknown as Callable, options) as unknown as Fn;
}

/**
 * The recording's next value of this name, such as a clock reading, a random
 * number or stored memory. When none is recorded it calls produce. Outside a run
 * it does so too, and puts the value on a span for `benchcol record`. Where no
 * span is around the turn, give the conversation's session id.
 */
export async function recordedValue<T>(name: string, produce: () => T | PromiseLike<T>, options: Options & { session?: string } = {}): Promise<T> {
  if (!active()) return traceValue(name, await produce(), options.session);
  const answer = await jobInHand(name).post("/values", { name });
  return "value" in answer ? (revive(answer.value, name, options) as T) : produce();
}

/**
 * Says that the agent has paused before these calls, or before none, and gives
 * the recorded decision. If there is none, end the turn. Only for use in a run.
 */
export async function decision(...calls: ToolCall[]): Promise<Decision | undefined> {
  return (await jobInHand("decision()").post("/pauses", { calls })).decision;
}

/**
 * For adapters, in a run: answers one call, and runs real only if the manifest
 * lets it. An adapter that holds every tool in the process sets holdsAll. Then a
 * sub-agent may run, and real is told that it is one.
 */
export async function holdCall(call: ToolCall, real: (delegates: boolean) => unknown, options: Options & { holdsAll?: boolean } = {}): Promise<unknown> {
  let result: unknown;
  for await (result of answer(call, real, options));
  return result;
}

/** For adapters: says that the framework made a tool of an agent, which runs without asking. */
export async function announceAgent(tool: string): Promise<void> {
  await jobInHand(tool).post("/agents", { tool });
}

/** For adapters: says that every tool of the framework is held. Outside a run it does nothing. */
export function declareAll(): void {
  if (active()) declare([], true);
}

/** For adapters, in a run: an object that is the same throughout one case run. There is none before the first. */
export async function caseRun(): Promise<object | undefined> {
  const host = shared[HOST];
  if (host) return host.job();
  const { traceparent } = await postToRunner("/v1/jobs/current", {}).catch((): Answer => ({}));
  if (traceparent && shared[CASE_RUN]?.traceparent !== traceparent) shared[CASE_RUN] = { traceparent };
  return shared[CASE_RUN];
}

/** For adapters: the value for this turn. */
export async function ofTurn<T, Message>(given: OfTurn<T, Message>, input: TurnInput<Message>, context: TurnContext): Promise<T> {
  return typeof given === "function" ? (given as (...args: unknown[]) => T)(input, context) : given;
}

/**
 * For adapters, in a run: imports a framework's modules as the entry would. Its
 * CommonJS and ESM builds share no classes, so this gives the first only if the
 * application has loaded it, and its first module fits.
 */
export async function importFramework<Modules extends unknown[]>(names: string[], fits: (first: Modules[0]) => boolean = () => true): Promise<Modules> {
  jobInHand("entry()");
  const load = shared[HOST] ? shared[HOST].importFramework : importBeside;
  if (!load) throw new Error("benchcol: this adapter needs a later benchcol");
  return (await load(names, fits)) as Modules;
}

/** Whether a function's source calls `interrupt`, or a helper that is named for asking a person. */
export function asksInside(fn: unknown): boolean {
  return /(interrupt|approval|human|consent|\b(ask|confirmWith)_?(for|user|person|manager|reviewer))\w*\)?\s*\(/i.test(String(fn).replace(/^[^(]*\(/, ""));
}

/** Whether a function came from `wrap` or `tracedTool`. */
export function isWrapped(fn: unknown): boolean {
  return typeof fn === "function" && WRAPPED in fn;
}

/** Converts `input.messages` for OpenAI's chat completions. */
export function toOpenAI<Message = unknown>(messages: readonly unknown[]): Message[] {
  return (messages as Recorded[]).flatMap((message): object[] => {
    const results = partsOf(message, "tool-result").map((part) => ({ role: "tool", tool_call_id: part.toolCallId, content: textOf(part.output?.value) }));
    if (message.role === "tool") return results;
    const text = partsOf(message, "text").map((part) => part.text).join("\n");
    const content = partsOf(message, "image", "file").length > 0 ? partsOf(message, "text", "image", "file").map(openAIPart) : text;
    const calls = partsOf(message, "tool-call").map(openAIPart);
    return [...results, { role: message.role, ...(calls.length > 0 ? { content: content || null, tool_calls: calls } : { content }) }];
  }) as Message[];
}

/** Converts `input.messages` for Anthropic's messages, which have only two roles. */
export function toAnthropic<Message = unknown>(messages: readonly unknown[]): Message[] {
  const converted: { role: string; content: object[] }[] = [];
  for (const message of messages as Recorded[]) {
    const role = message.role === "assistant" ? "assistant" : "user";
    const content = partsOf(message, "text", "image", "file", "tool-call", "tool-result").map(anthropicBlock);
    const last = converted[converted.length - 1];
    if (last?.role === role) last.content.push(...content);
    else if (content.length > 0) converted.push({ role, content });
  }
  return converted as Message[];
}

interface Recorded {
  role: string;
  content: string | Part[];
}

interface Part extends Partial<Record<"text" | "image" | "data" | "mediaType" | "filename" | "toolCallId" | "toolName", string>> {
  type: string;
  input?: unknown;
  output?: { type: string; value: unknown };
}

type Callable = (this: unknown, ...args: unknown[]) => unknown;

interface Answer {
  tier?: string;
  call?: number;
  job?: string;
  traceparent?: string;
  result?: unknown;
  value?: unknown;
  command?: RecordedCommand;
  delegates?: boolean;
  decision?: Decision;
  error?: { kind: string; message: string };
}

interface Job {
  post(path: string, body: object): Promise<Answer>;
  abort(reason: Error): void;
}

interface Host {
  job(): Job | undefined;
  declare?(declaration: object): void;
  importFramework?: (names: string[], fits: (first: unknown) => boolean) => Promise<unknown[]>;
}

type Require = ((name: string) => unknown) & { resolve(name: string): string; cache: Record<string, { exports: unknown } | undefined> };

// All state is the host's and is found through globalThis, because bundlers and
// mixed ESM and CommonJS load this file more than once.
const HOST: unique symbol = Symbol.for("benchcol.host.v1");
const CASE_RUN: unique symbol = Symbol.for("benchcol.guest.caseRun");
const WRAPPED = Symbol.for("benchcol.wrapped");
const OTEL: unique symbol = Symbol.for("opentelemetry.js.api.1");
const shared = globalThis as unknown as {
  [OTEL]?: { trace?: { getTracer(name: string): { startSpan(name: string, options: object): { end(): void } } } };
  [HOST]?: Host;
  [CASE_RUN]?: { traceparent: string };
  fetch(url: string, request: object): Promise<{ ok: boolean; status: number; text(): Promise<string> }>;
  process?: { env?: Record<string, string | undefined>; cwd?(): string; getBuiltinModule?(name: string): unknown };
};
const declared = new Set<string>();

function named(name: string): (value: unknown) => boolean {
  return (value) => value instanceof Error && value.name === name;
}

function jobInHand(name: string): Job {
  const job = shared[HOST] ? shared[HOST].job() : active() && guestJob("current", name);
  if (!job) throw new Error(`benchcol: ${name} was not run: no case is running`);
  return job;
}

/** Tells the runner what it holds. One that does not hear it learns so from the first call. */
function declare(names: string[], holdsAll = false): void {
  const news = (holdsAll ? ["*"] : names).filter((name) => !declared.has(name));
  if (news.length === 0) return;
  for (const name of news) declared.add(name);
  const declaration = holdsAll ? { holdsAll } : { tools: news };
  if (shared[HOST]) shared[HOST].declare?.(declaration);
  else postToRunner("/v1/tools", declaration).catch(() => {});
}

// A guest is a process or a thread of the run's that has no host, and takes no jobs.

function guestJob(id: string, name: string): Job {
  const post = (path: string, body: object) =>
    postToRunner(`/v1/jobs/${encodeURIComponent(id)}${path}`, body).catch((cause: Error) => {
      throw new Error(`benchcol: ${name} ${id === "current" ? "was not run" : "could not be reported"}: ${cause.message}`);
    });
  return { post, abort() {} };
}

const send = shared.fetch; // as it was before an adapter or a mock

async function postToRunner(path: string, body: object): Promise<Answer> {
  const { BENCHCOL_URL: url, BENCHCOL_TOKEN: token } = shared.process?.env ?? {};
  // JSON.stringify cannot write a BigInt's digits bare, so they pass through as a marked string.
  const mark = Math.random().toString(36).slice(2);
  const text = JSON.stringify(body, (_key, item) => (typeof item === "bigint" ? `${mark}:${item}` : item));
  const response = await send(url + path, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: text.replace(new RegExp(`"${mark}:(-?\\d+)"`, "g"), "$1"),
  });
  const reply = await response.text();
  if (!response.ok) throw new Error(`the runner answered ${response.status}: ${reply.trim()}`);
  return reply ? (JSON.parse(reply) as Answer) : {};
}

async function importBeside(names: string[], fits: (first: unknown) => boolean): Promise<unknown[]> {
  const modules = shared.process?.getBuiltinModule?.("node:module") as { createRequire(from: string): Require } | undefined;
  const require = modules?.createRequire(`${shared.process?.cwd?.()}/`);
  try {
    const required = require?.cache[require.resolve(names[0] ?? "")];
    if (require && required && fits(required.exports)) return names.map((name) => require(name));
  } catch {
    // The working directory may not see the framework, where this file does.
  }
  return Promise.all(names.map((name) => import(/* webpackIgnore: true */ /* @vite-ignore */ name)));
}

function traceValue<T>(name: string, value: T, session?: string): T {
  try {
    const attributes = { "benchcol.value.name": name, "benchcol.value.json": JSON.stringify(value ?? null), ...(session && { "session.id": session }) };
    shared[OTEL]?.trace?.getTracer("benchcol").startSpan("benchcol.value", { attributes }).end();
  } catch {
    // A value that JSON cannot hold goes unrecorded: production must not fail for it.
  }
  return value;
}

function revive(recorded: unknown, name: string, options: Options, command?: RecordedCommand): unknown {
  return options.revive ? options.revive(recorded, name, command) : recorded;
}

function wrapTool(name: string, tool: unknown, options: Options): unknown {
  if (typeof tool === "function") return intercept(name, tool as Callable, options);
  const members = Object(tool) as Record<string, unknown>;
  if (typeof members["execute"] === "function") {
    const execute = { value: intercept(name, members["execute"] as Callable, options, tool), enumerable: true, writable: true };
    return Object.create(Object.getPrototypeOf(tool), { ...Object.getOwnPropertyDescriptors(tool), execute });
  }
  // Passing over a tool that runs some other way would let it run for real.
  const runner = ["invoke", "call", "func", "function", "handler", "run"].find((key) => typeof members[key] === "function");
  if (runner) throw new TypeError(`benchcol: ${name} has ${runner}() and no execute(): wrap its function with tracedTool()`);
  return tool;
}

function intercept(name: string, fn: Callable, options: Options, owner?: unknown): Callable {
  if (isWrapped(fn)) return fn;
  const own = { asks: asksInside(fn), ...options };
  async function* stream(this: unknown, ...args: unknown[]): AsyncGenerator {
    if (args.slice(1).some((arg) => arg !== undefined && Object(arg) !== arg)) {
      throw new TypeError(`benchcol: ${name} must take its arguments as one object, or the later ones would go unchecked`);
    }
    yield* answer({ tool: name, args: args[0] }, () => fn.apply(owner ?? this, args), own);
  }
  async function last(this: unknown, ...args: unknown[]): Promise<unknown> {
    let result: unknown;
    for await (result of stream.apply(this, args));
    return result;
  }
  const streams = Object.prototype.toString.call(fn) === "[object AsyncGeneratorFunction]";
  return Object.defineProperties(streams ? stream : last, { [WRAPPED]: { value: true }, name: { value: fn.name || name } });
}

/** Yields a call's result, or each of a live streaming tool's. */
async function* answer({ tool, args }: ToolCall, real: (delegates: boolean) => unknown, options: Options & { holdsAll?: boolean }): AsyncGenerator {
  const job = jobInHand(tool);
  const reply = await job.post("/calls", { tool, args: args ?? {}, asks: options.asks, holdsAll: options.holdsAll });
  if (reply.error) throw raise(job, reply.error);
  if (reply.tier !== "live" || reply.call === undefined) {
    yield revive(reply.result, tool, options, reply.command);
    return;
  }
  let outcome: object = { result: null };
  try {
    const returned = await real(reply.delegates === true);
    for await (const result of Symbol.asyncIterator in Object(returned) ? (returned as AsyncIterable<unknown>) : [returned]) {
      outcome = { result: result ?? null };
      yield result;
    }
  } catch (error) {
    outcome = { error: { kind: "tool", message: error instanceof Error ? error.message : String(error) } };
    throw error;
  } finally {
    await (reply.job ? guestJob(reply.job, tool) : job).post(`/calls/${reply.call}`, outcome);
  }
}

function raise(job: Job, { kind, message }: { kind: string; message: string }): Error {
  if (kind === "miss") return new OtisBenchMissError(message);
  if (kind !== "refused") return new Error(message);
  const refusal = new OtisBenchRefusedError(message);
  job.abort(refusal);
  return refusal;
}

function partsOf({ content }: Recorded, ...types: string[]): Part[] {
  const parts: Part[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
  return parts.filter((part) => types.includes(part.type) && (part.type !== "text" || part.text));
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}

/** An image's or file's address, or its bytes as a data URL. */
function urlOf(part: Part): string {
  const data = part.image ?? part.data ?? "";
  return data.includes(":") ? data : `data:${part.mediaType ?? "application/octet-stream"};base64,${data}`;
}

function openAIPart(part: Part): object {
  if (part.type === "tool-call") return { id: part.toolCallId, type: "function", function: { name: part.toolName, arguments: textOf(part.input ?? {}) } };
  if (part.type === "image") return { type: "image_url", image_url: { url: urlOf(part) } };
  if (part.type === "file") return { type: "file", file: { filename: part.filename ?? "file", file_data: urlOf(part) } };
  return { type: "text", text: part.text };
}

function anthropicBlock(part: Part): object {
  if (part.type === "text") return { type: "text", text: part.text };
  if (part.type === "tool-call") return { type: "tool_use", id: part.toolCallId, name: part.toolName, input: part.input ?? {} };
  if (part.output) {
    return { type: "tool_result", tool_use_id: part.toolCallId, content: textOf(part.output.value), is_error: part.output.type.startsWith("error") };
  }
  const url = urlOf(part);
  const [, mediaType, data] = /^data:([^,]*);base64,(.*)/.exec(url) ?? [];
  const source = data === undefined ? { type: "url", url } : { type: "base64", media_type: mediaType, data };
  return { type: part.type === "image" ? "image" : "document", source };
}
