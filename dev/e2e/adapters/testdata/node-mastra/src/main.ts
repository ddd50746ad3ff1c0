import type { MessageInput } from "@mastra/core/agent/message-list";
import { mastra } from "./agents.js";
import { provider } from "./otel.js";
import { conversations, review } from "./shop.js";

const support = mastra.getAgent("support");
for (const conversation of conversations) {
  const messages: MessageInput[] = [];
  for (const content of conversation) {
    messages.push({ role: "user", content });
    let result = await support.generate(messages);
    while (result.finishReason === "suspended") {
      const { approved, reason } = review(result.suspendPayload.args);
      const call = { runId: result.runId!, toolCallId: result.suspendPayload.toolCallId };
      result = await (approved ? support.approveToolCallGenerate(call) : support.declineToolCallGenerate({ ...call, reason }));
    }
    messages.push(...(result.response.messages ?? []));
  }
}
await provider.shutdown();
