// Production: the arguments are one customer's messages, and each is a request.
import { trace } from "@opentelemetry/api";
import { NodeSDK } from "@opentelemetry/sdk-node";
import type { ModelMessage } from "ai";

async function main() {
  const sdk = new NodeSDK({ metricReaders: [] });
  sdk.start();
  const { reply } = await import("./agent/chat");
  const messages: ModelMessage[] = [];
  for (const content of process.argv.slice(2)) {
    await trace.getTracer("web").startActiveSpan("POST /chat", async (request) => {
      messages.push({ role: "user", content });
      messages.push(...(await (await reply([...messages])).responseMessages));
      request.end();
    });
  }
  await sdk.shutdown();
}

void main();
