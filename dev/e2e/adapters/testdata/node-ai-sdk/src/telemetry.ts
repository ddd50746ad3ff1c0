import "./otel.js";
import { OpenTelemetry } from "@ai-sdk/otel";
import { registerTelemetry } from "ai";

// The integration is typed by its own copy of the SDK.
registerTelemetry(new OpenTelemetry() as never);
