import type { Local, Module, ModuleCall, Resource, Variable } from "../config/model.ts";
import type { Reference } from "../syntax/ast.ts";
import { HclError } from "../syntax/error.ts";

export interface Referent {
  readonly declaration: Variable | Local | ModuleCall | Resource;
  /** How many of the reference's steps name it. */
  readonly steps: number;
}

/** First names that refer to the surroundings, and to no declaration. */
const AMBIENT = new Set(["count", "each", "self", "path", "terraform", "tofu"]);

/** The declaration that a reference names, or undefined for `path.module`, `each.key` and their kin. Throws if there is none. */
export function referent(module: Module, { root, steps, range }: Reference): Referent | undefined {
  if (AMBIENT.has(root)) return undefined;
  const length = root === "data" || root === "ephemeral" || root === "resource" ? 2 : 1;
  const written = [root, ...steps.slice(0, length)].join(".");
  const named =
    root === "var" ? module.variables : root === "local" ? module.locals : root === "module" ? module.calls : undefined;
  const declaration = named
    ? named.get(written.slice(root.length + 1))
    : module.resources.get(written.replace(/^resource\./, ""));
  if (!declaration) throw new HclError(`${written} is not declared in this module`, range);
  return { declaration, steps: length };
}
