import * as agents from '@openai/agents';
import { OpenAIAgentsInstrumentation } from '@arizeai/openinference-instrumentation-openai-agents';
import { provider } from './otel.mjs';
agents.setTraceProcessors([]);
new OpenAIAgentsInstrumentation({ tracerProvider: provider }).manuallyInstrument(agents);
