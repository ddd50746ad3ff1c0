/** One turn to run. Pass the AI SDK's `ModelMessage` as Message. */
export interface TurnInput<Message = unknown> {
    messages: Message[];
    trigger?: unknown;
    context: Record<string, unknown>;
    /** Where agents hand off to each other, the one that was active when the turn began. */
    agent?: string;
    case: {
        id: string;
        repeat: number;
    };
}
export interface TurnContext {
    /** Aborted when a call is refused. */
    signal: AbortSignal;
}
/** A value, or a function that makes one for each turn. */
export type OfTurn<T, Message = unknown> = T | ((input: TurnInput<Message>, context: TurnContext) => T | PromiseLike<T>);
export interface Options {
    /** Rebuilds what JSON lost from a recorded answer, such as dates. */
    revive?: (recorded: unknown, name: string, command?: RecordedCommand) => unknown;
    /** Whether the function itself stops to ask a person. By default its source decides. */
    asks?: boolean;
}
/** What a LangGraph tool's `Command` did beside answering the call. */
export interface RecordedCommand {
    update?: Record<string, unknown>;
    goto?: unknown;
    graph?: string;
}
/** A call that the model asked for. */
export interface ToolCall {
    tool: string;
    args: unknown;
}
/** What a person said to a pause in production. */
export interface Decision {
    approved: boolean;
    /** What the model was told of a denial. */
    reason?: string;
    /** The call's arguments, if the person changed them. */
    args?: unknown;
    /** What the agent was resumed with, if the recording shows it. */
    value?: unknown;
}
/** A never-fakeable tool was called. */
export declare class OtisBenchRefusedError extends Error {
    name: string;
    static [Symbol.hasInstance]: (value: unknown) => boolean;
}
/** The recording has no answer for a call. */
export declare class OtisBenchMissError extends Error {
    name: string;
    static [Symbol.hasInstance]: (value: unknown) => boolean;
}
/** Whether benchcol started this process. */
export declare function active(): boolean;
/**
 * Wraps a record of tools by name: AI SDK tools, other objects with an
 * `execute` method, or async functions.
 */
export declare function wrap<Tools extends object>(tools: Tools, options?: Options): Tools;
/** Wraps an async function whose first parameter is the model's arguments. */
export declare function tracedTool<Fn extends (...args: never[]) => PromiseLike<unknown> | AsyncIterable<unknown>>(name: string, fn: Fn, options?: Options): Fn;
/**
 * The recording's next value of this name, such as a clock reading, a random
 * number or stored memory. When none is recorded it calls produce. Outside a run
 * it does so too, and puts the value on a span for `benchcol record`. Where no
 * span is around the turn, give the conversation's session id.
 */
export declare function recordedValue<T>(name: string, produce: () => T | PromiseLike<T>, options?: Options & {
    session?: string;
}): Promise<T>;
/**
 * Says that the agent has paused before these calls, or before none, and gives
 * the recorded decision. If there is none, end the turn. Only for use in a run.
 */
export declare function decision(...calls: ToolCall[]): Promise<Decision | undefined>;
/**
 * For adapters, in a run: answers one call, and runs real only if the manifest
 * lets it. An adapter that holds every tool in the process sets holdsAll. Then a
 * sub-agent may run, and real is told that it is one.
 */
export declare function holdCall(call: ToolCall, real: (delegates: boolean) => unknown, options?: Options & {
    holdsAll?: boolean;
}): Promise<unknown>;
/** For adapters: says that the framework made a tool of an agent, which runs without asking. */
export declare function announceAgent(tool: string): Promise<void>;
/** For adapters: says that every tool of the framework is held. Outside a run it does nothing. */
export declare function declareAll(): void;
/** For adapters, in a run: an object that is the same throughout one case run. There is none before the first. */
export declare function caseRun(): Promise<object | undefined>;
/** For adapters: the value for this turn. */
export declare function ofTurn<T, Message>(given: OfTurn<T, Message>, input: TurnInput<Message>, context: TurnContext): Promise<T>;
/**
 * For adapters, in a run: imports a framework's modules as the entry would. Its
 * CommonJS and ESM builds share no classes, so this gives the first only if the
 * application has loaded it, and its first module fits.
 */
export declare function importFramework<Modules extends unknown[]>(names: string[], fits?: (first: Modules[0]) => boolean): Promise<Modules>;
/** Whether a function's source calls `interrupt`, or a helper that is named for asking a person. */
export declare function asksInside(fn: unknown): boolean;
/** Whether a function came from `wrap` or `tracedTool`. */
export declare function isWrapped(fn: unknown): boolean;
/** Converts `input.messages` for OpenAI's chat completions. */
export declare function toOpenAI<Message = unknown>(messages: readonly unknown[]): Message[];
/** Converts `input.messages` for Anthropic's messages, which have only two roles. */
export declare function toAnthropic<Message = unknown>(messages: readonly unknown[]): Message[];
