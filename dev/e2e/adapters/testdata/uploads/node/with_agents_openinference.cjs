const { exportSpans, question, SYSTEM } = require("./common.mjs");
const { OpenAIAgentsInstrumentation } = require("@arizeai/openinference-instrumentation-openai-agents");
const agents = require("@openai/agents");

const provider = exportSpans();
new OpenAIAgentsInstrumentation({ exclusiveProcessor: false }).manuallyInstrument(agents);
const agent = new agents.Agent({ name: "Desk", instructions: SYSTEM, model: "gpt-4o" });

exports.runTurn = async (turn) => {
  const { finalOutput } = await agents.run(agent, question(turn));
  await agents.getGlobalTraceProvider().forceFlush();
  await provider.forceFlush();
  return finalOutput;
};
