// What the agents share. Each sends its uploads to SINK, and a fetch of any other address goes there too.
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";

export const SINK = process.env.SINK;
export const SYSTEM = "Be brief.";

const send = globalThis.fetch;
globalThis.fetch = (input, init) => {
  const url = new URL(input.url ?? input);
  return send(url.hostname === "127.0.0.1" ? input : SINK + url.pathname, init);
};

export function exportSpans(...others) {
  const provider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(new OTLPTraceExporter()), ...others] });
  provider.register();
  return provider;
}

export const question = (turn) => turn.messages.at(-1).content;

/** Asks the model through the AI SDK, with its spans. */
export async function ask(prompt) {
  const [{ generateText }, { openai }, { OpenTelemetry }] = await Promise.all([import("ai"), import("@ai-sdk/openai"), import("@ai-sdk/otel")]);
  const telemetry = { integrations: [new OpenTelemetry()] };
  return (await generateText({ model: openai.chat("gpt-4o"), system: SYSTEM, prompt, telemetry })).text;
}
