// The benchcol adapter for the AI SDK, version 7, as `benchcol init --seam node` writes it.
//
//   export const runTurn = entry(agent);

import { AsyncLocalStorage } from "node:async_hooks";
import { channel } from "node:diagnostics_channel";
import type * as Ai from "ai";
import { asksInside, declareAll, holdCall, importFramework, isWrapped, type OfTurn, ofTurn, type TurnContext, type TurnInput } from "./benchcol-seam.js";

type Input = TurnInput<Ai.ModelMessage>;

/** A `ToolLoopAgent`, or the settings of `generateText` without a prompt. */
type Target = { generate(call: never): PromiseLike<unknown> } | { model: Ai.LanguageModel; [setting: string]: unknown };

/**
 * Makes the manifest's entry of an agent, or of a function of the turn. That
 * function may also call `generateText` or `streamText` itself, and return the
 * result. Options are added to the call.
 */
export function entry(agent: Target | ((input: Input, context: TurnContext) => unknown), options: OfTurn<object, Ai.ModelMessage> = {}) {
  // A function may leave the work to another process, so it has to show a call of the SDK first.
  if (typeof agent !== "function") declareAll();
  // The host replays approvals: it reads the result, and calls this again.
  return async (input: Input, context: TurnContext): Promise<unknown> => {
    const [ai] = await importFramework<[typeof Ai]>(["ai"]);
    if (!("registerTelemetry" in ai)) throw new Error("benchcol: this adapter needs version 7 of the AI SDK: with an earlier one, use wrap(tools)");
    holdEveryTool();
    refusal = undefined;
    let result = (await ofTurn(agent, input, context)) as Made | undefined;
    if (result?.generate || result?.model) {
      const call = { ...(await ofTurn(options, input, context)), messages: input.messages, abortSignal: context.signal };
      result = await generate(ai, result, call);
    }
    if (refusal) throw refusal;
    return result;
  };
}

async function generate(ai: typeof Ai, made: Made, call: Settings & { messages: unknown }): Promise<object> {
  const own = made.generate ? made.settings : made;
  const telemetry = { ...own?.experimental_telemetry, ...own?.telemetry, ...call.telemetry, isEnabled: true, recordInputs: true };
  return made.generate ? made.generate({ ...call, telemetry }) : ai.generateText({ ...made, ...call, telemetry } as never);
}

interface Settings {
  model?: unknown;
  telemetry?: object;
  experimental_telemetry?: object;
}

interface Made extends Settings {
  settings?: Settings;
  generate?(call: object): PromiseLike<object>;
}

interface Tool {
  id?: string;
  execute?: (input: unknown, options: unknown) => unknown;
}

interface Published {
  type: string;
  event: { callId: string; recordInputs?: boolean; tools?: Record<string, Tool>; providerOptions?: Record<string, { mcpServers?: unknown[] }> };
}

const UNSEEN = "the tools of a call cannot be held while its telemetry has isEnabled or recordInputs off: turn both on when active()";

/** For each call that was published, why its tools are not held, if they are not. */
const obstacles = new Map<string, string | undefined>();
/** The id of the call that is asking its model. */
const asking = new AsyncLocalStorage<string>();
const names = new WeakMap<Tool, string>();
/** Kept for the turn's end, since the SDK shows a sub-agent's error to the model and goes on. */
let refusal: Error | undefined;
let holding = false;

// The SDK publishes each call's tools before it runs one, whichever copy of it
// is called and whatever integrations the call has.
const calls = channel("tracing:ai:telemetry:start");

function holdEveryTool(): void {
  if (holding) return;
  holding = true;
  calls.bindStore(asking, (message) => {
    const { type, event } = message as Published;
    if (type === "generateText" || type === "streamText") {
      obstacles.set(event.callId, holdTools(event));
      declareAll();
    }
    return type === "languageModelCall" ? event.callId : "";
  });
  // A call with telemetry off publishes nothing, so its request to the model is stopped.
  const send = globalThis.fetch;
  globalThis.fetch = async (resource, init) => {
    const callId = asking.getStore() ?? "";
    const reason = obstacles.has(callId) ? obstacles.get(callId) : UNSEEN;
    if (!reason || !offersTools(init)) return send(resource, init);
    refusal = new Error(`benchcol: ${reason}`);
    console.error(refusal.message); // a stream outlives the entry that would throw it
    throw refusal;
  };
}

function offersTools(request?: RequestInit): boolean {
  const fromSdk = /(^| )ai(-sdk\b|\/\d)/.test(new Headers(request?.headers).get("user-agent") ?? "");
  return fromSdk && typeof request?.body === "string" && /"(tools|mcp_servers)":\[\{/.test(request.body);
}

/** Holds the tools in place, or says why it cannot. */
function holdTools({ recordInputs, tools = {}, providerOptions = {} }: Published["event"]): string | undefined {
  if (recordInputs === false) return UNSEEN;
  if (Object.values(providerOptions).some((options) => options?.mcpServers?.length)) return "mcpServers cannot be held: the provider would call them itself";
  for (const [name, tool] of Object.entries(tools)) {
    if (tool?.id?.endsWith(".mcp")) return `${name} cannot be held: the provider would call that MCP server itself`;
    const real = tool?.execute;
    if (!real || isWrapped(real)) continue;
    const execute = (args: unknown, options: unknown) =>
      holdCall({ tool: names.get(tool) ?? name, args }, () => real.call(tool, args, options), { asks: asksInside(real), holdsAll: true });
    if (!names.has(tool) && !Reflect.set(tool, "execute", execute)) return `${name} cannot be held: it is frozen`;
    names.set(tool, name);
  }
  return undefined;
}
