// Plays conversations: each is a list of what a customer says, and of what a reviewer resumes with.
import { awaitAllCallbacks } from "@langchain/core/callbacks/promises";
import { Command } from "@langchain/langgraph";
import { graph, store } from "./shop.mjs";
import { provider } from "./telemetry.mjs";

await store.put(["notes", "gold"], "stale", { text: "Returns cost extra." });
await store.put(["notes", "gold"], "perks", { text: "Returns are free for 45 days." });
for (const [thread, conversation] of JSON.parse(process.argv[2]).entries()) {
  for (const step of conversation) {
    const given = typeof step === "string" ? { messages: [{ role: "user", content: step }] } : new Command(step);
    await graph.invoke(given, { configurable: { thread_id: `thread-${thread}` } });
  }
}
await awaitAllCallbacks();
await provider.shutdown();
