import type { Value } from "@iac-interop/core-values";
import {
  absentBlocks,
  child,
  children,
  equals,
  isPrimitiveType,
  mapChildren,
  nullValue,
  satisfies,
  type Block,
  type Path,
} from "@iac-interop/core-values/internal";
import type { Diagnostic } from "../diagnostics.ts";
import { conforms, isSingle, problem } from "./shape.ts";

/** Where a result, or a later plan, breaks a plan's promises. No message holds a value. */
export function consistencyProblems(planned: Value, actual: Value, path: Path = []): Diagnostic[] {
  const fail = (summary: string): Diagnostic[] => [problem(path, summary)];
  if (!planned.known) {
    if (!conforms(actual.type, planned.type)) return fail("the value does not have its planned type");
    return satisfies(actual, planned.refinements ?? {}) ? [] : fail("the value is outside what the plan promised");
  }
  if (!actual.known) return fail("a value that was known is now unknown");
  if (planned.isNull !== actual.isNull)
    return fail(planned.isNull ? "null was planned, and there is a value" : "a planned value is null");
  if (planned.isNull) return [];
  if (planned.type.kind !== actual.type.kind) return fail("the value does not have its planned type");
  if (isPrimitiveType(planned.type)) return equals(planned, actual) ? [] : fail("the value is not the planned one");

  const [before, after] = [children(planned), children(actual)];
  if (planned.type.kind === "set") {
    if (equals(planned, actual)) return [];
    // Unknown elements may turn out to be equal, so a set can shrink.
    const fits = (a: Value, b: Value): boolean => consistencyProblems(a, b).length === 0;
    const correlate =
      after.length <= before.length &&
      before.every(([, a]) => after.some(([, b]) => fits(a, b))) &&
      after.every(([, b]) => before.some(([, a]) => fits(a, b)));
    return correlate ? [] : fail("the set's elements are not the planned ones");
  }
  if (before.length !== after.length)
    return fail(`${before.length} elements were planned, and there are ${after.length}`);
  return before.flatMap(([step, item]) => {
    const other = child(actual, step);
    return other
      ? consistencyProblems(item, other, [...path, step])
      : [problem([...path, step], "a planned element is gone")];
  });
}

export function unknownsToNull(value: Value): Value {
  return value.known ? mapChildren(value, unknownsToNull) : nullValue(value.type);
}

/** The old SDK can answer a read with null where there are no blocks. */
export function withEmptyBlocks(block: Block, value: Value): Value {
  return mapChildren(value, (item, name) => {
    const nested = block.blocks.get(name as string);
    if (!nested) return item;
    if (item.isNull) return absentBlocks(nested);
    return isSingle(nested)
      ? withEmptyBlocks(nested.block, item)
      : mapChildren(item, (each) => withEmptyBlocks(nested.block, each));
  });
}
