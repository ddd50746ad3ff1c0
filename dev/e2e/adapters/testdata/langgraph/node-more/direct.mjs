// A node that reads LangGraph's own store, and calls tools that no tool node has.
import { provider } from "./telemetry.mjs";
import { awaitAllCallbacks } from "@langchain/core/callbacks/promises";
import { InMemoryStore, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { tool } from "langchain";
import { z } from "zod";
import { real } from "./backend.mjs";
import { entry } from "./benchcol-langgraph.mjs";
import { active } from "./benchcol-seam.mjs";
import { model } from "./shop.mjs";

const getStock = tool(() => {
  real("get_stock");
  return JSON.stringify({ left: 7 });
}, { name: "get_stock", schema: z.object({ item: z.string() }) });
const getHours = tool(async () => real("get_hours") ?? "9 to 5", { name: "get_hours", schema: z.object({ day: z.string() }) });
const calculatePrice = tool(({ cents }) => cents * 3, { name: "calculate_price", schema: z.object({ cents: z.number() }) });

async function assistant(state, { store }) {
  const stock = await getStock.invoke({ item: "teapot" });
  const hours = await getHours.invoke({ day: "Monday" });
  const price = await calculatePrice.invoke({ cents: 5 });
  const notes = (await store.search(["notes"])).map((item) => item.value.text);
  await store.put(["notes"], "seen", { text: "Has been here." });
  return { messages: [await model.invoke([["system", `You are triage. ${JSON.parse(stock).left} left, ${hours}, ${price}. ${notes.join(" ")}`], ...state.messages])] };
}

const store = new InMemoryStore();
await store.put(["notes"], "returns", { text: "Returns are free." });
const graph = new StateGraph(MessagesAnnotation).addNode("assistant", assistant).addEdge(START, "assistant").compile({ store });
export const run_turn = entry(graph);

if (!active()) {
  for (const thread of "ab") await graph.invoke({ messages: [["user", `Hello ${thread}.`]] }, { configurable: { thread_id: thread } });
  await awaitAllCallbacks();
  await provider.shutdown();
}
