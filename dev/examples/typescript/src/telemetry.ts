// Production's tracing, set up by the standard OTEL_* variables. In a run,
// benchcol's host has taken OpenTelemetry over, and this SDK gets no span.
import { OpenTelemetry } from "@ai-sdk/otel";
import { NodeSDK } from "@opentelemetry/sdk-node";
import { registerTelemetry } from "ai";

export const sdk = new NodeSDK({ serviceName: "support", metricReaders: [] });
sdk.start();
registerTelemetry(new OpenTelemetry());
