import { isIdentifier } from "@iac-interop/hcl/internal";
import type { CheckpointResource } from "@iac-interop/pulumi-adapter/internal/state";
import { snakeCase } from "@iac-interop/pulumi-cdktf/internal";
import { isRoot, nameIn } from "./entries.ts";

/** Takes the first of the names that is free, or else the last with a number. */
export function claim(taken: Set<string>, ...names: string[]): string {
  let name = names.find((each) => !taken.has(each));
  for (let n = 2; name === undefined || taken.has(name); n++) name = `${names.at(-1)}_${n}`;
  taken.add(name);
  return name;
}

/** The names of the components around an entry, the outermost first. */
export function componentsOf(entry: CheckpointResource, byUrn: ReadonlyMap<string, CheckpointResource>): string[] {
  const around = new Set<CheckpointResource>();
  for (let at = byUrn.get(entry.parent ?? ""); at && !isRoot(at) && !around.has(at); at = byUrn.get(at.parent ?? ""))
    around.add(at);
  return [...around].reverse().flatMap(({ urn, custom }) => (custom ? [] : [snakeCase(nameIn(urn))]));
}

/**
 * By URN, a name that no other resource of its Terraform type has. It is the program's own, and where two meet, that
 * with its components' in front. `fixed` holds those that an earlier run gave.
 */
export function resourceNames(
  resources: readonly { readonly entry: CheckpointResource; readonly type: string }[],
  byUrn: ReadonlyMap<string, CheckpointResource>,
  fixed: Readonly<Record<string, string>> = {},
): Map<string, string> {
  const own = ({ entry, type }: (typeof resources)[number]): string => `${type}.${snakeCase(nameIn(entry.urn))}`;
  const uses = new Map<string, number>();
  for (const each of resources) uses.set(own(each), (uses.get(own(each)) ?? 0) + 1);
  const taken = new Set(Object.values(fixed));
  return new Map(
    resources.map((each) => {
      const { entry, type } = each;
      const qualified = `${type}.${[...componentsOf(entry, byUrn), snakeCase(nameIn(entry.urn))].join("_")}`;
      const address = fixed[entry.urn] ?? claim(taken, uses.get(own(each)) === 1 ? own(each) : qualified);
      return [entry.urn, address.slice(type.length + 1)];
    }),
  );
}

/** Of the providers of one type, the one that needs no alias: the only one, Pulumi's default, or one named as the type. */
export function providerAliases(entries: readonly CheckpointResource[], type: string): Map<string, string | undefined> {
  const isDefault = ({ urn }: CheckpointResource): boolean =>
    nameIn(urn) === type || /^default(_\d|$)/.test(nameIn(urn));
  const main = entries.length === 1 ? entries[0] : entries.findLast(isDefault);
  const taken = new Set<string>();
  return new Map(
    entries.map((entry) => {
      const name = nameIn(entry.urn);
      const short = snakeCase(name.startsWith(`${type}.`) ? name.slice(type.length + 1) : name);
      return [entry.urn, entry === main ? undefined : claim(taken, short)];
    }),
  );
}

/** Other projects read outputs by name, so a name changes only if Terraform cannot hold it. */
export function outputNames(names: readonly string[]): Map<string, string> {
  const taken = new Set(names.filter(isIdentifier));
  return new Map(names.map((name) => [name, isIdentifier(name) ? name : claim(taken, snakeCase(name))]));
}
