// Answers vendors' trace uploads in their place, so that no case text leaves a
// run. Every Node process of a worker loads it, through NODE_OPTIONS. It knows an
// upload by its request, which holds for any copy of a library, bundled or not,
// and leaves tracing itself on for the instrumentations that hook it.
const http = require("node:http");
const https = require("node:https");
const { syncBuiltinESMExports } = require("node:module");

/** A request that is no GET is an upload if it matches all of one row. */
const UPLOADS = [
  { of: "OpenAI Agents SDK", headers: /^openai-beta: traces=/im },
  { of: "OpenTelemetry", headers: /^user-agent: .*OTel-OTLP-Exporter-JavaScript/im },
  { of: "LangSmith", path: /\/(runs(\/batch|\/multipart|\/[\da-f-]{36})?|feedback)$/, headers: /^user-agent: langsmith-js/im },
  { of: "Mastra", path: /\/publish$/, body: /^\{"(spans|logs|metrics|scores|feedback)":\[/ },
  { of: "Langfuse", path: /\/api\/public\/(ingestion|media|scores)$/ },
  { of: "Braintrust", path: /\/logs3(\/overflow)?$/ },
  { of: "Braintrust", path: /\/attachment(\/status)?$/, body: /^\{"key":.*"org_id":/ },
  { of: "Weave", path: /\/(call\/(start|end|update|upsert_batch)|(obj|file|feedback)\/create)$/, headers: /^user-agent: W&B Weave/im },
  { of: "Opik", path: /\/v1\/private\/(traces|spans)(\/batch|\/feedback-scores|\/[\da-f-]{36})?$/ },
  { of: "Traceloop", path: /\/v2\/traces\/\w+\/spans\/\w+\/images$/ },
];

// Datadog sends prompts inside its other traces. This switch is safe only in Node.
process.env["DD_LLMOBS_ENABLED"] = "false";

// Read now: an application may replace its environment as it loads.
const discard = `${process.env["BENCHCOL_URL"]}/discard`;
const receiver = `${process.env["OTEL_EXPORTER_OTLP_ENDPOINT"]}/`;

/**
 * @param {string} address
 * @param {{method?: string, headers?: any, body?: unknown}} request
 */
function isUpload(address, { method = "GET", headers = {}, body }) {
  if (method.toUpperCase() === "GET") return false;
  const url = new URL(address);
  const lines = [...(Symbol.iterator in headers ? headers : Object.entries(headers))].map(([name, value]) => `${name}: ${value}`).join("\n");
  const text = typeof body === "string" ? body : "";
  const matches = UPLOADS.some((row) => (row.path?.test(url.pathname) ?? true) && (row.headers?.test(lines) ?? true) && (row.body?.test(text) ?? true));
  return matches && !url.href.startsWith(receiver);
}

/**
 * @template {Function} F
 * @param {F} send
 * @param {(...args: any[]) => unknown} instead returns nothing to let the request go
 * @returns {F}
 */
function intercept(send, instead) {
  return new Proxy(send, {
    apply(target, self, args) {
      let answer;
      try {
        answer = instead(...args);
      } catch {
        // A request that we cannot read is for its own client to accept or refuse.
      }
      return answer ?? Reflect.apply(target, self, args);
    },
  });
}

/** @type {(input: any, init?: any) => Promise<Response> | undefined} */
function answerFetch(input, init) {
  const request = { method: init?.method ?? input.method, headers: init?.headers ?? input.headers, body: init?.body };
  return isUpload(input.url ?? input, request) ? Promise.resolve(Response.json({})) : undefined;
}

const plainRequest = http.request;

/** @type {(protocol: string, args: any[]) => import("node:http").ClientRequest | undefined} */
function divertRequest(protocol, args) {
  const url = typeof args[0] === "string" || args[0] instanceof URL ? new URL(args.shift()) : undefined;
  const [{ hostname, host, port, path, method, headers }, callback] = args;
  const address = url?.href ?? `${protocol}//${hostname ?? host}:${port ?? ""}${path}`;
  return isUpload(address, { method, headers }) ? plainRequest(discard, { method, agent: new http.Agent() }, callback) : undefined;
}

// An application may put another fetch in this one's place, as for a proxy.
let fetch = globalThis.fetch && intercept(globalThis.fetch, answerFetch);
const intercepted = new WeakSet(fetch ? [fetch] : []);
Object.defineProperty(globalThis, "fetch", {
  configurable: true,
  enumerable: true,
  get: () => fetch,
  set(other) {
    fetch = typeof other !== "function" || intercepted.has(other) ? other : intercept(other, answerFetch);
    if (typeof fetch === "function") intercepted.add(fetch);
  },
});
Object.assign(http, { request: intercept(http.request, (...args) => divertRequest("http:", args)) });
Object.assign(https, { request: intercept(https.request, (...args) => divertRequest("https:", args)) });
syncBuiltinESMExports();
