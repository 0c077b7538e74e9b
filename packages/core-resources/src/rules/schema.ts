import {
  hasDynamicType,
  impliedType,
  type Block,
  type NestedBlock,
  type Path,
} from "@iac-interop/core-values/internal";
import type { Diagnostic } from "../diagnostics.ts";
import { problem } from "./shape.ts";

function nestedProblems(nested: NestedBlock, path: Path): Diagnostic[] {
  const dynamicInSet = nested.nesting === "set" && hasDynamicType(impliedType(nested.block));
  const own = dynamicInSet ? [problem(path, "a set cannot hold an attribute of dynamic type")] : [];
  return [...own, ...schemaProblems(nested.block, path)];
}

/** What makes a schema one that Terraform would refuse. */
export function schemaProblems(block: Block, path: Path = []): Diagnostic[] {
  const problems: Diagnostic[] = [];
  for (const [name, { required, optional, computed, nested }] of block.attributes) {
    const here = [...path, name];
    if (required && (computed || optional))
      problems.push(problem(here, "a required attribute cannot be optional or computed"));
    if (block.blocks.has(name)) problems.push(problem(here, "an attribute and a block have this name"));
    if (nested) problems.push(...nestedProblems(nested, here));
  }
  for (const [name, nested] of block.blocks) problems.push(...nestedProblems(nested, [...path, name]));
  return problems;
}
