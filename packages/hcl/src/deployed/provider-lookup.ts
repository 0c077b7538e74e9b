import { providerKey } from "../config/decode-module.ts";
import { impliedProvider } from "../config/decode-settings.ts";
import type { Module, ModuleCall, ProviderConfig, ProviderRef } from "../config/model.ts";
import { HclError } from "../syntax/error.ts";

/** A module with the calls that lead to it. */
export interface Placed<Self> {
  readonly module: Module;
  readonly caller: { readonly parent: Self; readonly call: ModuleCall } | undefined;
}

export function providerSource(module: Module, localName: string, registry: string): string {
  const {
    host = registry,
    namespace,
    type,
  } = (module.requiredProviders.get(localName) ?? impliedProvider(localName)).source;
  return `${host}/${namespace}/${type}`;
}

export interface FoundProvider<Site> {
  /** The module that configures it. */
  readonly site: Site;
  /** Undefined for the root's implied configuration. */
  readonly block: ProviderConfig | undefined;
  readonly source: string;
  /** The last `providers` entry on the way that picks an instance, and the module that the entry passes it to. */
  readonly keyed: { readonly ref: ProviderRef; readonly callee: Site } | undefined;
}

/** Follows a reference up to the configuration that it means: one that was passed in, the module's own, or an inherited one. */
export function findProvider<Site extends Placed<Site>>(
  start: Site,
  ref: Pick<ProviderRef, "name" | "alias" | "range">,
  registry: string,
): FoundProvider<Site> {
  const source = providerSource(start.module, ref.name, registry);
  let { alias } = ref;
  let keyed: FoundProvider<Site>["keyed"];
  for (let site = start; ; site = site.caller!.parent) {
    // Local names differ from module to module, so only the source counts.
    const matches = (other: Pick<ProviderRef, "name" | "alias">): boolean =>
      other.alias === alias && providerSource(site.module, other.name, registry) === source;
    const passed = site.caller?.call.providers?.find(({ child }) => matches(child))?.parent;
    if (passed) {
      if (passed.key) keyed = { ref: passed, callee: site };
      alias = passed.alias;
      continue;
    }
    const block = [...site.module.providers.values()].find(matches);
    if (block || (alias === undefined && !site.caller)) return { site, block, source, keyed };
    if (alias !== undefined)
      throw new HclError(`there is no provider configuration ${providerKey(ref)} here`, ref.range);
  }
}
