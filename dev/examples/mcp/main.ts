// The agent in production: it answers each argument as a customer's message.
import { NodeSDK } from "@opentelemetry/sdk-node";

const sdk = new NodeSDK({ serviceName: "support", metricReaders: [] });
sdk.start();

const { runTurn, shop } = await import("./agent");
for (const content of process.argv.slice(2)) {
  const { text } = await runTurn({ messages: [{ role: "user", content }] });
  console.log(text);
}
await Promise.all([shop.close(), sdk.shutdown()]);
