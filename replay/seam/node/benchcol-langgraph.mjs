// The benchcol adapter for LangGraph and LangChain, as `benchcol init --seam node` writes it.
//
//   export const runTurn = entry(graph);
//
// Outside a run it changes nothing, but that recordedState puts state on spans.
import * as seam from "./benchcol-seam.mjs";
/** Makes the manifest's entry of a compiled graph, an agent or any other Runnable. */
export function entry(agent, options = {}) {
    seam.declareAll();
    return async (input, context) => {
        await load();
        await holdTools();
        const runnable = (await seam.ofTurn(agent, input, context));
        const { input: given, ...settings } = await seam.ofTurn(options, input, context);
        const config = { ...settings, configurable: { thread_id: crypto.randomUUID(), ...settings.configurable }, signal: context.signal };
        const graph = [runnable, runnable.graph].find((part) => part?.lg_is_pregel);
        await holdTools(); // the function may have required the framework
        try {
            if (!graph)
                return answerOf(await runnable.invoke(given ?? toLangChain(input.messages).at(-1)?.text, config));
            holdGraph(graph);
            let next = await startOf(graph, input, given, config);
            for (;;) {
                const output = await runnable.invoke(next, config);
                next = await resumption(graph, output, config);
                if (next === undefined)
                    return answerOf(output);
            }
        }
        finally {
            context.signal.throwIfAborted();
        }
    };
}
/**
 * In a run, holds every tool and retriever, and keeps every graph off its
 * checkpointer and store. `entry` does this. Await it first in an entry that you
 * write by hand.
 */
export async function holdTools() {
    if (!seam.active())
        return;
    await load();
    // A CommonJS application has classes of its own beside those of the ESM build.
    const required = Object.values(process.getBuiltinModule("node:module").createRequire(process.execPath).cache);
    const copies = required.filter((module) => /@langchain[\\/](core|langgraph)[\\/]dist[\\/](\w+[\\/]index|runnables[\\/]base)\.cjs$/.test(module?.filename ?? ""));
    for (const classes of [lc, ...copies.map((module) => module?.exports)]) {
        // func is a field of each tool, so a prototype cannot hold it.
        if (classes.StructuredTool && !(HELD in classes.StructuredTool.prototype.call))
            instancesOf(classes.StructuredTool.prototype).forEach(holdFunction);
        patch(classes.StructuredTool?.prototype, "call", heldCall);
        patch(classes.RunnableToolLike?.prototype, "invoke", heldRunnableTool);
        patch(classes.BaseRetriever?.prototype, "invoke", heldRetrieval);
        isolateGraphs(classes.Pregel?.prototype);
    }
    shared.holdsAll = true;
    seam.declareAll();
}
/** Holds one retriever. `name` is that of its spans, by default its class's. */
export function wrapRetriever(retriever, name) {
    if (!seam.active() || HELD in retriever._getRelevantDocuments)
        return retriever;
    const tool = name ?? retriever.toJSON().id.at(-1) ?? retriever.getName();
    async function _getRelevantDocuments(...args) {
        const real = () => retriever._getRelevantDocuments(...args);
        if (inLiveTool().getStore())
            return real();
        const answer = await hold({ tool, args: { query: args[0] } }, real);
        if ("live" in answer)
            return answer.live;
        if (answer.error && !(answer.error instanceof seam.OtisBenchMissError))
            throw answer.error;
        const found = (answer.result ?? []);
        return found.map(({ pageContent, page_content, content, ...rest }) => new lc.Document({ ...rest, pageContent: pageContent ?? page_content ?? content ?? "" }));
    }
    return standIn(retriever, { _getRelevantDocuments: Object.assign(_getRelevantDocuments, { [HELD]: true }) });
}
/**
 * Put this around a checkpointer or a store. It returns the same object. In
 * production, what each turn starts from goes on a span. In a run the object works
 * in memory, where every case run starts from what was recorded.
 */
