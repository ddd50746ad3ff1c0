import type * as Ai from "ai";
import { type OfTurn, type TurnContext, type TurnInput } from "./benchcol-seam.mjs";
type Input = TurnInput<Ai.ModelMessage>;
/** A `ToolLoopAgent`, or the settings of `generateText` without a prompt. */
type Target = {
    generate(call: never): PromiseLike<unknown>;
} | {
    model: Ai.LanguageModel;
    [setting: string]: unknown;
};
/**
 * Makes the manifest's entry of an agent, or of a function of the turn. That
 * function may also call `generateText` or `streamText` itself, and return the
 * result. Options are added to the call.
 */
export declare function entry(agent: Target | ((input: Input, context: TurnContext) => unknown), options?: OfTurn<object, Ai.ModelMessage>): (input: Input, context: TurnContext) => Promise<unknown>;
export {};
