// The benchcol adapter for the OpenAI Agents SDK, as `benchcol init --seam node` writes it.
//
//   export const runTurn = entry(agent);

import type * as Agents from "@openai/agents";
import { announceAgent, decision, declareAll, holdCall, importFramework, type OfTurn, ofTurn, toOpenAI, type TurnContext, type TurnInput } from "./benchcol-seam.js";

type Sdk = typeof Agents;
// oxlint-disable-next-line typescript/no-explicit-any -- the SDK's own way to say "of any context and output"
type Agent = Agents.Agent<any, any>;
type Options = Partial<Agents.RunConfig> & Agents.NonStreamRunOptions<unknown>;

/**
 * Makes the manifest's entry of the agent that conversations begin with. Options
 * are those of `run` and of a `Runner`.
 */
export function entry(agent: OfTurn<Agent>, options: OfTurn<Options> = {}) {
  declareAll();
  return async (input: TurnInput, context: TurnContext): Promise<unknown> => {
    refusal = undefined;
    // A function that makes the agent may run other agents first.
    if (typeof agent === "function") await holdEveryTool();
    const first = await ofTurn(agent, input, context);
    const sdk = await holdEveryTool(first);
    const team = teamOf(first);
    team.forEach((member) => check(member, member.tools));
    const items = toOpenAI<ChatMessage>(input.messages).flatMap(itemsOf);
    const start = (input.agent && activeAgent(team, input.agent, items)) || first;
    const settings = { ...(await ofTurn(options, input, context)), signal: context.signal };
    // Hooks change the context, and no case may see what another left there.
    if (typeof options !== "function" && settings.context?.constructor === Object) settings.context = { ...settings.context };
    const stored = (["session", "conversationId", "previousResponseId"] as const).find((option) => settings[option]);
    if (stored) throw new Error(`benchcol: leave out the option ${stored}: a case brings its own messages`);
    const answer = await converse(sdk, start, items, settings);
    if (refusal) throw refusal;
    return answer;
  };
}

/** Runs the turn, and resumes it with the recorded decisions. */
async function converse(sdk: Sdk, agent: Agent, items: Agents.AgentInputItem[], settings: Options): Promise<unknown> {
  const runner = new sdk.Runner(settings);
  try {
    let result = await runner.run(agent, items, settings);
    while (await decide(result)) result = await runner.run(agent, result.state, settings);
    return result.interruptions.length > 0 ? null : result.finalOutput;
  } catch (error) {
    if (!(error instanceof sdk.InputGuardrailTripwireTriggered)) throw error;
    console.error(`benchcol: the turn has no answer: ${error.message}`); // which is right if production's had none
    return null;
  }
}

/** Kept for the turn's end, since the SDK shows a sub-agent's error to the model and goes on. */
let refusal: Error | undefined;
const held = new WeakSet<object>();
const connections = new WeakMap<object, Promise<unknown>>();

/** Every run asks its agent for its tools, those of MCP servers too. */
async function holdEveryTool(agent?: unknown): Promise<Sdk> {
  const fits = (sdk: Sdk) => !agent || agent instanceof sdk.Agent;
  const [sdk] = await importFramework<[Sdk]>(["@openai/agents"], fits);
  if (!fits(sdk)) throw new TypeError("benchcol: entry() takes an Agent of the @openai/agents that the entry can import, or a function that returns one");
  const { prototype } = sdk.Agent;
  if (held.has(prototype)) return sdk;
  held.add(prototype);
  const { getAllTools } = prototype;
  prototype.getAllTools = async function (...args) {
    await Promise.all(this.mcpServers.map(connect));
    const tools = await getAllTools.apply(this, args);
    check(this, tools);
    // Only asTool() gives a tool `on`. Its agent runs, and comes here for its own tools.
    for (const tool of tools) {
      if (tool.type !== "function" || held.has(tool.invoke)) continue;
      const { name } = tool;
      if ("on" in tool) await announceAgent(name);
      else hold(sdk, tool);
    }
    return tools;
  };
  return sdk;
}

/** Production may connect a server in code that the entry does not run. */
async function connect(server: Agents.MCPServer): Promise<void> {
  if (!connections.has(server)) connections.set(server, server.listTools().catch(() => server.connect()));
  await connections.get(server);
}

