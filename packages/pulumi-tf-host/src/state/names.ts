// The URN scheme. Stacks depend on it, so it never changes.
import type { Address, InstanceKey, ModuleStep } from "@iac-interop/core-resources/internal";
import { providerToken, resourceToken } from "@iac-interop/pulumi-adapter/internal/state";

export const MODULE_TYPE = "iac-interop:index:Module";

/** `base[0]` or `base["key"]`. Pulumi splits a URN at `::`, so a colon beside another is escaped. */
export function instanceName(base: string, key: InstanceKey | undefined): string {
  if (key === undefined) return base;
  return `${base}[${JSON.stringify(key).replace(/:{2,}/g, (colons) => "\\u003a".repeat(colons.length))}]`;
}

/** The Pulumi name of a module instance, or of something in one: `net["a"].subnets.public[0]`. */
export function pathName(steps: readonly ModuleStep[]): string {
  return steps.map(({ name, key }) => instanceName(name, key)).join(".");
}

/** The inverse of `pathName`. Undefined for a name of another form. */
export function parsePathName(text: string): ModuleStep[] | undefined {
  const step =
    /([\p{ID_Continue}-]+)(?:\[(0|[1-9]\d*|"(?:[ !#-[\]-\u{10ffff}]|\\["\\/bfnrt]|\\u[\da-f]{4})*")\])?(?:\.|$)/uy;
  const steps: ModuleStep[] = [];
  while (step.lastIndex < text.length) {
    const [, name, key] = step.exec(text) ?? [];
    if (name === undefined) return undefined;
    steps.push(key === undefined ? { name } : { name, key: JSON.parse(key) as InstanceKey });
  }
  return steps.length > 0 && pathName(steps) === text ? steps : undefined;
}

export interface StackName {
  readonly project: string;
  readonly stack: string;
}

/** One provider resource: a `provider` block, or the default configuration of a provider that has none. */
export interface ProviderName {
  /** The Pulumi package, which is the provider's type. */
  readonly package: string;
  readonly module: readonly ModuleStep[];
  readonly alias?: string | undefined;
  readonly key?: InstanceKey | undefined;
}

function urn({ project, stack }: StackName, depth: number, type: string, name: string): string {
  return `urn:pulumi:${stack}::${project}::${`${MODULE_TYPE}$`.repeat(depth)}${type}::${name}`;
}

/** The root module is the stack itself. */
export function moduleUrn(stack: StackName, module: readonly ModuleStep[]): string {
  if (module.length === 0) return urn(stack, 0, "pulumi:pulumi:Stack", `${stack.project}-${stack.stack}`);
  return urn(stack, module.length - 1, MODULE_TYPE, pathName(module));
}

/** An official package has tokens of its own. */
export function resourceUrn(
  stack: StackName,
  pkg: string,
  address: Address,
  token: string = resourceToken(pkg, address.type),
): string {
  return urn(stack, address.module.length, token, pathName([...address.module, address]));
}

export function providerUrn(
  stack: StackName,
  { package: pkg, module, alias, key }: ProviderName,
  token: string = providerToken(pkg),
): string {
  const own = alias === undefined ? [{ name: pkg }] : [{ name: pkg }, { name: alias, key }];
  return urn(stack, module.length, token, pathName([...module, ...own]));
}

/** A URN taken apart. Its type tells how many of its name's steps are modules. */
export interface ParsedUrn {
  readonly token: string;
  readonly module: readonly ModuleStep[];
  /** A resource's or module's own name, or a provider's package and alias. */
  readonly own: readonly ModuleStep[];
}

/** Undefined for a URN that the scheme does not give, such as that of a resource added by hand under another name. */
export function parseUrn(text: string): ParsedUrn | undefined {
  const [, , qualified = "", ...name] = text.split("::");
  const parents = qualified.split("$");
  const token = parents.pop()!;
  const steps = parsePathName(name.join("::"));
  if (!steps || steps.length <= parents.length || parents.some((type) => type !== MODULE_TYPE)) return undefined;
  return { token, module: steps.slice(0, parents.length), own: steps.slice(parents.length) };
}
