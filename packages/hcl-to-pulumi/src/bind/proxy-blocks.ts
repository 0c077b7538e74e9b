import type { Configuration } from "@iac-interop/hcl";
import type { Declaration, Module, ModuleCall } from "@iac-interop/hcl/internal";
import { providerKey } from "./declaration/provider.ts";

/**
 * The configuration without the empty provider blocks that stand in for a configuration which every call passes.
 * Modules declared their aliases that way before `configuration_aliases`.
 */
export function withoutProxyBlocks({ root, modules }: Configuration): Configuration {
  const calls = modules.flatMap((module) => [...module.calls.values()]);
  const copies = new Map<Module, Module>();

  function isProxy(module: Module, block: Declaration): boolean {
    if (module === root || block.kind !== "provider" || block.body.items.length > 0) return false;
    const passes = ({ providers = [] }: ModuleCall): boolean =>
      providers.some(({ child }) => providerKey(module, child) === providerKey(module, block));
    return calls.every((call) => call.module !== module || passes(call));
  }

  function copyOf(module: Module): Module {
    if (copies.has(module)) return copies.get(module)!;
    const own = new Map(Array.from(module.calls, ([name, call]) => [name, { ...call, module: copyOf(call.module) }]));
    const kept = (all: readonly Declaration[]): Declaration[] =>
      all.flatMap((each) => (isProxy(module, each) ? [] : each.kind === "call" ? own.get(each.name)! : each));
    const files = module.files.map((file) => ({ ...file, declarations: kept(file.declarations) }));
    const providers = new Map([...module.providers].filter(([, block]) => !isProxy(module, block)));
    return copies.set(module, { ...module, calls: own, files, providers }).get(module)!;
  }
  return { root: copyOf(root), modules: modules.map(copyOf) };
}
