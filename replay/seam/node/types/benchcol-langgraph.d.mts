import type { BaseRetriever } from "@langchain/core/retrievers";
import type * as langgraph from "@langchain/langgraph";
import * as seam from "./benchcol-seam.mjs";
/** Those of `invoke`, such as `configurable` and `context`. `input` adds to a graph's, and replaces a chain's. */
export type Options = langgraph.LangGraphRunnableConfig & {
    input?: unknown;
};
/** Makes the manifest's entry of a compiled graph, an agent or any other Runnable. */
export declare function entry(agent: seam.OfTurn<{
    invoke(input: never, config?: never): unknown;
}>, options?: seam.OfTurn<Options>): (input: seam.TurnInput, context: seam.TurnContext) => Promise<unknown>;
/**
 * In a run, holds every tool and retriever, and keeps every graph off its
 * checkpointer and store. `entry` does this. Await it first in an entry that you
 * write by hand.
 */
export declare function holdTools(): Promise<void>;
/** Holds one retriever. `name` is that of its spans, by default its class's. */
export declare function wrapRetriever<Retriever extends BaseRetriever>(retriever: Retriever, name?: string): Retriever;
/**
 * Put this around a checkpointer or a store. It returns the same object. In
 * production, what each turn starts from goes on a span. In a run the object works
 * in memory, where every case run starts from what was recorded.
 */
export declare function recordedState<Kept extends langgraph.BaseCheckpointSaver | langgraph.BaseStore>(kept: Kept): Kept;
