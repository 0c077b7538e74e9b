// `create_before_destroy` spreads to all that a resource depends on. So in a module, a resource can have it in one call
// and not in another. Such a module takes a list of the resources that have it, by their addresses inside the module.
import { type Configuration, dependencyGraph } from "@iac-interop/hcl";
import type { Module, ModuleCall, Resource } from "@iac-interop/hcl/internal";
import type { ModuleFacts } from "../../library.ts";
import * as js from "../../tree/build.ts";
import type { Expr } from "../../tree/nodes.ts";
import type { Unit } from "../scope.ts";

export interface ReplacementOrders {
  /** Whether a resource block is created before it is destroyed, or undefined if that differs between calls. */
  of(resource: Resource): boolean | undefined;
  /** Whether it differs for any resource in or below a module. */
  differsIn(module: Module): boolean;
  /** Of those resources, the ones below a call of the root that are created first, by their addresses in its module. */
  below(call: ModuleCall): string[];
}

/** `elsewhere` gives the orders that a module has in other programs. */
export function replacementOrders(
  configuration: Configuration,
  elsewhere: (module: Module) => ModuleFacts["createFirst"] | undefined,
): ReplacementOrders {
  const graph = dependencyGraph(configuration);
  const orders = new Map<Resource, boolean | undefined>();
  for (const module of configuration.modules)
    for (const [address, first] of Object.entries(elsewhere(module) ?? {}))
      if (module.resources.has(address)) orders.set(module.resources.get(address)!, first ?? undefined);
  for (const { resource, createBeforeDestroy: first } of graph.values())
    orders.set(resource, orders.has(resource) && orders.get(resource) !== first ? undefined : first);
  const differsIn = (module: Module): boolean =>
    [...module.resources.values()].some((each) => orders.get(each) === undefined) ||
    [...module.calls.values()].some((call) => differsIn(call.module));
  return {
    of: (resource) => orders.get(resource),
    differsIn,
    below({ name }) {
      const prefix = `module.${name}.`;
      return [...graph].flatMap(([address, { resource, createBeforeDestroy }]) =>
        address.startsWith(prefix) && createBeforeDestroy && orders.get(resource) === undefined
          ? address.slice(prefix.length)
          : [],
      );
    },
  };
}

/** The list that a call passes to its module, if it needs to pass one. */
export function createFirstArgument(
  { compilation: { orders }, isRoot, symbols }: Unit,
  call: ModuleCall,
): Expr | undefined {
  if (!orders.differsIn(call.module)) return undefined;
  if (!isRoot) return js.helper("addressesIn", symbols.get("createFirst")!, js.literal(`module.${call.name}`));
  const addresses = orders.below(call);
  return addresses.length > 0 ? js.array(...addresses.map(js.literal)) : undefined;
}

/** The value of a resource's `deleteBeforeReplace`. A generated class deletes first by itself, so it may need none. */
export function deleteBeforeReplace(
  { compilation, symbols }: Unit,
  resource: Resource,
  isGenerated: boolean,
): Expr | undefined {
  const createsFirst = compilation.orders.of(resource);
  if (createsFirst === undefined)
    return js.not(js.method(symbols.get("createFirst")!, "includes", js.literal(resource.address)));
  return createsFirst || !isGenerated ? js.literal(!createsFirst) : undefined;
}
