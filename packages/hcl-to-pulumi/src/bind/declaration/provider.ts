import type { Expression } from "@iac-interop/hcl";
import type { Module, ModuleCall, ProviderConfig, ProviderRef } from "@iac-interop/hcl/internal";
import { isCredential } from "../../credentials.ts";
import * as js from "../../tree/build.ts";
import { camel } from "../../tree/names.ts";
import type { Expr, Property, Statement, TypeNode } from "../../tree/nodes.ts";
import { named } from "../code.ts";
import type { Compilation } from "../compilation.ts";
import { need } from "../expression/conversion.ts";
import { compileData } from "../expression/expression.ts";
import { officialArguments } from "../providers/official.ts";
import { refuse, type Scope, type Unit } from "../scope.ts";
import { NEVER } from "../shape/shape.ts";
import { compileArguments } from "./arguments.ts";
import { expand, resourceName } from "./expansion.ts";
import { installedProvider, isRemoteState, providerType } from "./installed.ts";

// A provider configuration goes by a key: its type and its alias, such as `aws.west`. Local names differ by module.

export function providerKey(module: Module, { name, alias }: Pick<ProviderRef, "name" | "alias">): string {
  return providerType(module, name) + (alias === undefined ? "" : `.${alias}`);
}

export const typeOfKey = (key: string): string => key.split(".")[0]!;

export function providerBlock(module: Module, key: string): ProviderConfig | undefined {
  return [...module.providers.values()].find((block) => providerKey(module, block) === key);
}

/** For each configuration that a called module needs, the caller's configuration that it gets. */
export function passedProviders(module: Module, call: ModuleCall): Map<string, string> {
  const given = new Map(
    call.providers?.map(({ child, parent }) => [providerKey(call.module, child), providerKey(module, parent)]),
  );
  return new Map([...neededProviders(call.module)].map((key) => [key, given.get(key) ?? key]));
}

const needs = new WeakMap<Module, ReadonlySet<string>>();

/** The configurations that a module and those below it use, and that it has no block for. */
export function neededProviders(module: Module): ReadonlySet<string> {
  if (!needs.has(module)) {
    const own = [...module.resources.values()]
      .filter((resource) => !isRemoteState(resource))
      .map((resource) => providerKey(module, resource.provider));
    const below = [...module.calls.values()].flatMap((call) => [...passedProviders(module, call).values()]);
    needs.set(module, new Set([...own, ...below].filter((key) => !providerBlock(module, key)).sort()));
  }
  return needs.get(module)!;
}

/** Reserves the constant or parameter that holds a configuration. */
export function nameProvider(unit: Unit, key: string): void {
  const [type, alias] = key.split(".");
  const noun = providerBlock(unit.module, key)?.forEach ? "providers" : "provider";
  const symbol = unit.names.take(
    `provider ${key}`,
    ...(alias ? [camel(alias, noun)] : []),
    camel(type!, alias ?? "", noun),
  );
  unit.symbols.set(`provider ${key}`, named(symbol, NEVER));
}

/** The name of a configuration, or undefined where a module's resources inherit it through their parent. */
export const providerName = (unit: Unit, key: string): Expr | undefined => unit.symbols.get(`provider ${key}`)?.node;

/** A configuration, or with `instance` one of those that a `for_each` made. Undefined where it is inherited. */
export function providerCode(scope: Scope, key: string, instance: Expression | undefined): Expr | undefined {
  const name = providerName(scope.unit, key);
  if (!name || !instance) return name;
  const chosen = need(scope, compileData(scope, instance), "string");
  return chosen.shape.timing === "now"
    ? js.helper("get", name, chosen)
    : refuse(
        scope,
        instance.range,
        "late-value",
        "A provider's key must not come from a resource or a secret.",
        "Derive it from plain variables.",
      ).node;
}

/** The type of a provider's configurations. */
export const providerClass = (compilation: Compilation, type: string): TypeNode =>
  js.namedType(js.member(compilation.sdk(type), "Provider"));

function construction(unit: Unit, key: string, name: Expr, args: Expr): Expr {
  const plain = js.method(unit.compilation.sdk(typeOfKey(key)), "Provider", name, args);
  return js.withOptions({ ...plain, isNew: true }, parentOption(unit));
}

/** The empty configuration that Terraform implies where there is no block. */
export function declareImpliedProvider(unit: Unit, key: string): Statement {
  const name = resourceName(unit, unit.compilation.options.grouping?.get(`provider.${key}`)?.name ?? key);
  return js.constant(providerName(unit, key)!, construction(unit, key, name, js.object([])));
}

export const parentOption = (unit: Unit): Property[] =>
  unit.isRoot ? [] : [js.property("parent", unit.symbols.get("parent")!)];

export function compileProvider(scope: Scope, block: ProviderConfig): Statement[] {
  const { unit } = scope;
  const key = providerKey(unit.module, block);
  const schema = installedProvider(scope, typeOfKey(key), block.range)?.schemas.provider.block;
  if (!schema) return [];
  const [{ compilation }, type] = [unit, typeOfKey(key)];
  const [mapping, helper] = [compilation.layout(type).config, js.member(compilation.generated(type), "Provider")];
  const made = expand({ ...scope, label: key }, { name: key, forEach: block.forEach }, (inner, name) => {
    const args = compilation.official(type)
      ? officialArguments(inner, block.body, { block: schema, mapping, helper }, { isSecret: isCredential })
      : compileArguments(inner, block.body, schema, mapping, isCredential);
    return { node: construction(unit, key, name, args.node), shape: NEVER };
  });
  return [js.constant(providerName(unit, key)!, made)];
}
