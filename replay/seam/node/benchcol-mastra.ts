// The benchcol adapter for Mastra, as `benchcol init --seam node` writes it.
//
//   export const runTurn = entry(mastra.getAgent("support"));

import type * as Agents from "@mastra/core/agent";
import type * as Processors from "@mastra/core/processors";
import type { FullOutput } from "@mastra/core/stream";
import { announceAgent, decision, declareAll, holdCall, importFramework, isWrapped, type OfTurn, ofTurn, type TurnContext, type TurnInput } from "./benchcol-seam.js";

// oxlint-disable-next-line typescript/no-explicit-any -- Mastra's own way to say "of any tools and output"
type Agent = Agents.Agent<any, any, any, any>;

/** Makes the manifest's entry of an agent. Options are those of `generate`. */
export function entry(agent: OfTurn<Agent>, options: OfTurn<object> = {}) {
  declareAll();
  return async (input: TurnInput, context: TurnContext): Promise<unknown> => {
    refusal = undefined;
    // A function that makes the agent may run other agents first.
    if (typeof agent === "function") await holdEveryTool();
    const made = await ofTurn(agent, input, context);
    await holdEveryTool(made);
    const settings = { ...(await ofTurn(options, input, context)), abortSignal: context.signal };
    // Mastra exports its spans in the background.
    const result = await converse(made, input, settings).finally(() => flushSpans(made));
    if (refusal ?? result.error) throw refusal ?? result.error;
    context.signal.throwIfAborted();
    return result.object ?? result.text;
  };
}

/** Runs the turn, and resumes it with each recorded decision. */
async function converse(agent: Agent, input: TurnInput, settings: { abortSignal: AbortSignal }): Promise<Result> {
  let result: Result = await agent.generate(input.messages.map(withImagesAsFiles) as Parameters<Agent["generate"]>[0], settings);
  while (result.finishReason === "suspended") {
    // A sub-agent's pause is the payload of the pause of the call that runs it.
    let pause = result.suspendPayload;
    while (pause.suspendPayload?.toolCallId && pause.suspendPayload.toolName) pause = pause.suspendPayload;
    const decided = await decision({ tool: pause.toolName, args: pause.args });
    if (!decided) break;
    const { approved, reason, value = { approved } } = decided;
    const call = { ...settings, runId: result.runId ?? "", toolCallId: result.suspendPayload.toolCallId };
    if (pause.suspendPayload !== undefined) result = await agent.resumeGenerate(value, call);
    else if (approved) result = await agent.approveToolCallGenerate(call);
    else result = await agent.declineToolCallGenerate({ ...call, ...(reason && { reason }) });
  }
  return result;
}

/** Mastra would call every image a JPEG. */
function withImagesAsFiles(message: unknown): unknown {
  const { content } = message as { content: string | { image?: string }[] };
  if (typeof content === "string") return message;
  const parts = content.map((part) => {
    const mediaType = /^data:([^;,]+)/.exec(part.image ?? "")?.[1];
    return mediaType ? { type: "file", data: part.image, mediaType } : part;
  });
  return { ...(message as object), content: parts };
}

async function flushSpans(agent: Agent): Promise<void> {
  const instances = agent.getMastraInstance()?.observability.listInstances().values() ?? [];
  await Promise.allSettled([...instances].map((instance) => instance.flush()));
}

type Result = Pick<FullOutput<unknown>, "finishReason" | "suspendPayload" | "runId" | "error" | "object" | "text">;

interface Tool {
  id?: string;
  execute?: (input: unknown, options: unknown) => unknown;
  validateInput?(input: unknown): { error?: unknown };
  hasSuspendSchema?: boolean;
  suspendSchema?: unknown;
}

type Tools = Record<string, Tool>;

/** The methods through which an agent gets its tools. Mastra's types hide them. */
interface Internals {
  formatTools(tools: Tools): Tools;
  listAgentTools(this: Agent, options: Parameters<Agent["listAgents"]>[0]): Promise<Tools>;
}

/** Kept for the turn's end, since Mastra shows a sub-agent's error to the model and goes on. */
let refusal: Error | undefined;
const held = new WeakSet<object>();

async function holdEveryTool(agent?: unknown): Promise<void> {
  const fits = (agents: typeof Agents) => !agent || agent instanceof agents.Agent;
  const [exports, { ProcessorRunner }] = await importFramework<[typeof Agents, typeof Processors]>(["@mastra/core/agent", "@mastra/core/processors"], fits);
  if (!fits(exports)) throw new TypeError("benchcol: entry() takes an Agent of the @mastra/core that the entry can import, or a function that returns one");
  const { Agent } = exports;
  if (held.has(Agent)) return;
  const agents = Agent.prototype as unknown as Internals;
  const { formatTools, listAgentTools } = agents;
  const { runProcessInputStep } = ProcessorRunner.prototype;
  if (!formatTools || !listAgentTools || !runProcessInputStep) throw new Error("benchcol: this adapter cannot hold the tools of this version of Mastra");
  held.add(Agent);

  // All of a run's tools pass here, before the agent's hooks are put around them.
  agents.formatTools = function (tools) {
    const formatted = formatTools.call(this, tools);
    for (const [name, tool] of Object.entries(formatted)) hold(name, tool);
    return formatted;
  };
  // A sub-agent in this process runs, and its own tools are held. A remote one is held whole.
  agents.listAgentTools = async function (options) {
    const tools = await listAgentTools.call(this, options);
    for (const [name, subAgent] of Object.entries(await this.listAgents(options))) {
      const execute = tools[`agent-${name}`]?.execute;
      if (!execute || !(subAgent instanceof Agent)) continue;
      held.add(execute);
      await announceAgent(`agent-${name}`);
    }
    return tools;
  };
  // A processor or prepareStep may bring more tools at any step.
  ProcessorRunner.prototype.runProcessInputStep = async function (args) {
    const before = new Set(Object.values((args.tools ?? {}) as Tools).map((tool) => tool?.execute));
    const result = await runProcessInputStep.call(this, args);
    for (const [name, tool] of Object.entries((result.tools ?? args.tools ?? {}) as Tools)) if (!tool?.execute || !before.has(tool.execute)) hold(name, tool);
    return result;
  };
}

function hold(name: string, tool: Tool | undefined): void {
  const real = tool?.execute;
  if (!real && tool?.id?.endsWith(".mcp")) throw (refusal = new Error(`benchcol: ${name} cannot be held: the provider would call that MCP server itself`));
  if (!real || held.has(real) || isWrapped(real)) return;
  const asks = Boolean(tool.hasSuspendSchema ?? tool.suspendSchema);
  tool.execute = async (args, options) => tool.validateInput?.(args).error ?? holdCall({ tool: name, args }, () => real.call(tool, args, options), { asks, holdsAll: true });
  held.add(tool.execute);
}