export function recordedState(kept) {
    const isSaver = "getTuple" in Object(kept);
    if (!isSaver && !("listNamespaces" in Object(kept)))
        throw new TypeError("benchcol: recordedState() takes a checkpointer or a store");
    if (HELD in kept)
        return kept;
    if (seam.active())
        keepInMemory(kept, isSaver);
    else if (isSaver)
        watchSaver(kept);
    else
        watch(kept, "batch", recordItems);
    return Object.defineProperty(kept, HELD, { value: true });
}
// Bundlers, and ESM beside CommonJS, load this file more than once.
const HELD = Symbol.for("benchcol.langgraph.held");
const SHARED = Symbol.for("benchcol.langgraph");
const root = globalThis;
const shared = (root[SHARED] ??= { cases: new WeakMap() });
const STATE = "langgraph.state";
const STORE = "langgraph.store";
/** Of one recorded value. */
const MOST_CHARACTERS = 256 * 1024;
/** The framework, once load() has ended. Production never needs it. */
let lc;
/** Throws outside a case run. */
async function load() {
    const core = ["messages", "documents", "retrievers", "runnables", "tools"].map((name) => `@langchain/core/${name}`);
    lc ??= Object.assign({}, ...(await seam.importFramework([...core, "@langchain/langgraph", "@langchain/langgraph/pregel"], () => false)));
}
async function caseOf() {
    const job = (await seam.caseRun()) ?? {};
    const found = shared.cases.get(job) ?? { memories: new Map(), paused: new Map() };
    shared.cases.set(job, found);
    return found;
}
function newStorage() {
    return new (process.getBuiltinModule("node:async_hooks").AsyncLocalStorage)();
}
// The turn
async function startOf(graph, turn, given, config) {
    // A server may supply these in production, and no pause can be resumed without the first.
    if (typeof graph.checkpointer !== "object")
        graph.checkpointer = new lc.MemorySaver();
    graph.store ??= new lc.InMemoryStore();
    isolate(graph);
    const { values, input } = await recordedStart();
    const active = Object.keys(graph.nodes).find((node) => turn.agent && letters(node) === letters(turn.agent));
    for (const channel of ["activeAgent", "active_agent"])
        if (active && channel in graph.channels)
            values[channel] = active;
    // An agent that has been renamed or removed gives way to the default one.
    if (isSwarm(graph) && !(String(values["activeAgent"]) in graph.nodes))
        delete values["activeAgent"];
    await (await saverOf(graph)).begin(config.configurable.thread_id, values);
    if ("messages" in graph.channels)
        return { ...input, messages: toLangChain(turn.messages), ...Object(given) };
    if (given === undefined && !input)
        throw new TypeError('benchcol: the graph has no "messages": give entry() an input, or use recordedState()');
    return given ?? input;
}
/** The input that takes a paused graph on, if production went on. */
async function resumption(graph, output, config) {
    const pauses = (Object(output).__interrupt__ ?? []);
    if (pauses.length === 0)
        return passBreakpoint(graph, config);
    const resume = {};
    for (const { id, value } of pauses) {
        resume[id] = await replyTo(value, openCalls((await messagesAt(await saverOf(graph), id)) ?? messagesOf(output)));
        if (resume[id] === undefined)
            return undefined;
    }
    return new lc.Command({ resume });
}
async function passBreakpoint(graph, config) {
    const { next, values } = await graph.getState(config);
    if (next.length === 0)
        return undefined;
    const [messages, waiting] = [messagesOf(values), openCalls(messagesOf(values))];
    const made = await decide(waiting);
    if (!made)
        return undefined;
    if (waiting.length > 0 && !made.approved) {
        const denials = waiting.map(({ name, id = "" }) => new lc.ToolMessage({ content: made.reason ?? "Denied.", name, tool_call_id: id }));
        await graph.updateState(config, { messages: denials }, next[0]);
    }
    else if (waiting.length === 1 && made.args) {
        Object.assign(waiting[0] ?? {}, { args: made.args });
        await graph.updateState(config, { messages: [lastAnswer(messages)] });
    }
    return null;
}
/** What to resume an interrupt with, or undefined if nobody decided. */
async function replyTo(asked, waiting) {
    const fields = Object(asked);
    if (fields.type === "tool_approval")
        return review(fields, "edited_action");
    if (fields.actionRequests) {
        const decisions = [];
        for (const request of fields.actionRequests) {
            decisions.push(await review(request, "editedAction", fields.reviewConfigs?.find(({ actionName }) => actionName === request.name)?.allowedDecisions));
        }
        return decisions.includes(undefined) ? undefined : { decisions };
    }
    const named = waiting.filter(({ name }) => JSON.stringify(asked ?? null).includes(`"${name}"`));
    const made = await decide(named.length > 0 ? named : waiting);
    return made?.value ?? made?.approved;
}
/** A decision as humanInTheLoopMiddleware takes it. */
async function review(request, editKey, allowed = []) {
    const made = await decide([request]);
    if (!made)
        return undefined;
    if (!made.approved)
        return { type: allowed.includes("respond") && !allowed.includes("reject") ? "respond" : "reject", message: made.reason ?? "Denied." };
    return made.args ? { type: "edit", [editKey]: { name: request.name, args: made.args } } : { type: "approve" };
}
function decide(calls) {
    return seam.decision(...calls.map(({ name, args }) => ({ tool: name, args })));
}
function toLangChain(recorded) {
    const parts = recorded.flatMap((message) => Object(message).content);
    const results = parts.filter((part) => part.type === "tool-result");
    return seam.toOpenAI(recorded).map((message) => {
        const content = message.content ?? "";
        if (message.role !== "tool")
            return lc.coerceMessageLikeToMessage({ ...message, content });
        const { toolName, output } = results.shift();
        return new lc.ToolMessage({ content, tool_call_id: message.tool_call_id, name: toolName, status: output.type.startsWith("error") ? "error" : "success" });
    });
}
function messagesOf(state) {
    const { messages } = Object(state);
    return Array.isArray(messages) ? messages.filter(lc.BaseMessage.isInstance) : [];
}
function lastAnswer(messages) {
    return messages.filter((message) => message.type === "ai").at(-1);
}
function openCalls(messages) {
    return (lastAnswer(messages)?.tool_calls ?? []).filter(({ id }) => !messages.some((message) => lc.ToolMessage.isInstance(message) && message.tool_call_id === id));
}
function answerOf(output) {
    const { structuredResponse, __interrupt__: pauses, ...rest } = Object(output);
    const last = lc.BaseMessage.isInstance(output) ? output : messagesOf(output).at(-1);
    if (last)
        return structuredResponse ?? (last.type === "human" ? "" : last.text);
    return structuredResponse ?? (pauses ? rest : output);
}
/** Only there is activeAgent known to name a node. */
function isSwarm({ builder }) {
    return Object.values(builder?.branches?.["__start__"] ?? {}).some(({ path }) => path?.func?.name === "routeToActiveAgent");
}
function letters(name) {
    return name.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
}
// Tools and retrievers
function patch(prototype, name, replace) {
    const original = prototype?.[name];
    if (!original || HELD in original)
        return;
    Object.defineProperty(prototype, name, { value: Object.assign(replace(original), { [HELD]: true }), writable: true, configurable: true });
}
/** The object with some members replaced. LangChain validates and traces its calls as ever. */
function standIn(real, members) {
    return new Proxy(real, { get: (_, key) => (Object.hasOwn(members, key) ? members[key] : Reflect.get(real, key)) });
}
/** The prototype that first defines a method, in whichever copy of the framework made the object. */
function baseOf(object, name) {
    const above = Object.getPrototypeOf(object);
    return (above && baseOf(above, name)) ?? (Object.hasOwn(object, name) ? object : undefined);
}
/** Holds the tools in sight that another copy of LangChain made, and refuses those that go around it. */
function holdGraph(graph) {
    isolateGraphs(baseOf(graph, "getState"));
    for (const { bound, subgraphs = [] } of Object.values(graph.nodes)) {
        subgraphs.forEach(holdGraph);
        for (const tool of Array.isArray(bound?.tools) ? bound.tools : []) {
            if (typeof tool.invoke !== "function" || HELD in tool.invoke)
                continue;
            const [base, inherited] = [baseOf(tool, "call"), (method) => /\bsuper\./.test(String(method))];
            const reachesBase = base && base !== tool && ["invoke", "call"].every((name) => tool[name] === base[name] || inherited(tool[name]));
            if (!reachesBase)
                throw new TypeError(`benchcol: ${tool.name} has an invoke() or call() of its own, and would run for real: make it with tool()`);
            patch(base, "call", heldCall);
            holdFunction(tool);
        }
    }
}
function heldCall(original) {
    return function (input, given, ...rest) {
        // A tool's spans would otherwise have the name of its class.
        const config = { runName: this.name, ...(Array.isArray(given) || "addHandler" in Object(given) ? { callbacks: given } : given) };
        const tool = this.func && HELD in this.func ? standIn(this, { func: this.func[HELD] }) : this;
        if (isWrappedByHand(tool.func ?? tool._call))
            return original.call(tool, input, config, ...rest);
        const asked = callOf(this, input, config.toolCall?.id);
        const hasArtifact = this.responseFormat === "content_and_artifact";
        const _call = async (...args) => {
            const answer = await hold({ tool: this.name, args: asked.args }, () => tool._call(...args), { id: asked.id, asks: asks(tool), hasArtifact });
            if ("live" in answer)
                return answer.live;
            const result = recordedResult(asReturned(answer, tool), asked, args[2]);
            return hasArtifact ? [result, undefined] : result;
        };
        return original.call(standIn(this, { _call }), input, config, ...rest);
    };
}
/** tool() keeps the application's function in a closure. */
function isWrappedByHand(fn) {
    return seam.isWrapped(fn) || seam.isWrapped(scopesOf(fn)[0]?.["func"]);
}
/** Holds func, which code can call without going through call(). */
function holdFunction(tool) {
    const func = Object.getOwnPropertyDescriptor(tool, "func")?.value;
    if (typeof func !== "function" || HELD in func)
        return;
    const held = async (...args) => {
        const [asked, hasArtifact] = [{ name: tool.name, args: args[0] }, tool.responseFormat === "content_and_artifact"];
        const answer = await hold({ tool: asked.name, args: asked.args }, () => func.apply(tool, args), { asks: asks(standIn(tool, { func })), hasArtifact });
        if ("live" in answer)
            return answer.live;
        const result = recordedResult(asReturned(answer, standIn(tool, { func })), asked);
        return hasArtifact ? [result, undefined] : result;
    };
    const choose = (...args) => (isWrappedByHand(func) ? func.apply(tool, args) : held(...args));
    Reflect.set(tool, "func", Object.assign(choose, { [HELD]: func }));
}
function heldRunnableTool(original) {
    return async function (input, config) {
        const asked = callOf(this, input);
        const answer = await hold({ tool: this.name, args: asked.args }, () => original.call(this, input, config), { id: asked.id });
        return "live" in answer ? answer.live : recordedResult(answer, asked, config);
    };
}
function heldRetrieval(original) {
    return function (query, config) {
        return original.call(wrapRetriever(this, config?.runName), query, config);
    };
}
function callOf({ name }, input, id) {
    return Object(input).type === "tool_call" ? { ...input, name } : { name, args: input, ...(id && { id }) };
}
function inLiveTool() {
    return (shared.inLiveTool ??= newStorage());
}
/** Answers one call. A live one that pauses stays open, for LangGraph runs its function again on resuming. */
async function hold(call, real, about = {}) {
    const [{ paused }, key] = [await caseOf(), JSON.stringify([call.tool, about.id ?? call.args])];
    await load();
    const grant = paused.get(key) ?? (await ask(call, about.asks));
    if (!("report" in grant))
        return grant;
    paused.delete(key);
    try {
        const live = await inLiveTool().run(!grant.delegates, async () => lastOf(await real()));
        await grant.report(Promise.resolve(toldOf(about.hasArtifact ? Object(live)[0] : live)));
        return { live };
    }
    catch (error) {
        if (lc.isGraphInterrupt(error))
            paused.set(key, grant);
        else
            await grant.report(lc.isGraphBubbleUp(error) ? Promise.resolve(null) : Promise.reject(error)).catch(() => { });
        throw error;
    }
}
function ask(call, asks) {
    return new Promise((resolve) => {
        const real = (delegates) => new Promise((finish) => resolve({ delegates, report: (outcome) => (finish(outcome), done) }));
        const revive = (result, _, command) => resolve({ result, command });
        const done = seam.holdCall(call, real, { revive, holdsAll: shared.holdsAll === true, ...(asks !== undefined && { asks }) });
        done.catch((error) => resolve({ error }));
    });
}
/** A streaming tool's result is what its generator returns. */
async function lastOf(returned) {
    if (!(Symbol.asyncIterator in Object(returned) && "next" in Object(returned)))
        return returned;
    for (;;) {
        const { done, value } = await returned.next();
        if (done)
            return value;
    }
}
/** What a live tool tells the model, bare or in a ToolMessage or a Command. */
function toldOf(returned) {
    const message = lc.isCommand(returned) ? Object(returned.update).messages?.at?.(-1) : returned;
    return lc.BaseMessage.isInstance(message) || message !== returned ? message?.content : message;
}
/** A span shows a text of JSON just as it shows an object, so only the tool's code can tell which it returned. */
function asReturned(answer, tool) {
    const fn = tool.func ?? tool._call;
    const stringifies = (code) => /(\breturn|=>)\s*JSON\.stringify\(/.test(String(code));
    const isText = typeof answer.result === "object" && (stringifies(fn) || stringifies(scopesOf(fn)[0]?.["func"]));
    return isText ? { ...answer, result: JSON.stringify(answer.result) } : answer;
}
function recordedResult({ result, command, error }, { id, name }, config) {
    if (id === undefined) {
        if (error && !(error instanceof seam.OtisBenchMissError))
            throw error;
        return error?.message ?? result; // a loop written by hand passes a miss on to the model
    }
    const content = error?.message ?? (typeof result === "string" ? result : JSON.stringify(result ?? null));
    const message = new lc.ToolMessage({ content, name, tool_call_id: id, status: error ? "error" : "success" });
    if (!command)
        return message;
    const targets = [command.goto ?? []].flat();
    const goto = targets.map((target) => (typeof target === "string" ? target : new lc.Send(target.node, target.args)));
    // A parent graph has not seen the call that this answers.
    const earlier = command.graph ? config?.configurable?.["__pregel_read"]("messages") : [];
    return new lc.Command({ update: { ...command.update, messages: [...earlier, message] }, goto, ...(command.graph && { graph: command.graph }) });
}
const scopesByFunction = new WeakMap();
const asking = new WeakMap();
/** The variables that a function can see, innermost first, less the globals. Only the inspector shows them. */
function scopesOf(fn) {
    const known = scopesByFunction.get(fn);
    if (known)
        return known;
    const probe = { fn, scopes: [] };
    inspect(probe, (session, path) => session.post("Runtime.evaluate", { expression: `${path}.fn` }, (_, { result }) => session.post("Runtime.getProperties", { objectId: result.objectId ?? "", ownProperties: true }, (_, { internalProperties }) => {
        const objectId = internalProperties?.find(({ name }) => name === "[[Scopes]]")?.value?.objectId;
        if (objectId)
            session.post("Runtime.callFunctionOn", { objectId, functionDeclaration: `function () { ${path}.scopes = Array.from(this); }` });
    })));
    const scopes = probe.scopes.slice(0, -1).map(({ object }) => object);
    scopesByFunction.set(fn, scopes);
    return scopes;
}
/** Every object that inherits from a prototype. Only the inspector shows them. */
function instancesOf(prototype) {
    const probe = { prototype, found: [] };
    inspect(probe, (session, path) => session.post("Runtime.evaluate", { expression: `${path}.prototype` }, (_, { result }) => session.post("Runtime.queryObjects", { prototypeObjectId: result.objectId ?? "" }, (_, { objects }) => session.post("Runtime.callFunctionOn", { objectId: objects.objectId, functionDeclaration: `function () { ${path}.found = this; }` }))));
    return probe.found;
}
/** Lets the inspector reach probe by a path. A session on the same thread answers before post() returns. */
function inspect(probe, use) {
    const session = new (process.getBuiltinModule("node:inspector").Session)();
    session.connect();
    Object.assign(shared, { probe });
    use(session, 'globalThis[Symbol.for("benchcol.langgraph")].probe');
    session.disconnect();
}
/** Whether a tool calls `interrupt`, itself or through other functions. One that is out of sight is judged by its name. */
function asks(tool) {
    const methods = tool.func ? [] : Object.values(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(tool))).map(({ value }) => value);
    const fn = tool.func ?? tool._call;
    const search = () => {
        const reached = new Set([fn, ...methods.filter((method) => typeof method === "function" && method !== tool.constructor)]);
        for (const caller of reached) {
            const source = String(caller).replace(/^\s*\/\/.*|\/\*[^]*?\*\//gm, "").replace(/^[^(=]*\(/, "");
            for (const [site, name = "", member] of source.matchAll(/(?<![\w$])([\w$]+)(?:\.([\w$]+))?\)?\(/g)) {
                const variable = scopesOf(caller).find((scope) => name in scope)?.[name];
                const callee = member ? Object.hasOwn(Object(variable), member) && Object(variable)[member] : variable;
                if (typeof callee !== "function" ? seam.asksInside(`(${site}`) : callee.name === "interrupt")
                    return true;
                if (typeof callee === "function" && reached.size < 200 && !String(callee).startsWith("class"))
                    reached.add(callee);
            }
        }
        return false;
    };
    if (!asking.has(fn))
        asking.set(fn, search());
    return asking.get(fn) === true;
}
/** Makes a method do its work, and then record what it showed. */
function watch(kept, name, record) {
    patch(kept, name, (original) => async (...args) => {
        const result = await original.apply(kept, args);
        await record(result, ...args).catch(() => { }); // production must not fail for a recording
        return result;
    });
}
function watchSaver(saver) {
    watch(saver, "put", recordStart);
    // A store is not told the thread. But a running graph, whose config has a writer, reads its
    // checkpoint and then starts the loop that serves its store.
    patch(saver, "getTuple", (original) => (config, ...rest) => {
        try {
            const { thread_id: thread, checkpoint_ns: nested } = config.configurable;
            if (config.writer && !nested)
                (shared.invocation ??= newStorage()).enterWith({ session: String(thread), seen: new Set() });
        }
        catch {
            // Some runtimes cannot, and there the store's values need a span around the turn.
        }
        return original.call(saver, config, ...rest);
    });
}
/** A turn's first checkpoint has the state that the last turn left, and the new input. */
async function recordStart(_, config, checkpoint, metadata) {
    if (metadata.source !== "input" || config.configurable["checkpoint_ns"])
        return;
    const [budget, given] = [new Budget(), checkpoint.channel_values["__start__"]];
    const start = { values: {} };
    if (Object(given) === given && !Array.isArray(given))
        start.input = budget.encodeEach(given);
    start.values = budget.encodeEach(checkpoint.channel_values);
    if (budget.omitted.length > 0)
        start.omitted = budget.omitted;
    await seam.recordedValue(STATE, () => start, { session: String(config.configurable.thread_id) });
}
/** A key without a value is noted too: what it holds later in the turn is not what the turn began with. */
async function recordItems(results, operations) {
    const touched = operations.flatMap((operation, i) => {
        if ("key" in operation)
            return results[i] && !("value" in operation) ? results[i] : { namespace: operation.namespace, key: operation.key };
        return "namespacePrefix" in operation ? results[i] : [];
    });
    // Each is recorded once, since spans of the same millisecond have no order.
    const { session, seen } = shared.invocation?.getStore() ?? { seen: new Set() };
    const [budget, fresh] = [new Budget(), touched.filter((item) => !seen.has(placeOf(item)) && seen.add(placeOf(item)))];
    const items = fresh.map(({ namespace, key, value, score }) => ({ namespace, key, ...budget.encodeEach({ value, score }) }));
    // A write outside any graph is no turn's.
    if (items.some((item) => session || "value" in item))
        await seam.recordedValue(STORE, () => items, session ? { session } : {});
}
function placeOf({ namespace, key }) {
    return JSON.stringify([namespace, key]);
}
/** The room that is left in one recorded value. */
class Budget {
    left = MOST_CHARACTERS;
    omitted = [];
    /** Leaves out the conversation, which is recorded anyway, LangGraph's own channels, and what does not fit. */
    encodeEach(channels) {
        const encoded = {};
        for (const [name, value] of Object.entries(channels)) {
            if (value === undefined || /^((messages|structuredResponse|jumpTo)$|__(?!previous)|(branch|start|join):)/.test(name))
                continue;
            const { left } = this;
            try {
                encoded[name] = JSON.parse(JSON.stringify(value, (key, item) => this.encode(key, item)));
            }
            catch {
                this.left = left;
                this.omitted.push(name);
            }
        }
        return encoded;
    }
    /** Writes the checkpointers' own JSON, in which redaction can read every text. */
    encode(key, item) {
        this.left -= key.length + (typeof item === "object" ? 0 : String(item).length) + 6;
        if (this.left < 0)
            throw new RangeError("too large");
        if (ArrayBuffer.isView(item) || Object(item).type === "Buffer")
            throw new TypeError("redaction cannot read bytes");
        return item instanceof Set || item instanceof Map ? { lc: 2, type: "constructor", id: [item instanceof Set ? "Set" : "Map"], args: [[...item]] } : item;
    }
}
// State in a run
function isolateGraphs(prototype) {
    for (const name of ["stream", "getState", "updateState"]) {
        patch(prototype, name, (original) => function (...args) {
            isolate(this);
            return original.apply(this, args);
        });
    }
}
function isolate(graph) {
    for (const kept of [graph.checkpointer, graph.store])
        if (kept && kept !== true)
            recordedState(kept);
    graph.cache = undefined;
}
/** Makes the object's methods reach the case run's own memory, and never its database. */
function keepInMemory(kept, isSaver) {
    const members = kept;
    const ownBatch = kept.constructor.name === "InMemoryStore" ? members["batch"] : undefined;
    // What the application stores as it loads is there in every case run.
    const early = [];
    const loaded = async () => {
        const [scratch, everything] = [Object(new lc.InMemoryStore()), [{ namespacePrefix: [], limit: Infinity, offset: 0 }]];
        for (const [name, args] of early)
            await scratch[name](...args);
        return structuredClone([...(await scratch.batch(everything)), ...((await ownBatch?.call(kept, everything)) ?? [])].flat());
    };
    const forward = async (name, ...args) => {
        if (await seam.caseRun())
            return Object(await memoryOf(kept, async () => (isSaver ? newSaver() : newStore(await loaded()))))[name](...args);
        early.push([name, args]);
        return /^(search|list|batch)/.test(name) ? [] : undefined;
    };
    const abstract = isSaver ? ["getTuple", "put", "putWrites", "deleteThread"] : ["batch"];
    for (const name of [...abstract, ...Object.getOwnPropertyNames(baseOf(kept, "get"))]) {
        if (!["constructor", "toJSON", "getNextVersion"].includes(name))
            members[name] = (...args) => forward(name, ...args);
    }
    if (isSaver) {
        members["list"] = async function* (...args) {
            yield* await forward("list", ...args);
        };
    }
    for (const name of ["setup", "start", "stop", "sweepExpiredItems"])
        if (name in members)
            members[name] = async () => { };
}
async function memoryOf(kept, make) {
    const { memories } = await caseOf();
    if (!memories.has(kept))
        memories.set(kept, load().then(make));
    return memories.get(kept);
}
function saverOf(graph) {
    return memoryOf(graph.checkpointer, newSaver);
}
async function recorded(name) {
    const value = await seam.recordedValue(name, () => undefined);
    return value === undefined ? undefined : new lc.MemorySaver().serde.loadsTyped("json", JSON.stringify(value));
}
async function recordedStart() {
    const start = { values: {}, ...(await recorded(STATE)) };
    if (start.omitted)
        console.error(`benchcol: the recorded state lacks ${start.omitted.join(", ")}: too large, or not JSON`);
    return start;
}
/** A checkpointer in which each thread begins with the recorded state, unless begin() has given it another. */
function newSaver() {
    const [saver, begun] = [new lc.MemorySaver(), new Map()];
    const read = saver.getTuple.bind(saver);
    const write = async (thread, values) => {
        // Without versions they trigger no node, and suit any checkpointer's way of counting.
        const checkpoint = { ...lc.emptyCheckpoint(), channel_values: values };
        if (Object.keys(values).length > 0)
            await saver.put({ configurable: { thread_id: thread, checkpoint_ns: "" } }, checkpoint, { source: "update", step: -1, parents: {} });
    };
    return Object.assign(saver, {
        begin: (thread, values) => begun.set(thread, write(thread, values)).get(thread),
        async getTuple(config) {
            const thread = config.configurable?.["thread_id"];
            if (thread !== undefined && !begun.has(thread))
                begun.set(thread, recordedStart().then(({ values }) => write(thread, values)));
            await begun.get(thread);
            return read(config);
        },
    });
}
/** The messages of the innermost graph that paused, which may be a sub-agent's inside a tool. */
async function messagesAt(saver, pause) {
    let latest;
    for await (const { checkpoint, pendingWrites = [] } of saver.list({})) {
        const raised = pendingWrites.flatMap(([, channel, value]) => (channel === "__interrupt__" ? value : []));
        if (raised.some((other) => Object(other).id === pause) && checkpoint.id > (latest?.id ?? ""))
            latest = checkpoint;
    }
    const messages = messagesOf(latest?.channel_values);
    return messages.length > 0 ? messages : undefined;
}
async function recordedItems() {
    const all = [];
    for (let items; (items = await recorded(STORE));)
        all.push(...items);
    return all;
}
/** A store that holds each item as the recorded turn first saw it, over those that were loaded. */
async function newStore(loaded) {
    const [store, first] = [new lc.InMemoryStore(), new Map()];
    const items = [...(await ((await caseOf()).items ??= recordedItems())), ...loaded];
    for (const item of items)
        if (!first.has(placeOf(item)))
            first.set(placeOf(item), item);
    const batch = store.batch.bind(store);
    await batch([...first.values()].map(({ namespace, key, value }) => ({ namespace, key, value: value ?? null })));
    return Object.assign(store, {
        // There are no embeddings here, so a search gives the recorded scores.
        async batch(operations) {
            const results = await batch(operations);
            for (const found of operations.flatMap((operation, i) => ("query" in operation && operation.query ? results[i] : []))) {
                found.score = items.find((item) => item.score !== undefined && placeOf(item) === placeOf(found))?.score ?? 1;
            }
            return results;
        },
    });
}
