// A module whose callers are unknown takes an Output wherever its function would not have to wait for one.
import { isPrimitiveType } from "@iac-interop/core-values/internal";
import type { Module, Variable } from "@iac-interop/hcl/internal";
import type { ModuleFacts } from "../../library.ts";
import type { Compilation } from "../compilation.ts";
import { withNullMembers } from "../declaration/root-variable.ts";
import { isContainer, mapMembers, orNull, type Shape, timed } from "../shape/shape.ts";
import { storeShape } from "../shape/stored.ts";
import { everywhereLate, shapeOfType } from "../shape/terraform-type.ts";
import { decidesInstances } from "./order.ts";

/** How much of an argument may be an Output: any part, only the leaves of its collections, or nothing. */
type Lateness = "any" | "leaves" | "none";

function lateLeaves(shape: Shape, isTop: boolean): Shape {
  if (isContainer(shape)) return mapMembers(shape, (member) => lateLeaves(member, false));
  return shape.kind === "any" ? { ...shape, deep: true } : isTop ? shape : timed(shape, "maybe");
}

function openShape(variable: Variable, lateness: Lateness, { usage }: Compilation): Shape {
  const { type } = variable;
  const shape = orNull(withNullMembers(shapeOfType(type), type, usage), usage.takesNull(variable));
  return lateness === "any" ? everywhereLate(shape) : lateness === "leaves" ? lateLeaves(shape, true) : shape;
}

/**
 * What the one module that the root calls takes from any caller. A variable that decides which instances exist stays
 * plain, so that the function gives its outputs at once. `awaits` binds the module to some shapes, and says whether it cannot.
 */
export function openArguments(
  compilation: Compilation,
  { variables: all }: Module,
  awaits: (passed: ModuleFacts["passed"]) => boolean,
): ModuleFacts["passed"] {
  const [call] = compilation.configuration.root.calls.values();
  const deciding = [...call!.module.variables.values()].filter((each) => decidesInstances(call!.module, each));
  const passed = (plain: readonly Variable[]): ModuleFacts["passed"] =>
    Object.fromEntries(
      Array.from(all.values(), (variable) => {
        const lateness = plain.includes(variable) ? "none" : deciding.includes(variable) ? "leaves" : "any";
        return [variable.name, storeShape(openShape(variable, lateness, compilation))];
      }),
    );
  if (!awaits(passed([])) || awaits(passed(deciding))) return passed([]);

  // Halving finds the few collections whose elements decide instances too.
  let plain = deciding.filter(({ type }) => !isPrimitiveType(type));
  const halves = (group: readonly Variable[]): Variable[][] =>
    group.length > 1 ? [group.slice(0, group.length >> 1), group.slice(group.length >> 1)] : [];
  const groups = halves(plain);
  for (const group of groups) {
    const rest = plain.filter((each) => !group.includes(each));
    if (awaits(passed(rest))) groups.push(...halves(group));
    else plain = rest;
  }
  return passed(plain);
}
