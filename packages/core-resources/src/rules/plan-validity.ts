import { isKnown, type Value } from "@iac-interop/core-values";
import {
  child,
  children,
  equals,
  nullValue,
  type Block,
  type NestedBlock,
  type Path,
} from "@iac-interop/core-values/internal";
import type { Diagnostic } from "../diagnostics.ts";
import { isSingle, mapAttributes, member, problem } from "./shape.ts";

/** Where a plan disagrees with its configuration. No message holds a value. */
export function planProblems(block: Block, prior: Value, config: Value, planned: Value, path: Path = []): Diagnostic[] {
  if (!config.data || !planned.data) {
    return config.data === planned.data
      ? []
      : [problem(path, "the plan and the configuration disagree on whether this exists")];
  }
  return children(config).flatMap(([name, given]) => {
    const here = [...path, name];
    const [before, after] = [member(prior, name as string), member(planned, name as string)];
    if (equals(after, given)) return [];
    const attribute = block.attributes.get(name as string);
    if (!attribute) return memberProblems(block.blocks.get(name as string)!, before, given, after, here);
    if (attribute.writeOnly) return [];
    if (given.isNull)
      return attribute.computed ? [] : [problem(here, "a value is planned for an attribute that is not computed")];
    // A provider may say that the two mean the same.
    if (!before.isNull && equals(after, before)) return [];
    if (attribute.nested) return memberProblems(attribute.nested, before, given, after, here);
    return [problem(here, "the planned value is neither the configured one nor the prior one")];
  });
}

function memberProblems(nested: NestedBlock, prior: Value, config: Value, planned: Value, path: Path): Diagnostic[] {
  if (isSingle(nested) || !config.data || !planned.data)
    return planProblems(nested.block, prior, config, planned, path);
  const [given, members] = [children(config), children(planned)];
  if (members.some(([step, item]) => !item.known && (child(config, step)?.known ?? true))) {
    return [problem(path, "a planned element is unknown as a whole")];
  }
  const countsMatter = nested.nesting !== "set" || (isKnown(config) && isKnown(planned));
  if (countsMatter && members.length !== given.length) {
    return [problem(path, `${members.length} elements are planned, and ${given.length} are configured`)];
  }
  if (nested.nesting === "set") return [];
  return given.flatMap(([step, item]) =>
    planProblems(nested.block, child(prior, step) ?? nullValue(), item, child(planned, step) ?? nullValue(), [
      ...path,
      step,
    ]),
  );
}

/** The paths of the write-only attributes that hold a value. */
export function writeOnlyPaths(block: Block, value: Value): Path[] {
  const paths: Path[] = [];
  mapAttributes(value, block, (item, { writeOnly }, path) => {
    if (writeOnly && !item.isNull) paths.push(path);
    return item;
  });
  return paths;
}

export function writeOnlyProblems(block: Block, value: Value): Diagnostic[] {
  return writeOnlyPaths(block, value).map((path) => problem(path, "a write-only attribute came back with a value"));
}
