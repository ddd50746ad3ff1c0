// What else entry takes, and what it refuses.
import { provider } from "./telemetry.mjs";
import { awaitAllCallbacks } from "@langchain/core/callbacks/promises";
import { StringOutputParser } from "@langchain/core/output_parsers";
import { ChatPromptTemplate } from "@langchain/core/prompts";
import { RunnablePassthrough, RunnableSequence } from "@langchain/core/runnables";
import { Command, interrupt, MemorySaver } from "@langchain/langgraph";
import { createAgent, dynamicSystemPromptMiddleware, tool, toolStrategy } from "langchain";
import { z } from "zod";
import { real } from "./backend.mjs";
import { entry } from "./benchcol-langgraph.mjs";
import { active } from "./benchcol-seam.mjs";
import { HelpPages, model } from "./shop.mjs";

const prompt = ChatPromptTemplate.fromMessages([["system", "You are shipping. delivery: {pages}"], ["user", "{question}"]]);
const pages = new HelpPages().withConfig({ runName: "help" }).pipe((found) => found.map((page) => page.pageContent).join(""));
const chain = RunnableSequence.from([{ pages, question: new RunnablePassthrough() }, prompt, model, new StringOutputParser()]);

const cents = z.object({ cents: z.number() });
const calculatePrice = tool((price) => price.cents * interrupt("At which rate?"), { name: "calculate_price", schema: cents });
const takePayment = tool(() => real("take_payment") ?? "Paid.", { name: "take_payment", schema: cents });
const getStock = tool(
  () => {
    real("get_stock");
    throw new Error("the warehouse is closed");
  },
  { name: "get_stock", schema: z.object({ item: z.string() }) },
);

const sales = createAgent({
  model,
  tools: [calculatePrice, getStock, takePayment],
  contextSchema: z.object({ country: z.string() }),
  middleware: [dynamicSystemPromptMiddleware((_, { context }) => `You are sales in ${context.country}.`)],
  responseFormat: toolStrategy(z.object({ price: z.string() }).meta({ title: "Quote" })),
});

const choose = async (input) => (JSON.stringify(input.messages).includes("delivery") ? chain : sales);
const options = { context: { country: "Norway" } };

export function unheld() {
  const shell = Object.assign(tool(() => "", { name: "shell" }), { invoke: () => real("shell") });
  return createAgent({ model, tools: [shell] });
}

export const run_turn = entry(choose, options);

if (!active()) {
  await chain.invoke("How long does delivery take?");
  sales.checkpointer = new MemorySaver();
  for (const [thread, given] of [["a", "Quote."], ["a", new Command({ resume: 3 })], ["b", "Pay."]]) {
    await sales.invoke(typeof given === "string" ? { messages: [["user", given]] } : given, { ...options, configurable: { thread_id: thread } });
  }
  await awaitAllCallbacks();
  await provider.shutdown();
}
