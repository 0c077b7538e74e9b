import { type Expression, HclError, parseExpression, parseTemplate, rewrite } from "@iac-interop/hcl";
import * as hcl from "@iac-interop/hcl/internal/build";
import { capture, renderValue } from "./data.ts";
import type { Context, Library } from "./library.ts";
import { reroute } from "./stacks.ts";
import { renderOf } from "./token.ts";

/**
 * What a token holds: an expression (`Fn`, `Op`, a reference), data (`Lazy`), the text of `Fn.rawString`, or data
 * that it has already resolved into templates.
 */
type Content = "code" | "data" | "raw" | "resolved";

/** Remembered, or each level of nesting would double the work. */
const contents = new WeakMap<object, Content>();

/** Runs `action` in a context of its own, since tokens change the one that they are given. */
function inContext<T>(context: Context, insideExpression: boolean, action: (own: Context) => T): T {
  let result: T | undefined;
  const resolve = (own: Context): null => {
    Object.assign(own, { suppressBraces: insideExpression, ignoreEscapes: insideExpression, warnEscapes: false });
    result = action(own);
    return null;
  };
  context.resolve({ creationStack: [], resolve });
  return result as T;
}

type Resolvable = { resolve(context: Context): unknown };

/** Only an expression changes with whether it stands inside another. */
function contentOf(token: Resolvable, context: Context): Content {
  const [outside, inside] = [false, true].map((flag) => inContext(context, flag, (own) => token.resolve(own)));
  const [a, b] = [outside, inside].map(fingerprint);
  if (a === b) return "data";
  if (typeof outside === "string" && typeof inside === "string") {
    if (fingerprint(`\${${inside}}`) === a) return "code";
    if (`"${outside}"` === inside) return "raw";
  }
  return "resolved";
}

/** The text inside a result. A `Lazy` may make new tokens on each call, so their numbers do not count. */
function fingerprint(result: unknown): string {
  if (typeof result === "string") return result.replace(/TfToken\[[^\]]*\]|-8\.\d+e\+298/g, "token");
  const opens = Array.isArray(result) || (result instanceof Object && result.constructor === Object);
  return opens ? JSON.stringify(Object.values(result).map(fingerprint)) : "";
}

/** Any token, as a tree. Resolving the original keeps cdktf's own wiring: iterators, and the order of stacks. */
export function renderForeign(library: Library, token: object, context: Context): Expression {
  const own = renderOf(token);
  if (own) return own(context);
  const resolvable = token as Resolvable;
  const content = contents.get(token) ?? contentOf(resolvable, context);
  contents.set(token, content);
  if (content === "raw") return renderValue(library, capture(library, String(token)), context);
  if (content === "data") {
    return inContext(context, false, (inner) => {
      const data = resolvable.resolve(inner) ?? null;
      return renderValue(library, capture(library, data), inner);
    });
  }
  const resolved: unknown = inContext(context, content === "code", (inner) => inner.resolve(token));
  return rewrite(parsed(resolved, content), (node) => reroute(library, node, context));
}

function parsed(resolved: unknown, content: Content): Expression {
  if (Array.isArray(resolved)) return hcl.tuple(resolved.map((item) => parsed(item, content)));
  if (typeof resolved === "object" && resolved !== null) {
    return hcl.object(Object.entries(resolved).map(([key, item]) => [parsed(key, content), parsed(item, content)]));
  }
  try {
    return typeof resolved === "string" && content !== "code"
      ? parseTemplate(resolved)
      : parseExpression(String(resolved));
  } catch (error) {
    if (!(error instanceof HclError)) throw error;
    throw new Error(`cdktf wrote a token as invalid HCL (${error.reason}) Pass the data in it through lit()`, {
      cause: error,
    });
  }
}
