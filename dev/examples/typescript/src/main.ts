// The agent in production: it answers each argument as a customer's message.
import { runTurn } from "./agent";
import { sdk } from "./telemetry";

for (const content of process.argv.slice(2)) {
  const { text } = await runTurn({ messages: [{ role: "user", content }] }, {});
  console.log(text);
}
await sdk.shutdown();
