import type { Expression } from "@iac-interop/hcl";
import type { Step } from "@iac-interop/hcl/internal";
import * as hcl from "@iac-interop/hcl/internal/build";
import { capture, holdsToken, renderText, renderValue } from "./data.ts";
import type { Context, Element, Library } from "./library.ts";
import { resolveIn, share } from "./stacks.ts";
import { ExpressionToken, register } from "./token.ts";

const roots = new WeakMap<object, unknown>();

/** What a reference starts at. */
export const rootOf = (reference: object): unknown => roots.get(reference);

/** `then` and the last two are what promises, cdktf and test runners ask any object for. */
const NOT_STEPS = new Set(["resolve", "creationStack", "toString", "toJSON", "then", "constructor", "asymmetricMatch"]);

export function reference(library: Library, root: unknown, steps: readonly Step[] = []): object {
  const render = (context: Context): Expression => renderPath(library, root, steps, context);
  const token = new ExpressionToken(library, render);
  const proxy = new Proxy(token, {
    get(_, key) {
      if (typeof key === "string" && !NOT_STEPS.has(key)) {
        return reference(library, root, [...steps, /^(0|[1-9]\d{0,14})$/.test(key) ? Number(key) : key]);
      }
      const member: unknown = Reflect.get(token, key);
      return typeof member === "function" && key !== "constructor" ? member.bind(token) : member;
    },
  });
  roots.set(proxy, root);
  return register(proxy, render);
}

export function renderPath(library: Library, root: unknown, steps: readonly Step[], context: Context): Expression {
  const isLate = (key: Step): boolean => typeof key === "string" && holdsToken(library, key);
  const follow = (from: Expression, key: Step): Expression =>
    isLate(key) ? hcl.index(from, renderText(library, key as string, context)) : hcl.step(from, key);
  if (!library.TerraformElement.isTerraformElement(root)) {
    return steps.reduce(follow, renderValue(library, capture(library, root), context));
  }
  // Only what the fixed steps reach leaves its stack. A key that is a token belongs to the reader.
  const fixed = steps.some(isLate) ? steps.findIndex(isLate) : steps.length;
  const owner = root.cdktfStack;
  const local = resolveIn(library, owner, (own) => boundPath(library, root, steps.slice(0, fixed), own));
  const start = owner === library.TerraformStack.of(context.scope) ? local : share(library, owner, local, context);
  return steps.slice(fixed).reduce(follow, start);
}

const camelCase = (name: string): string => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

/** Generated bindings know what a path does not say: that a block is a list of one, or that a set needs `tolist`. */
function boundPath(library: Library, element: Element, steps: readonly Step[], context: Context): Expression {
  const { ComplexList, ComplexObject, Token } = library;
  const written = (token: unknown): Expression => renderValue(library, capture(library, token), context);
  const { count, forEach } = element as { count?: unknown; forEach?: unknown };
  let node = written(element.fqn);
  let binding: unknown = count === undefined && !forEach && "terraformResourceType" in element ? element : undefined;
  let single = false;
  for (const key of steps) {
    const holder = binding;
    const skipped: boolean = single && key === 0;
    single = false;
    if (skipped) continue;
    if (typeof key === "number") {
      const isList = holder instanceof ComplexList && "get" in holder;
      binding = isList ? (holder.get as (index: number) => unknown)(key) : undefined;
      if (isList || (Array.isArray(holder) && Token.isUnresolved(holder))) node = written(holder);
    } else {
      binding = holder === element || holder instanceof ComplexObject ? Reflect.get(holder, camelCase(key)) : undefined;
      single = binding instanceof ComplexObject;
    }
    node = single ? written(binding) : hcl.step(node, key);
  }
  return node;
}
