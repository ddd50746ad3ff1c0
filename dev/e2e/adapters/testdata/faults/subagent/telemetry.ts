import * as cb from '@langchain/core/callbacks/manager';
import { LangChainInstrumentation } from '@arizeai/openinference-instrumentation-langchain';
import { provider } from './otel.mjs';
new LangChainInstrumentation({ tracerProvider: provider }).manuallyInstrument(cb);
