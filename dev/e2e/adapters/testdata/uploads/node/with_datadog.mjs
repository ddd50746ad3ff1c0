import { ask, exportSpans, question, SINK } from "./common.mjs";

const provider = exportSpans();
Object.assign(process.env, { DD_INSTRUMENTATION_TELEMETRY_ENABLED: "false", DD_REMOTE_CONFIGURATION_ENABLED: "false" });
delete process.env.OTEL_TRACES_EXPORTER; // so that Datadog's traces go to its own agent
const { default: tracer } = await import("dd-trace");
const { llmobs } = tracer.init({ url: SINK, plugins: false, flushInterval: 0, llmobs: { mlApp: "desk", agentlessEnabled: false } });

export async function runTurn(turn) {
  const answer = await llmobs.trace({ kind: "workflow", name: "turn" }, () => {
    llmobs.annotate({ inputData: question(turn) });
    return ask(question(turn));
  });
  llmobs.flush();
  await new Promise((resolve) => setTimeout(resolve, 500)); // its flush cannot be awaited
  await provider.forceFlush();
  return answer;
}
