import { type Agent, type AgentInputItem, run, RunState } from "@openai/agents";
import { triage } from "./agents.js";
import { provider } from "./otel.js";
import { conversations, review } from "./shop.js";

for (const conversation of conversations) {
  let agent: Agent = triage;
  let history: AgentInputItem[] = [];
  for (const content of conversation) {
    let result = await run(agent, [...history, { role: "user", content }]);
    while (result.interruptions.length > 0) {
      const state = await RunState.fromString<undefined, Agent>(agent, result.state.toString());
      for (const item of state.getInterruptions()) {
        const { approved, reason } = review(item.arguments);
        if (approved) state.approve(item);
        else state.reject(item, { message: reason });
      }
      result = await run(agent, state);
    }
    history = result.history;
    agent = result.lastAgent ?? agent;
  }
}
await provider.shutdown();
