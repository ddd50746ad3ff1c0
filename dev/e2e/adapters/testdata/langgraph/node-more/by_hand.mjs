// An entry written by hand, around a graph whose state has classes, bytes and a text beyond the limit.
import { provider } from "./telemetry.mjs";
import { awaitAllCallbacks } from "@langchain/core/callbacks/promises";
import { Annotation, Command, interrupt, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { AIMessage, tool } from "langchain";
import { z } from "zod";
import { DatabaseSaver, real } from "./backend.mjs";
import { holdTools, recordedState, wrapRetriever } from "./benchcol-langgraph.mjs";
import { active, toOpenAI, tracedTool } from "./benchcol-seam.mjs";
import { findCustomer, HelpPages, model } from "./shop.mjs";

const addVoucher = tool(
  tracedTool("add_voucher", async () => {
    interrupt("Give it?");
    real("add_voucher");
    return "Added.";
  }),
  { name: "add_voucher", description: "Give a customer a voucher.", schema: z.object({ email: z.string() }) },
);

const pages = wrapRetriever(new HelpPages());

async function assistant(state) {
  const has = Object.keys(state).filter((name) => state[name]).sort();
  let prompt = `You are triage. Since ${state.visit.text}, ${[...state.tags.keys()]}. Has ${has}.`;
  if (state.messages.at(-1).type === "human") prompt += ` ${(await pages.invoke("delivery"))[0].pageContent}`;
  if (state.customer) prompt += ` On file: ${state.customer.email}`;
  return { messages: [await model.bindTools([findCustomer, addVoucher]).invoke([["system", prompt], ...state.messages])] };
}

const channels = Object.fromEntries(["customer", "visit", "tags", "archive", "photo"].map((name) => [name, Annotation()]));
const graph = new StateGraph(Annotation.Root({ ...MessagesAnnotation.spec, ...channels }))
  .addNode("assistant", assistant)
  .addNode("tools", new ToolNode([findCustomer, addVoucher]))
  .addEdge(START, "assistant")
  .addConditionalEdges("assistant", toolsCondition)
  .addEdge("tools", "assistant")
  .compile({ checkpointer: recordedState(new DatabaseSaver()) });
const config = { configurable: { thread_id: "always the same" } };

export async function run_turn(input) {
  await holdTools();
  return (await graph.invoke({ messages: toOpenAI(input.messages) }, config)).messages.at(-1).text;
}

if (!active()) {
  await graph.updateState(config, { visit: new AIMessage("2019"), tags: new Set(["early"]), archive: "x".repeat(300_000), photo: new Uint8Array(1) }, "tools");
  for (const message of JSON.parse(process.argv[2])) {
    await graph.invoke({ messages: [["user", message]] }, config);
    await graph.invoke(new Command({ resume: "yes" }), config);
  }
  await awaitAllCallbacks();
  await provider.shutdown();
}
