import "./telemetry.mjs";
import { Document } from "@langchain/core/documents";
import { BaseRetriever } from "@langchain/core/retrievers";
import { Annotation, Command, END, interrupt, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { createHandoffTool, createSwarm, SwarmState } from "@langchain/langgraph-swarm";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, createMiddleware, humanInTheLoopMiddleware, tool, ToolMessage } from "langchain";
import { z } from "zod";
import { DatabaseSaver, DatabaseStore, real } from "./backend.mjs";

export const model = new ChatOpenAI({ model: "gpt-4.1-mini" });

const getOrder = tool(
  ({ order_id }) => {
    real("get_order");
    return { id: order_id, total: 64 };
  },
  { name: "get_order", description: "Read an order.", schema: z.object({ order_id: z.string() }) },
);

export const findCustomer = tool(
  ({ email }, { toolCall }) => {
    real("find_customer");
    return new Command({ update: { customer: { email, tier: "gold" }, messages: [new ToolMessage({ content: "Found.", tool_call_id: toolCall.id })] } });
  },
  { name: "find_customer", description: "Find out who is writing.", schema: z.object({ email: z.string() }) },
);

const addVoucher = tool(
  () => {
    real("add_voucher");
    return "Added.";
  },
  { name: "add_voucher", description: "Give a customer a voucher.", schema: z.object({ email: z.string() }) },
);

const refundOrder = tool(
  ({ amount }) => {
    real("refund_order");
    return { refunded: amount };
  },
  { name: "refund_order", description: "Refund an order.", schema: z.object({ order_id: z.string(), amount: z.number() }) },
);

function managerAgrees(question) {
  return interrupt(question) === "yes";
}

const closeAccount = tool(
  () => {
    if (!managerAgrees("Close it?")) return "The account stays open.";
    real("close_account");
    return "The account is closed.";
  },
  { name: "close_account", description: "Close the account.", schema: z.object({ reason: z.string() }) },
);

const changeCity = tool(
  ({ city }) => {
    real("change_city");
    return { city };
  },
  { name: "change_city", description: "Send an order elsewhere.", schema: z.object({ order_id: z.string(), city: z.string() }) },
);

const clerk = createAgent({ model, tools: [getOrder], systemPrompt: "You are the clerk.", name: "clerk" });

const askClerk = tool(async ({ request }) => (await clerk.invoke({ messages: [{ role: "user", content: request }] })).messages.at(-1).text, {
  name: "ask_clerk",
  description: "Ask the clerk about orders.",
  schema: z.object({ request: z.string() }),
});

const triagePrompt = createMiddleware({
  name: "triagePrompt",
  stateSchema: z.object({ customer: z.object({ email: z.string(), tier: z.string() }).optional() }),
  async wrapModelCall(request, next) {
    const { customer } = request.state;
    if (!customer) return next({ ...request, systemPrompt: "You are triage." });
    const found = await request.runtime.store.search(["notes", customer.tier], { query: "perks" });
    const notes = found.filter((item) => item.score > 0.5).map((item) => item.value.text);
    await request.runtime.store.put(["notes", customer.tier], "seen", { text: "Has been here." });
    return next({ ...request, systemPrompt: `You are triage. On file: ${customer.email}, ${customer.tier}. ${notes.join(" ")}` });
  },
});

const handOffs = [createHandoffTool({ agentName: "billing" }), createHandoffTool({ agentName: "shipping" })];
const triage = createAgent({ model, tools: [findCustomer, addVoucher, askClerk, ...handOffs], middleware: [triagePrompt], name: "triage" });
const billing = createAgent({
  model,
  tools: [refundOrder, closeAccount],
  systemPrompt: "You are billing.",
  middleware: [humanInTheLoopMiddleware({ interruptOn: { refund_order: true } })],
  name: "billing",
});

export class HelpPages extends BaseRetriever {
  lc_namespace = ["shop"];

  async _getRelevantDocuments() {
    real("HelpPages");
    return [new Document({ pageContent: "Parcels take 12 days.", metadata: { page: "delivery" } })];
  }
}

async function dispatch({ messages }) {
  const pages = messages.at(-1).name === "transfer_to_shipping" ? await new HelpPages().invoke("delivery") : [];
  const prompt = ["You are shipping.", ...pages.map((page) => `${page.metadata.page}: ${page.pageContent}`)].join(" ");
  return { messages: [await model.bindTools([changeCity]).invoke([["system", prompt], ...messages])] };
}

function review({ messages }) {
  const [call] = messages.at(-1).tool_calls;
  if (interrupt({ call }).action === "continue") return new Command({ goto: "tools" });
  return new Command({ goto: "dispatch", update: { messages: [new ToolMessage({ content: "Not there.", tool_call_id: call.id })] } });
}

const shipping = new StateGraph(MessagesAnnotation)
  .addNode("dispatch", dispatch)
  .addNode("review", review, { ends: ["tools", "dispatch"] })
  .addNode("tools", new ToolNode([changeCity]))
  .addEdge(START, "dispatch")
  .addConditionalEdges("dispatch", toolsCondition, { "tools": "review", [END]: END })
  .addEdge("tools", "dispatch")
  .compile({ name: "shipping" });

const checkpointer = new DatabaseSaver();
export const store = new DatabaseStore();
const stateSchema = Annotation.Root({ ...SwarmState.spec, customer: Annotation() });
const swarm = createSwarm({ agents: [triage.graph, billing.graph, shipping], defaultActiveAgent: "triage", stateSchema });
export const graph = swarm.compile({ checkpointer, store });
