// Takes over OpenTelemetry before the application loads, so that a case's spans
// reach benchcol and not the application's production backend. It stands on the
// API's own interfaces, because a project may have any SDK version, or none.
import { AsyncLocalStorage } from "node:async_hooks";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { finishedSpan, logRecord, Span } from "./otlp.mjs";
import { post } from "./post.mjs";

const SPAN = Symbol.for("OpenTelemetry Context Key SPAN");
const BATCH_CHARS = 4 << 20; // well under the receiver's limit
// These set the SDK up themselves, with a copy that the entry may not resolve.
const SDK_CARRIERS = ["@mastra/otel-exporter", "@traceloop/node-server-sdk", "@arizeai/phoenix-otel"];

class Context {
  /** @param {Map<symbol, any>} values */
  constructor(values = new Map()) {
    this.values = values;
  }
  /** @param {symbol} key */
  getValue(key) {
    return this.values.get(key);
  }
  /**
   * @param {symbol} key
   * @param {unknown} value
   */
  setValue(key, value) {
    return new Context(new Map(this.values).set(key, value));
  }
  /** @param {symbol} key */
  deleteValue(key) {
    return this.setValue(key, undefined);
  }
}

/** @type {AsyncLocalStorage<Context>} */
const storage = new AsyncLocalStorage();
/** @type {{Spans: [object, object][], Logs: [object, object][]}} */
const pending = { Spans: [], Logs: [] };
let sawOtherTracer = false;

const contexts = {
  active: () => storage.getStore() ?? new Context(),
  /** @type {(context: Context, fn: Function, self?: unknown, ...args: unknown[]) => any} */
  with(context, fn, self, ...args) {
    const span = context.getValue(SPAN);
    sawOtherTracer ||= !(span instanceof Span) && span?.isRecording?.() === true && span.spanContext?.().isHosts !== true;
    return storage.run(context, () => fn.apply(self, args));
  },
  /** @type {(context: Context, target: unknown) => unknown} */
  bind(context, target) {
    if (typeof target !== "function") return target;
    /** @type {(this: unknown, ...args: unknown[]) => unknown} */
    return function (...args) {
      return contexts.with(context, target, this, ...args);
    };
  },
  enable: () => contexts,
  disable: () => contexts,
};

/**
 * @param {string} name
 * @param {string} [version]
 */
function getTracer(name, version) {
  /** @type {(name: string, options?: any, context?: Context) => Span} */
  const startSpan = (spanName, options = {}, context = contexts.active()) => {
    const parent = options.root ? undefined : context.getValue(SPAN)?.spanContext();
    return new Span(spanName, options, parent, (span) => pending.Spans.push([{ name, version }, span]));
  };
  /** @type {(name: string, ...rest: any[]) => unknown} */
  const startActiveSpan = (spanName, ...rest) => {
    const fn = rest.pop();
    const context = rest[1] ?? contexts.active();
    const span = startSpan(spanName, rest[0], context);
    return contexts.with(context.setValue(SPAN, span), fn, undefined, span);
  };
  return { startSpan, startActiveSpan };
}

/**
 * @param {string} name
 * @param {string} [version]
 */
function getLogger(name, version) {
  /** @param {any} record */
  const emit = (record) => {
    const span = (record.context ?? contexts.active()).getValue(SPAN)?.spanContext();
    pending.Logs.push([{ name, version }, logRecord(record, span)]);
  };
  return { emit, enabled: () => true };
}

function claimGlobals() {
  const idle = { forceFlush: async () => {}, shutdown: async () => {}, addSpanProcessor() {} };
  const trace = { getTracer, getDelegate: () => trace, ...idle };
  const logs = { getLogger, ...idle };
  // Every 1.x copy of the API reads a newer global, and none may add to it.
  const api = new Proxy({ version: "1.999.0", trace, logs, context: contexts }, { deleteProperty: () => true });
  Object.assign(globalThis, {
    [Symbol.for("opentelemetry.js.api.1")]: api,
    [Symbol.for("io.opentelemetry.js.api.logs")]: () => logs,
  });
}

