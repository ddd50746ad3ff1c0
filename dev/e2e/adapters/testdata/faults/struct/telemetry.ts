import { OpenTelemetry } from '@ai-sdk/otel';
import { registerTelemetry } from 'ai';
export { provider } from './otel.mjs';
registerTelemetry(new OpenTelemetry());
