import './telemetry';
import { tracedTool } from './benchcol-seam';
import { Agent, run, tool, RunState } from '@openai/agents'; import { z } from 'zod';
const cancel = async ({ orderId }: any) => `cancelled ${orderId}`;
export const agent = new Agent({ name: 'Shop', model: 'gpt-4.1-mini', instructions: 'Help.', tools: [tool({ name: 'cancel_order', description: 'Cancel', parameters: z.object({ orderId: z.string() }), needsApproval: true, execute: tracedTool('cancel_order', cancel) })] });
// Same shape as a web route: the first request stops at the approval, a second one resumes the saved state.
export async function turn(input: any, decide?: boolean) {
  let r = await run(agent, input);
  if (r.interruptions.length && decide !== undefined) { const s = await RunState.fromString(agent, JSON.stringify(r.state)); for (const i of s.getInterruptions()) if (decide) s.approve(i); else s.reject(i); r = await run(agent, s); }
  return r.finalOutput;
}
export const runTurn = (input: any) => (console.log(JSON.stringify(input)), turn(input.messages.at(-1).content, process.env.DECIDE ? true : undefined));
