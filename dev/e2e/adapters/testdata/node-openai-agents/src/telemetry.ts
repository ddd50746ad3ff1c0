import { OpenAIAgentsInstrumentation } from "@arizeai/openinference-instrumentation-openai-agents";
import * as agents from "@openai/agents";
import { provider } from "./otel.js";

agents.setTraceProcessors([]);
new OpenAIAgentsInstrumentation({ tracerProvider: provider }).manuallyInstrument(agents);
