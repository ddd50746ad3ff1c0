// The OpenTelemetry API's span and log record, written straight to OTLP/JSON.
import { randomBytes } from "node:crypto";

/** @typedef {{traceId: string, spanId: string}} Ids */
/** @typedef {number | Date | [number, number]} Time */
/** @typedef {Record<string, unknown>} Attributes */
/** @typedef {{context: Ids, attributes?: Attributes}} Link */

export class Span {
  /** @type {Attributes} */
  attributes = {};
  /** @type {object[]} */
  #events = [];
  /** @type {object[]} */
  #links = [];
  #status = {};
  #fixed;
  #onEnd;

  /**
   * @param {string} name
   * @param {{kind?: number, startTime?: Time, attributes?: Attributes, links?: Link[]}} options
   * @param {Ids | undefined} parent
   * @param {((span: object) => void) | undefined} onEnd
   */
  constructor(name, options, parent, onEnd) {
    const inherits = parent !== undefined && /[^0]/.test(parent.traceId);
    this.name = name;
    this.#onEnd = onEnd;
    this.#fixed = {
      traceId: inherits ? parent.traceId : randomBytes(16).toString("hex"),
      spanId: randomBytes(8).toString("hex"),
      parentSpanId: inherits ? parent.spanId : undefined,
      kind: (options.kind ?? 0) + 1, // OTLP keeps 0 for unspecified
      startTimeUnixNano: nanos(options.startTime),
    };
    this.setAttributes(options.attributes).addLinks(options.links ?? []);
  }

  /** @param {string} traceparent */
  static remote(traceparent) {
    const [, traceId, spanId] = traceparent.split("-");
    const span = new Span("", {}, undefined, undefined);
    Object.assign(span.#fixed, { traceId, spanId });
    return span;
  }

  spanContext() {
    return { traceId: this.#fixed.traceId, spanId: this.#fixed.spanId, traceFlags: 1, isHosts: true };
  }

  isRecording() {
    return this.#onEnd !== undefined;
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  setAttribute(key, value) {
    if (value !== undefined && value !== null) this.attributes[key] = value;
    return this;
  }

  /** @param {Attributes} [attributes] */
  setAttributes(attributes) {
    for (const [key, value] of Object.entries(attributes ?? {})) this.setAttribute(key, value);
    return this;
  }

  /**
   * @param {string} name
   * @param {Attributes | Time} [attributes]
   * @param {Time} [time]
   */
  addEvent(name, attributes, time) {
    const isTime = typeof attributes === "number" || attributes instanceof Date || Array.isArray(attributes);
    this.#events.push({ name: String(name), timeUnixNano: nanos(isTime ? attributes : time), attributes: keyValues(isTime ? {} : attributes) });
    return this;
  }

  /** @param {Link} link */
  addLink({ context, attributes }) {
    this.#links.push({ traceId: context.traceId, spanId: context.spanId, attributes: keyValues(attributes) });
    return this;
  }

  /** @param {Link[]} links */
  addLinks(links) {
    links.forEach((link) => this.addLink(link));
    return this;
  }

  /** @param {{code: number, message?: unknown}} status */
  setStatus({ code, message }) {
    this.#status = { code, message: String(message ?? "") };
    return this;
  }

  /** @param {string} name */
  updateName(name) {
    this.name = name;
    return this;
  }

  /**
   * @param {string | Partial<Error>} exception
   * @param {Time} [time]
   */
  recordException(exception, time) {
    const error = typeof exception === "string" ? { message: exception } : exception;
    this.addEvent("exception", { "exception.type": error.name, "exception.message": error.message, "exception.stacktrace": error.stack }, time);
  }

  /** @param {Time} [time] */
  end(time) {
    this.#onEnd?.({
      ...this.#fixed,
      name: String(this.name),
      endTimeUnixNano: nanos(time),
      attributes: keyValues(this.attributes),
      events: this.#events,
      links: this.#links,
      status: this.#status,
    });
    this.#onEnd = undefined;
  }
}

/** @param {any} span the SDK's ReadableSpan */
export function finishedSpan(span) {
  let written = {};
  const copy = new Span(span.name, span, undefined, (ended) => (written = ended));
  for (const event of span.events ?? []) copy.addEvent(event.name, event.attributes, event.time);
  copy.setStatus(span.status ?? {}).end(span.endTime);
  const { traceId, spanId } = span.spanContext();
  return { ...written, traceId, spanId, parentSpanId: span.parentSpanContext?.spanId ?? span.parentSpanId };
}

/**
 * @param {{timestamp?: Time, eventName?: string, severityNumber?: number, body?: unknown, attributes?: Attributes}} record
 * @param {Ids | undefined} span
 */
export function logRecord(record, span) {
  return {
    traceId: span?.traceId,
    spanId: span?.spanId,
    timeUnixNano: nanos(record.timestamp),
    eventName: record.eventName,
    severityNumber: record.severityNumber,
    body: anyValue(record.body),
    attributes: keyValues(record.attributes),
  };
}

/**
 * A number is milliseconds, since 1970 or, when small, since the process began.
 * @param {Time} time
 */
function nanos(time = performance.now()) {
  if (Array.isArray(time)) return String(BigInt(Math.trunc(time[0])) * 1_000_000_000n + BigInt(Math.trunc(time[1])));
  const millis = typeof time === "number" && time < performance.timeOrigin / 2 ? performance.timeOrigin + time : Number(time);
  return String(BigInt(Math.round(millis * 1000)) * 1000n);
}

/** @param {object | undefined} attributes */
function keyValues(attributes, depth = 0) {
  const present = Object.entries(attributes ?? {}).filter(([, value]) => value !== undefined);
  return present.map(([key, value]) => ({ key, value: anyValue(value, depth) }));
}

/**
 * @param {unknown} value
 * @returns {object}
 */
function anyValue(value, depth = 0) {
  if (value === null || value === undefined || depth > 32) return {}; // deeper is a cycle
  if (typeof value === "boolean") return { boolValue: value };
  if (Number.isSafeInteger(value)) return { intValue: String(value) };
  if (Number.isFinite(value)) return { doubleValue: value };
  if (Array.isArray(value)) return { arrayValue: { values: value.map((item) => anyValue(item, depth + 1)) } };
  if (typeof value === "object") return { kvlistValue: { values: keyValues(value, depth + 1) } };
  return { stringValue: String(value) };
}
