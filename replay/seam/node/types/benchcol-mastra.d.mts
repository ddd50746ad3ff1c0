import type * as Agents from "@mastra/core/agent";
import { type OfTurn, type TurnContext, type TurnInput } from "./benchcol-seam.mjs";
type Agent = Agents.Agent<any, any, any, any>;
/** Makes the manifest's entry of an agent. Options are those of `generate`. */
export declare function entry(agent: OfTurn<Agent>, options?: OfTurn<object>): (input: TurnInput, context: TurnContext) => Promise<unknown>;
export {};
