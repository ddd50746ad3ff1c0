import { existsSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

/** @typedef {{module: string, export: string, path: string}} Wanted */

/** A reason that no case can run, in words for the person who runs benchcol. */
export class StartError extends Error {}

/**
 * Imports every function of the manifest's at once, so that a mistake stops
 * the run before its first case.
 * @param {Wanted[]} wanted
 * @returns {Promise<(order: {module?: string, export?: string}) => Function>}
 */
export async function loadFunctions(wanted) {
  const typescript = wanted.find(({ path }) => /\.[cm]?tsx?$|\.jsx$/.test(path));
  const lacksTsx = typescript !== undefined && !(await registerTsx(typescript.path));
  if (lacksTsx) resolveVendoredTypeScript();
  /** @type {Map<string, Function>} */
  const functions = new Map();
  for (const one of wanted) {
    const exports = await import(pathToFileURL(one.path).href).catch((cause) => {
      const reason = String(cause instanceof Error ? cause.message : cause).split("\n")[0];
      const advice = lacksTsx ? "; TypeScript is loaded with the project's tsx, which is not installed: npm install --save-dev tsx" : "";
      throw new StartError(`${one.module} could not be loaded: ${reason}${advice}`, { cause });
    });
    functions.set(keyOf(one), pick(exports, one));
  }
  return (order) => {
    const fn = functions.get(keyOf({ module: order.module || wanted[0]?.module, export: order.export }));
    if (!fn) throw new Error(`this worker did not load ${order.module}`);
    return fn;
  };
}

/**
 * Loads an adapter's framework from where the entry is: a linked package or a
 * monorepo's root may not see it.
 * @param {string} entry
 * @param {string[]} names
 * @param {(first: unknown) => boolean} fits
 * @returns {Promise<unknown[]>}
 */
export async function importFramework(entry, names, fits) {
  const require = createRequire(entry);
  const required = require.cache[require.resolve(names[0] ?? "")];
  if (required && fits(required.exports)) return names.map((name) => require(name));
  // import() has no other way to be given a place to start from.
  /** @type {any} */
  const beside = new Module(entry);
  beside._compile("module.exports = (name) => import(name);", join(dirname(entry), "benchcol-import.cjs"));
  return Promise.all(names.map(beside.exports));
}

/** Node can strip types itself, but does not find a .ts file under its .js name, as tsc wants it. */
function resolveVendoredTypeScript() {
  Module.registerHooks?.({
    resolve(specifier, context, next) {
      const vendored = specifier.startsWith(".") && /\/benchcol-[a-z-]+\.js$/.test(specifier) && context.parentURL?.endsWith(".ts");
      return next(vendored ? specifier.replace(/js$/, "ts") : specifier, context);
    },
  });
}

/** @param {{module?: string | undefined, export?: string | undefined}} named */
function keyOf(named) {
  return `${named.module}#${named.export || "default"}`;
}

/** @param {string} entry */
async function registerTsx(entry) {
  let tsx;
  try {
    tsx = createRequire(entry).resolve("tsx");
  } catch {
    return false;
  }
  // tsx looks for paths from the working directory, which in a monorepo is too high.
  for (let dir = dirname(entry); !process.env["TSX_TSCONFIG_PATH"] && dir !== dirname(dir); dir = dirname(dir)) {
    if (existsSync(join(dir, "tsconfig.json"))) process.env["TSX_TSCONFIG_PATH"] = join(dir, "tsconfig.json");
  }
  await import(pathToFileURL(tsx).href);
  return true;
}

/**
 * @param {Record<string, any>} exports
 * @param {Wanted} wanted
 * @returns {Function}
 */
function pick(exports, wanted) {
  const name = wanted.export || "default";
  // A CommonJS module's exports are under its default export.
  const scopes = [exports, Object(exports["default"])];
  const scope = scopes.find((candidate) => typeof candidate[name] === "function");
  if (scope) return scope[name].bind(scope);
  const found = new Set(scopes.flatMap((each) => Object.keys(each).filter((key) => typeof each[key] === "function")));
  throw new StartError(`${wanted.module} exports no function "${name}" (it exports ${[...found].join(", ") || "none"})`);
}
