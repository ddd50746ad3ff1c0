// The benchcol adapter for the OpenAI Agents SDK, as `benchcol init --seam node` writes it.
//
//   export const runTurn = entry(agent);
import { announceAgent, decision, declareAll, holdCall, importFramework, ofTurn, toOpenAI } from "./benchcol-seam.mjs";
/**
 * Makes the manifest's entry of the agent that conversations begin with. Options
 * are those of `run` and of a `Runner`.
 */
export function entry(agent, options = {}) {
    declareAll();
    return async (input, context) => {
        refusal = undefined;
        // A function that makes the agent may run other agents first.
        if (typeof agent === "function")
            await holdEveryTool();
        const first = await ofTurn(agent, input, context);
        const sdk = await holdEveryTool(first);
        const team = teamOf(first);
        team.forEach((member) => check(member, member.tools));
        const items = toOpenAI(input.messages).flatMap(itemsOf);
        const start = (input.agent && activeAgent(team, input.agent, items)) || first;
        const settings = { ...(await ofTurn(options, input, context)), signal: context.signal };
        // Hooks change the context, and no case may see what another left there.
        if (typeof options !== "function" && settings.context?.constructor === Object)
            settings.context = { ...settings.context };
        const stored = ["session", "conversationId", "previousResponseId"].find((option) => settings[option]);
        if (stored)
            throw new Error(`benchcol: leave out the option ${stored}: a case brings its own messages`);
        const answer = await converse(sdk, start, items, settings);
        if (refusal)
            throw refusal;
        return answer;
    };
}
/** Runs the turn, and resumes it with the recorded decisions. */
async function converse(sdk, agent, items, settings) {
    const runner = new sdk.Runner(settings);
    try {
        let result = await runner.run(agent, items, settings);
        while (await decide(result))
            result = await runner.run(agent, result.state, settings);
        return result.interruptions.length > 0 ? null : result.finalOutput;
    }
    catch (error) {
        if (!(error instanceof sdk.InputGuardrailTripwireTriggered))
            throw error;
        console.error(`benchcol: the turn has no answer: ${error.message}`); // which is right if production's had none
        return null;
    }
}
/** Kept for the turn's end, since the SDK shows a sub-agent's error to the model and goes on. */
let refusal;
const held = new WeakSet();
const connections = new WeakMap();
/** Every run asks its agent for its tools, those of MCP servers too. */
async function holdEveryTool(agent) {
    const fits = (sdk) => !agent || agent instanceof sdk.Agent;
    const [sdk] = await importFramework(["@openai/agents"], fits);
    if (!fits(sdk))
        throw new TypeError("benchcol: entry() takes an Agent of the @openai/agents that the entry can import, or a function that returns one");
    const { prototype } = sdk.Agent;
    if (held.has(prototype))
        return sdk;
    held.add(prototype);
    const { getAllTools } = prototype;
    prototype.getAllTools = async function (...args) {
        await Promise.all(this.mcpServers.map(connect));
        const tools = await getAllTools.apply(this, args);
        check(this, tools);
        // Only asTool() gives a tool `on`. Its agent runs, and comes here for its own tools.
        for (const tool of tools) {
            if (tool.type !== "function" || held.has(tool.invoke))
                continue;
            const { name } = tool;
            if ("on" in tool)
                await announceAgent(name);
            else
                hold(sdk, tool);
        }
        return tools;
    };
    return sdk;
}
/** Production may connect a server in code that the entry does not run. */
async function connect(server) {
    if (!connections.has(server))
        connections.set(server, server.listTools().catch(() => server.connect()));
    await connections.get(server);
}
function hold(sdk, tool) {
    const { name, invoke: real, outputSchema, errorFunction } = tool;
    tool.invoke = async (runContext, input, details) => {
        let ran = false;
        try {
            const result = await holdCall({ tool: name, args: parse(input || "{}") }, () => ((ran = true), real.call(tool, runContext, input, details)), { holdsAll: true });
            return outputSchema && !ran ? parse(result) : result;
        }
        catch (error) {
            if (ran || details?.signal?.aborted || errorFunction === null)
                throw error;
            sdk.getCurrentSpan()?.setError({ message: "Error running tool (non-fatal)", data: { tool_name: name } });
            // A recorded failure has the words that the model was told.
            return errorFunction ? errorFunction(runContext, error, details) : error.message;
        }
    };
    held.add(tool.invoke);
}
function check(agent, tools) {
    const reason = "capabilities" in agent ? "it works in a sandbox" : tools.map(whyNotHeld).find(Boolean);
    if (reason)
        throw (refusal = new Error(`benchcol: the tools of ${agent.name} cannot be held: ${reason}. Leave that out when active()`));
}
function whyNotHeld(tool) {
    if (tool.type === "function" || (tool.type === "shell" && !tool.shell))
        return undefined;
    if (tool.type !== "hosted_tool")
        return `${tool.name} acts on this machine`;
    if (tool.providerData?.["type"] === "mcp")
        return `the provider would call the MCP server ${tool.providerData["server_label"]} itself`;
    return tool.providerData?.["execution"] === "client" ? `${tool.name} loads tools as it runs` : undefined;
}
function teamOf(first) {
    const team = new Set([first]);
    for (const member of team)
        for (const next of member.handoffs)
            team.add("agentName" in next ? next.agent : next);
    return [...team];
}
/** A renamed one is found by the hand-off that led to it, whose onHandoff must not run again. */
function activeAgent(team, active, items) {
    const used = items.flatMap((item) => (item.type === "function_call_result" && plain(Object(item.output).text) === plain(`assistant${active}`) ? item.name : []));
    const ledTo = team.flatMap(({ handoffs }) => handoffs).flatMap((way) => ("agentName" in way && used.includes(way.toolName) ? way.agent : []));
    return team.find(({ name }) => name === active) ?? team.find(({ name }) => plain(name) === plain(active)) ?? ledTo[0];
}
function plain(name) {
    return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}
/** Gives each interruption its recorded decision, and says whether any had one. */
async function decide({ interruptions, state }) {
    let resumes = false;
    for (const item of interruptions) {
        const decided = await decision({ tool: item.name ?? "", args: parse(item.arguments || "{}") });
        if (!decided)
            continue;
        resumes = true;
        if (decided.approved)
            state.approve(item);
        else
            state.reject(item, decided.reason ? { message: decided.reason } : {});
    }
    return resumes;
}
function parse(json) {
    try {
        return typeof json === "string" ? JSON.parse(json) : json;
    }
    catch {
        return json;
    }
}
function itemsOf({ role, content, tool_calls: calls = [], tool_call_id: callId = "" }, _, all) {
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
            const said = text ? [{ role, status, content: [{ type: "output_text", text }] }] : [];
            return [...said, ...calls.map((call) => ({ type: "function_call", callId: call.id, status, ...call.function }))];
        }
    }
}
function userPart({ text = "", image_url: image, file }) {
    if (image)
        return { type: "input_image", image: image.url };
    return file ? { type: "input_file", file: file.file_data, filename: file.filename } : { type: "input_text", text };
}
