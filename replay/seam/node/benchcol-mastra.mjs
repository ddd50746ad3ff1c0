// The benchcol adapter for Mastra, as `benchcol init --seam node` writes it.
//
//   export const runTurn = entry(mastra.getAgent("support"));
import { announceAgent, decision, declareAll, holdCall, importFramework, isWrapped, ofTurn } from "./benchcol-seam.mjs";
/** Makes the manifest's entry of an agent. Options are those of `generate`. */
export function entry(agent, options = {}) {
    declareAll();
    return async (input, context) => {
        refusal = undefined;
        // A function that makes the agent may run other agents first.
        if (typeof agent === "function")
            await holdEveryTool();
        const made = await ofTurn(agent, input, context);
        await holdEveryTool(made);
        const settings = { ...(await ofTurn(options, input, context)), abortSignal: context.signal };
        // Mastra exports its spans in the background.
        const result = await converse(made, input, settings).finally(() => flushSpans(made));
        if (refusal ?? result.error)
            throw refusal ?? result.error;
        context.signal.throwIfAborted();
        return result.object ?? result.text;
    };
}
/** Runs the turn, and resumes it with each recorded decision. */
async function converse(agent, input, settings) {
    let result = await agent.generate(input.messages.map(withImagesAsFiles), settings);
    while (result.finishReason === "suspended") {
        // A sub-agent's pause is the payload of the pause of the call that runs it.
        let pause = result.suspendPayload;
        while (pause.suspendPayload?.toolCallId && pause.suspendPayload.toolName)
            pause = pause.suspendPayload;
        const decided = await decision({ tool: pause.toolName, args: pause.args });
        if (!decided)
            break;
        const { approved, reason, value = { approved } } = decided;
        const call = { ...settings, runId: result.runId ?? "", toolCallId: result.suspendPayload.toolCallId };
        if (pause.suspendPayload !== undefined)
            result = await agent.resumeGenerate(value, call);
        else if (approved)
            result = await agent.approveToolCallGenerate(call);
        else
            result = await agent.declineToolCallGenerate({ ...call, ...(reason && { reason }) });
    }
    return result;
}
/** Mastra would call every image a JPEG. */
function withImagesAsFiles(message) {
    const { content } = message;
    if (typeof content === "string")
        return message;
    const parts = content.map((part) => {
        const mediaType = /^data:([^;,]+)/.exec(part.image ?? "")?.[1];
        return mediaType ? { type: "file", data: part.image, mediaType } : part;
    });
    return { ...message, content: parts };
}
async function flushSpans(agent) {
    const instances = agent.getMastraInstance()?.observability.listInstances().values() ?? [];
    await Promise.allSettled([...instances].map((instance) => instance.flush()));
}
/** Kept for the turn's end, since Mastra shows a sub-agent's error to the model and goes on. */
let refusal;
const held = new WeakSet();
async function holdEveryTool(agent) {
    const fits = (agents) => !agent || agent instanceof agents.Agent;
    const [exports, { ProcessorRunner }] = await importFramework(["@mastra/core/agent", "@mastra/core/processors"], fits);
    if (!fits(exports))
        throw new TypeError("benchcol: entry() takes an Agent of the @mastra/core that the entry can import, or a function that returns one");
    const { Agent } = exports;
    if (held.has(Agent))
        return;
    const agents = Agent.prototype;
    const { formatTools, listAgentTools } = agents;
    const { runProcessInputStep } = ProcessorRunner.prototype;
    if (!formatTools || !listAgentTools || !runProcessInputStep)
        throw new Error("benchcol: this adapter cannot hold the tools of this version of Mastra");
    held.add(Agent);
    // All of a run's tools pass here, before the agent's hooks are put around them.
    agents.formatTools = function (tools) {
        const formatted = formatTools.call(this, tools);
        for (const [name, tool] of Object.entries(formatted))
            hold(name, tool);
        return formatted;
    };
    // A sub-agent in this process runs, and its own tools are held. A remote one is held whole.
    agents.listAgentTools = async function (options) {
        const tools = await listAgentTools.call(this, options);
        for (const [name, subAgent] of Object.entries(await this.listAgents(options))) {
            const execute = tools[`agent-${name}`]?.execute;
            if (!execute || !(subAgent instanceof Agent))
                continue;
            held.add(execute);
            await announceAgent(`agent-${name}`);
        }
        return tools;
    };
    // A processor or prepareStep may bring more tools at any step.
    ProcessorRunner.prototype.runProcessInputStep = async function (args) {
        const before = new Set(Object.values((args.tools ?? {})).map((tool) => tool?.execute));
        const result = await runProcessInputStep.call(this, args);
        for (const [name, tool] of Object.entries((result.tools ?? args.tools ?? {})))
            if (!tool?.execute || !before.has(tool.execute))
                hold(name, tool);
        return result;
    };
}
function hold(name, tool) {
    const real = tool?.execute;
    if (!real && tool?.id?.endsWith(".mcp"))
        throw (refusal = new Error(`benchcol: ${name} cannot be held: the provider would call that MCP server itself`));
    if (!real || held.has(real) || isWrapped(real))
        return;
    const asks = Boolean(tool.hasSuspendSchema ?? tool.suspendSchema);
    tool.execute = async (args, options) => tool.validateInput?.(args).error ?? holdCall({ tool: name, args }, () => real.call(tool, args, options), { asks, holdsAll: true });
    held.add(tool.execute);
}
