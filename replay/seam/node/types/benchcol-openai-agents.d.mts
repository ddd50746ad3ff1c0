import type * as Agents from "@openai/agents";
import { type OfTurn, type TurnContext, type TurnInput } from "./benchcol-seam.mjs";
type Agent = Agents.Agent<any, any>;
type Options = Partial<Agents.RunConfig> & Agents.NonStreamRunOptions<unknown>;
/**
 * Makes the manifest's entry of the agent that conversations begin with. Options
 * are those of `run` and of a `Runner`.
 */
export declare function entry(agent: OfTurn<Agent>, options?: OfTurn<Options>): (input: TurnInput, context: TurnContext) => Promise<unknown>;
export {};