function hold(sdk: Sdk, tool: Agents.FunctionTool): void {
  const { name, invoke: real, outputSchema, errorFunction } = tool;
  tool.invoke = async (runContext, input, details) => {
    let ran = false;
    try {
      const result = await holdCall({ tool: name, args: parse(input || "{}") }, () => ((ran = true), real.call(tool, runContext, input, details)), { holdsAll: true });
      return outputSchema && !ran ? parse(result) : result;
    } catch (error) {
      if (ran || details?.signal?.aborted || errorFunction === null) throw error;
      sdk.getCurrentSpan()?.setError({ message: "Error running tool (non-fatal)", data: { tool_name: name } });
      // A recorded failure has the words that the model was told.
      return errorFunction ? errorFunction(runContext, error, details) : (error as Error).message;
    }
  };
  held.add(tool.invoke);
}

function check(agent: Agent, tools: Agents.Tool[]): void {
  const reason = "capabilities" in agent ? "it works in a sandbox" : tools.map(whyNotHeld).find(Boolean);
  if (reason) throw (refusal = new Error(`benchcol: the tools of ${agent.name} cannot be held: ${reason}. Leave that out when active()`));
}

function whyNotHeld(tool: Agents.Tool): string | undefined {
  if (tool.type === "function" || (tool.type === "shell" && !tool.shell)) return undefined;
  if (tool.type !== "hosted_tool") return `${tool.name} acts on this machine`;
  if (tool.providerData?.["type"] === "mcp") return `the provider would call the MCP server ${tool.providerData["server_label"]} itself`;
  return tool.providerData?.["execution"] === "client" ? `${tool.name} loads tools as it runs` : undefined;
}

function teamOf(first: Agent): Agent[] {
  const team = new Set([first]);
  for (const member of team) for (const next of member.handoffs) team.add("agentName" in next ? next.agent : next);
  return [...team];
}

/** A renamed one is found by the hand-off that led to it, whose onHandoff must not run again. */
function activeAgent(team: Agent[], active: string, items: Agents.AgentInputItem[]): Agent | undefined {
  const used = items.flatMap((item) => (item.type === "function_call_result" && plain(Object(item.output).text) === plain(`assistant${active}`) ? item.name : []));
  const ledTo = team.flatMap(({ handoffs }) => handoffs).flatMap((way) => ("agentName" in way && used.includes(way.toolName) ? way.agent : []));
  return team.find(({ name }) => name === active) ?? team.find(({ name }) => plain(name) === plain(active)) ?? ledTo[0];
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** Gives each interruption its recorded decision, and says whether any had one. */
async function decide({ interruptions, state }: Agents.RunResult<unknown, Agent>): Promise<boolean> {
  let resumes = false;
  for (const item of interruptions) {
    const decided = await decision({ tool: item.name ?? "", args: parse(item.arguments || "{}") });
    if (!decided) continue;
    resumes = true;
    if (decided.approved) state.approve(item);
    else state.reject(item, decided.reason ? { message: decided.reason } : {});
  }
  return resumes;
}

function parse(json: unknown): unknown {
  try {
    return typeof json === "string" ? JSON.parse(json) : json;
  } catch {
    return json;
  }
}

interface ChatMessage {
  role: "system" | "user" | "assistant" | "tool";
  content: string | null | { text?: string; image_url?: { url: string }; file?: { filename: string; file_data: string } }[];
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

function itemsOf({ role, content, tool_calls: calls = [], tool_call_id: callId = "" }: ChatMessage, _: number, all: ChatMessage[]): Agents.AgentInputItem[] {
  const text = Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "");
  const status = "completed";
  switch (role) {
    case "system":
      return [{ role, content: text }];
    case "user":
      return [{ role, content: Array.isArray(content) ? content.map(userPart) : text }];
    case "tool": {
      const name = all.flatMap((message) => message.tool_calls ?? []).find(({ id }) => id === callId)?.function.name ?? "";
      return [{ type: "function_call_result", callId, name, status, output: { type: "text", text } }];
    }
    default: {
      const said: Agents.AgentInputItem[] = text ? [{ role, status, content: [{ type: "output_text", text }] }] : [];
      return [...said, ...calls.map((call) => ({ type: "function_call", callId: call.id, status, ...call.function }) as const)];
    }
  }
}

function userPart({ text = "", image_url: image, file }: Extract<ChatMessage["content"], unknown[]>[number]): Agents.protocol.UserContent {
  if (image) return { type: "input_image", image: image.url };
  return file ? { type: "input_file", file: file.file_data, filename: file.filename } : { type: "input_text", text };
}
