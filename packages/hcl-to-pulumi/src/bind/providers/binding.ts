import { ephemeralDataSource } from "@iac-interop/core-resources/internal";
import type { Block } from "@iac-interop/core-values/internal";
import type { ConfigBody, Resource } from "@iac-interop/hcl/internal";
import { blockMapping } from "@iac-interop/pulumi-adapter/internal/state";
import { type Mapping, resourceMapping } from "@iac-interop/pulumi-adapter/state";
import { dataSourceNames, resourceNames } from "../../sdk/names.ts";
import * as js from "../../tree/build.ts";
import type { Expr } from "../../tree/nodes.ts";
import type { Code } from "../code.ts";
import { compileArguments } from "../declaration/arguments.ts";
import { attributesOf } from "../declaration/attributes.ts";
import type { Scope } from "../scope.ts";
import type { Instance } from "../shape/shape.ts";

/** How a resource or data source is written against its provider's package. */
export interface Binding {
  readonly mapping: Mapping;
  /** The class, or a data source's function. `late` asks for the function that gives an Output. */
  callee(late?: boolean): Expr;
  /** A function that could be given no argument has no parameter for them. */
  readonly takesArguments: boolean;
  /** The class is one that we generate. It takes undefined for any argument, and deletes before it replaces. */
  readonly isGenerated: boolean;
  readonly instance: Instance;
  compileArguments(scope: Scope, body: ConfigBody): Code;
}

/** The names in the generated package: of a block's class or function, and of the type of its result. */
export function generatedNames(pkg: string, { mode, type }: Resource): [own: string, result: string] {
  if (mode === "managed") return [resourceNames(pkg, type).class, resourceNames(pkg, type).class];
  const { read, result } = dataSourceNames(pkg, mode === "ephemeral" ? ephemeralDataSource(type) : type);
  return [read, result];
}

/** The binding to a package under `sdks/`, which runs on our host or on Pulumi's bridge. */
export function generatedBinding({ unit }: Scope, resource: Resource, pkg: string, block: Block): Binding {
  const isResource = resource.mode === "managed";
  const [sdk, [own, result]] = [unit.compilation.generated(pkg), generatedNames(pkg, resource)];
  const mapping = isResource ? resourceMapping(pkg, resource.type, block) : blockMapping(block);
  return {
    mapping,
    callee: (late) => js.member(sdk, late ? `${own}Output` : own),
    takesArguments: true,
    isGenerated: true,
    instance: attributesOf(js.namedType(js.member(sdk, result)), block, mapping, isResource),
    compileArguments: (inner, body) => compileArguments(inner, body, block, mapping),
  };
}
