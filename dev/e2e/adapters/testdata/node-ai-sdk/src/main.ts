import type { ModelMessage } from "ai";
import { support } from "./agents.js";
import { provider } from "./otel.js";
import { conversations, review } from "./shop.js";

for (const conversation of conversations) {
  const messages: ModelMessage[] = [];
  for (const content of conversation) {
    messages.push({ role: "user", content });
    for (;;) {
      const result = await support.generate({ messages });
      messages.push(...result.responseMessages);
      const requests = result.content.filter((part) => part.type === "tool-approval-request");
      if (requests.length === 0) break;
      messages.push({ role: "tool", content: requests.map(({ approvalId, toolCall }) => ({ type: "tool-approval-response", approvalId, ...review(toolCall.input) })) });
    }
  }
}
await provider.shutdown();
