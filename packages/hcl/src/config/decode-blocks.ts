import { convert } from "@iac-interop/core-values";
import { dynamicType } from "@iac-interop/core-values/internal";
import type { Expression } from "../syntax/ast.ts";
import { HclError } from "../syntax/error.ts";
import { at, constant, staticReference, type BlockReader } from "./block-reader.ts";
import {
  conditions,
  declared,
  decodeResource,
  providerRef,
  provisioners,
  remainingBody,
  repetition,
} from "./decode-resource.ts";
import type { Check, Import, Module, ModuleCall, Moved, Output, ProviderConfig, Removed, Variable } from "./model.ts";
import { variableType } from "./type-constraint.ts";

/** Where a module call led. */
export interface Callee {
  readonly source: string;
  readonly module: Module;
}

function documented(reader: BlockReader): Pick<Output, "description" | "deprecated" | "sensitive" | "ephemeral"> {
  return {
    description: reader.string("description"),
    deprecated: reader.string("deprecated"),
    sensitive: reader.bool("sensitive") ?? false,
    ephemeral: reader.bool("ephemeral") ?? false,
  };
}

export function decodeVariable(reader: BlockReader): Variable {
  const head = declared(reader);
  const typeExpression = reader.expression("type");
  const type = (typeExpression && reader.problems.attempt(() => variableType(typeExpression))) ?? dynamicType;
  // It lets a module's source use the variable, and `init` has already followed that source.
  reader.bool("const");
  const nullable = reader.bool("nullable") ?? true;
  const defaultExpression = reader.expression("default");
  const what = `the default of variable "${head.name}"`;
  const fallback =
    defaultExpression &&
    reader.problems.attempt(() =>
      at(defaultExpression.range, what, () => convert(constant(defaultExpression, what), type)),
    );
  if (fallback?.isNull && !nullable) reader.problems.add(`${what} is null, but it is not nullable`, head.range);
  return {
    kind: "variable",
    ...head,
    type,
    typeExpression,
    default: fallback,
    defaultExpression,
    ...documented(reader),
    nullable,
    validations: conditions(reader, "validation"),
  };
}

export function decodeOutput(reader: BlockReader): Output {
  const value = reader.required("value");
  const type = reader.read("type", (node) => (variableType(node), node));
  return {
    kind: "output",
    ...declared(reader),
    value: type
      ? { kind: "call", name: "convert", args: [value, type], expandFinal: false, range: value.range }
      : value,
    ...documented(reader),
    dependsOn: reader.references("depends_on"),
    preconditions: conditions(reader, "precondition"),
  };
}

export function decodeProvider(reader: BlockReader): ProviderConfig {
  // An old place for the version constraint, which the lock file has settled.
  reader.expression("version");
  return {
    kind: "provider",
    ...declared(reader),
    alias: reader.string("alias"),
    forEach: reader.expression("for_each"),
    body: remainingBody(reader),
  };
}

function passedProviders(node: Expression): ModuleCall["providers"] {
  if (node.kind !== "object")
    throw new HclError("providers must be a map in braces, such as { aws = aws.west }", node.range);
  return node.items.map(({ key, value }) => ({ child: providerRef(key), parent: providerRef(value) }));
}

export function decodeCall(reader: BlockReader, { source, module }: Callee): ModuleCall {
  const head = declared(reader);
  const { problems } = reader;
  reader.expression("source");
  const version = reader.expression("version");
  const meta = {
    version: version?.kind === "string" ? version.value : undefined,
    ...repetition(
      reader,
      reader.single("lifecycle", 0, (inner) => ({ enabled: inner.expression("enabled") }))?.enabled,
    ),
    providers: reader.read("providers", passedProviders),
    dependsOn: reader.references("depends_on"),
  };
  const given = remainingBody(reader).items.flatMap((item) => {
    if (item.kind !== "attribute") problems.add(`a module block has no block "${item.type}"`, item.range);
    else if (!module.variables.has(item.name))
      problems.add(`module "${head.name}" has no variable "${item.name}"`, item.range);
    else return [item];
    return [];
  });
  for (const { name, defaultExpression } of module.variables.values()) {
    if (!defaultExpression && !given.some((argument) => argument.name === name)) {
      problems.add(`module "${head.name}" needs a value for its variable "${name}"`, head.range);
    }
  }
  return { kind: "call", ...head, source, module, ...meta, arguments: given };
}

export function decodeCheck(reader: BlockReader): Check {
  const head = declared(reader);
  const data = reader.single("data", 2, (inner) => decodeResource(inner, "data", head.name));
  return { kind: "check", ...head, data, asserts: conditions(reader, "assert") };
}

export function decodeMoved(reader: BlockReader): Moved {
  const [from, to] = ["from", "to"].map((name) => staticReference(reader.required(name), name));
  return { from: from!, to: to!, range: reader.block.range };
}

export function decodeImport(reader: BlockReader): Import {
  return {
    to: reader.required("to"),
    id: reader.expression("id"),
    identity: reader.expression("identity"),
    forEach: reader.expression("for_each"),
    provider: reader.read("provider", providerRef),
    range: reader.block.range,
  };
}

export function decodeRemoved(reader: BlockReader): Removed {
  reader.single("connection", 0, remainingBody);
  return {
    from: staticReference(reader.required("from"), "from"),
    destroy: reader.single("lifecycle", 0, (inner) => ({ destroy: inner.bool("destroy") }))?.destroy,
    provisioners: provisioners(reader),
    range: reader.block.range,
  };
}