/** @param {any} span the SDK's ReadableSpan */
function onEnd(span) {
  const { name, version } = span.instrumentationScope ?? span.instrumentationLibrary ?? {};
  pending.Spans.push([{ name, version }, finishedSpan(span)]);
}

/**
 * Makes the SDK's providers hand out our tracers too, for an application that
 * passes its own provider around instead of registering it. Its processors report
 * to us as well, since Mastra's exporters make spans with no tracer.
 * @param {string} entry
 */
async function claimSdk(entry) {
  const dependents = new Set([entry, ...SDK_CARRIERS.flatMap((name) => findPackage(name, entry))]);
  for (const name of ["sdk-node", "sdk-trace-node", "sdk-trace-base", "sdk-trace", "sdk-logs"]) {
    const copies = new Set([...dependents].flatMap((from) => findPackage(`@opentelemetry/${name}`, from)));
    for (const manifest of copies) {
      dependents.add(manifest);
      if (name.endsWith("node")) continue; // these only lead to the others
      for (const sdk of await bothFormats(manifest)) {
        for (const provider of [sdk.BasicTracerProvider, sdk.TracerProvider]) Object.assign(provider?.prototype ?? {}, { getTracer });
        for (const processor of [sdk.BatchSpanProcessor, sdk.SimpleSpanProcessor]) Object.assign(processor?.prototype ?? {}, { onEnd });
        Object.assign(sdk.LoggerProvider?.prototype ?? {}, { getLogger });
      }
    }
  }
}

/**
 * @param {string} name
 * @param {string} from
 * @returns {string[]} its package.json, if it is installed
 */
function findPackage(name, from) {
  const places = (createRequire(from).resolve.paths(name) ?? []).map((dir) => join(dir, name, "package.json"));
  return places.filter(existsSync).slice(0, 1).map((place) => realpathSync(place));
}

/**
 * @param {string} manifest
 * @returns {Promise<any[]>}
 */
async function bothFormats(manifest) {
  const { main, exports } = JSON.parse(readFileSync(manifest, "utf8"));
  /** @type {(target: any) => string[]} */
  const filesOf = (target) =>
    typeof target === "string" ? [target] : [".", "node", "import", "require", "default"].flatMap((key) => (target?.[key] ? filesOf(target[key]) : []));
  const files = filesOf(exports ?? main);
  const loaded = await Promise.allSettled(files.map((file) => import(pathToFileURL(join(manifest, "..", file)).href)));
  // A copy that cannot load is one that the application cannot use either.
  return loaded.flatMap((one) => (one.status === "fulfilled" ? [one.value.default ?? one.value] : []));
}

/**
 * @param {string} url
 * @param {"Spans" | "Logs"} signal
 * @param {"spans" | "logRecords"} key
 */
async function send(url, signal, key) {
  const queue = pending[signal].splice(0);
  while (queue.length > 0) {
    const scopes = [];
    for (let size = 0, next; size < BATCH_CHARS && (next = queue.pop()); size += JSON.stringify(next).length) {
      scopes.push({ scope: next[0], [key]: [next[1]] });
    }
    await post(url, { [`resource${signal}`]: [{ [`scope${signal}`]: scopes }] });
  }
}

/** @param {string} entry the path from which the application's packages are found */
export async function captureTelemetry(entry) {
  const endpoint = process.env["OTEL_EXPORTER_OTLP_ENDPOINT"];
  claimGlobals();
  await claimSdk(entry);
  return {
    /**
     * Runs fn as a child of the runner's span.
     * @template T
     * @param {string | undefined} traceparent
     * @param {() => T} fn
     * @returns {T}
     */
    under(traceparent, fn) {
      return traceparent ? contexts.with(new Context().setValue(SPAN, Span.remote(traceparent)), fn) : fn();
    },

    /** Sends what has ended, and returns the protocol's warnings. */
    async flush() {
      const warnings = sawOtherTracer ? ["other_tracer"] : [];
      try {
        await send(`${endpoint}/v1/traces`, "Spans", "spans");
        await send(`${endpoint}/v1/logs`, "Logs", "logRecords");
      } catch (error) {
        console.error("benchcol: spans were lost:", error);
        warnings.push("spans_lost");
      }
      return warnings;
    },
  };
}
