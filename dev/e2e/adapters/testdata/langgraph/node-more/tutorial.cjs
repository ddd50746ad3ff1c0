// A CommonJS graph with a breakpoint, and an agent whose sub-agent asks. No state is recorded.
const { appendFileSync } = require("node:fs");
const { LangChainInstrumentation } = require("@arizeai/openinference-instrumentation-langchain");
const { awaitAllCallbacks } = require("@langchain/core/callbacks/promises");
const { BaseStore, Command, END, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } = require("@langchain/langgraph");
const { ToolNode } = require("@langchain/langgraph/prebuilt");
const { ChatOpenAI } = require("@langchain/openai");
const { OTLPTraceExporter } = require("@opentelemetry/exporter-trace-otlp-http");
const { BatchSpanProcessor, NodeTracerProvider } = require("@opentelemetry/sdk-trace-node");
const { createAgent, humanInTheLoopMiddleware, tool, ToolMessage } = require("langchain");
const { z } = require("zod");

const provider = new NodeTracerProvider({ spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())] });
provider.register();
new LangChainInstrumentation().manuallyInstrument(require("@langchain/core/callbacks/manager"));

function real(name) {
  appendFileSync(process.env.REAL_CALLS, `${name}\n`);
  return "Done.";
}

class DatabaseSaver extends MemorySaver {
  getTuple(config) {
    real("checkpointer");
    return super.getTuple(config);
  }
}

class DatabaseStore extends BaseStore {
  async batch(operations) {
    return operations.map(() => real("store"));
  }
}

const [model, store] = [new ChatOpenAI({ model: "gpt-4.1-mini" }), new DatabaseStore()];
const changeCity = tool(() => real("change_city"), { name: "change_city", schema: z.object({ order_id: z.string(), city: z.string() }) });
const refundOrder = tool(() => real("refund_order"), { name: "refund_order", schema: z.object({ order_id: z.string(), amount: z.number() }) });
const approval = humanInTheLoopMiddleware({ interruptOn: { refund_order: true }, interruptMode: "per_call" });
const billing = createAgent({ model, tools: [refundOrder], systemPrompt: "You are billing.", middleware: [approval] });
const askClerk = tool(async ({ request }) => (await billing.invoke({ messages: [["user", request]] })).messages.at(-1).text, {
  name: "ask_clerk",
  schema: z.object({ request: z.string() }),
});

async function clarify({ messages }) {
  await store.put(["visits"], "last", {});
  return messages.at(-1).text === "Send it." ? { messages: [["user", interrupt("Which order?")]] } : {};
}

async function assistant({ messages }) {
  const prompt = messages[0].text.startsWith("Send") ? "You are shipping." : "You are triage.";
  return { messages: [await model.bindTools([changeCity, askClerk]).invoke([["system", prompt], ...messages])] };
}

function route({ messages }) {
  const [call] = messages.at(-1).tool_calls;
  if (!call) return END;
  return call.name === "change_city" ? "sensitive" : "safe";
}

const graph = new StateGraph(MessagesAnnotation)
  .addNode("clarify", clarify)
  .addNode("assistant", assistant)
  .addNode("safe", new ToolNode([askClerk]))
  .addNode("sensitive", new ToolNode([changeCity]))
  .addEdge(START, "clarify")
  .addEdge("clarify", "assistant")
  .addConditionalEdges("assistant", route)
  .addEdge("safe", "assistant")
  .addEdge("sensitive", "assistant")
  .compile({ checkpointer: new DatabaseSaver(), store, interruptBefore: ["sensitive"] });

async function main() {
  const play = (thread, given) => graph.invoke(typeof given === "string" ? { messages: [["user", given]] } : given, { configurable: { thread_id: thread } });
  await play("approved", "Send A100 north.");
  await play("approved", null);
  const [call] = (await play("denied", "Send B200 north.")).messages.at(-1).tool_calls;
  await play("denied", { messages: [new ToolMessage({ content: "The customer said no.", tool_call_id: call.id })] });
  await play("undecided", "Money back for C300?");
  await play("question", "Send it.");
  await play("question", new Command({ resume: "Send D400 north." }));
  await play("question", null);
  await play("nested", "Money back for E500?");
  await play("nested", new Command({ resume: { type: "approve" } }));
  await awaitAllCallbacks();
  await provider.shutdown();
}

module.exports = { graph };
if (require.main === module) void main();
