import type { Module, ModuleCall, ProviderConfig, ProviderRef, Range } from "@iac-interop/hcl";
import { providerMapping } from "@iac-interop/pulumi-adapter/state";
import { named } from "../code/code.ts";
import { callWithOptions } from "../code/layout.ts";
import { camel } from "../code/names.ts";
import { property, quote, templateText } from "../code/text.ts";
import { isCredential } from "../credentials.ts";
import type { ProgramProvider } from "../program.ts";
import { refuse, type Scope, type Unit } from "../scope.ts";
import { NEVER } from "../shape/shape.ts";
import { compileArguments } from "./arguments.ts";

// A provider configuration goes by a key: its type and its alias, such as `aws.west`. Local names differ by module.

export const providerType = (module: Module, name: string): string =>
  module.requiredProviders.get(name)?.source.type ?? name;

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
    const own = [...module.resources.values()].map((resource) => providerKey(module, resource.provider));
    const below = [...module.calls.values()].flatMap((call) => [...passedProviders(module, call).values()]);
    needs.set(module, new Set([...own, ...below].filter((key) => !providerBlock(module, key)).sort()));
  }
  return needs.get(module)!;
}

/** Reserves the constant or parameter that holds a configuration. */
export function nameProvider(unit: Unit, key: string): string {
  const [type, alias] = key.split(".");
  const name = unit.names.take(
    `provider ${key}`,
    ...(alias ? [camel(alias, "provider")] : []),
    camel(type!, alias ?? "", "provider"),
  );
  unit.symbols.set(`provider ${key}`, named(name, NEVER));
  return name;
}

/** The name of a configuration, or undefined where a module's resources inherit it through their parent. */
export const providerName = (unit: Unit, key: string): string | undefined => unit.symbols.get(`provider ${key}`)?.text;

export function installedProvider(scope: Scope, type: string, range: Range): ProgramProvider | undefined {
  const provider = scope.unit.compilation.options.providers.get(type);
  if (!provider) refuse(scope, range, `The provider ${type} is not installed. Run init in the source, and try again.`);
  return provider;
}

/** A provider block, or with no block the empty configuration that Terraform implies. */
export function declareProvider(unit: Unit, key: string, args = "{}"): string {
  const prefix = unit.symbols.get("name");
  const name = prefix ? `\`\${${prefix.text}}.${templateText(key, false)}\`` : quote(key);
  const made = callWithOptions(
    `new ${unit.compilation.sdk(typeOfKey(key))}.Provider`,
    [name],
    args,
    parentOption(unit),
  );
  return `const ${providerName(unit, key)} = ${made};`;
}

export const parentOption = (unit: Unit): string[] =>
  unit.isRoot ? [] : [property("parent", unit.symbols.get("parent")!.text)];

export function compileProvider(scope: Scope, block: ProviderConfig): string {
  const key = providerKey(scope.unit.module, block);
  const type = typeOfKey(key);
  if (block.forEach)
    refuse(
      scope,
      block.range,
      "A provider with for_each cannot be migrated yet. Give each configuration a block with its own alias.",
    );
  const schema = installedProvider(scope, type, block.range)?.schemas.provider.block;
  if (!schema || block.forEach) return "";
  return declareProvider(
    scope.unit,
    key,
    compileArguments({ ...scope, label: key }, block.body, schema, providerMapping(type, schema), isCredential).text,
  );
}
