// The resources that a program has declared in this run.
import type { Value } from "@iac-interop/core-values";
import type { Path } from "@iac-interop/core-values/internal";
import * as pulumi from "@pulumi/pulumi";
import type { Moment, PlanReport, ResourceName } from "../state/declaration.ts";
import type { Mapping } from "../state/mapping.ts";
import type { Reserved } from "../state/reserved.ts";

/** One entry of a `replace_triggered_by`: some instances, and the path of an attribute or an empty one. */
export interface Watch {
  readonly resources: readonly pulumi.Resource[];
  readonly path: Path;
}

/** Gives a provisioner's settings as an Input. One that declares no parameter does not read its resource. */
export type Settings = (self: Record<string, unknown>) => unknown;

/** What Terraform's `lifecycle`, `provisioner` and `import` blocks say, where Pulumi has no option of that meaning. */
export interface Lifecycle {
  readonly watches?: readonly Watch[];
  readonly provisioners?: Readonly<Record<Moment, readonly Settings[]>>;
  readonly importId?: pulumi.Input<string | object> | undefined;
}

export interface Declared extends ResourceName, Lifecycle {
  readonly serial: number;
  readonly mapping: Mapping;
  readonly args: object;
  readonly opts: pulumi.CustomResourceOptions;
  /** Its arguments on their way to the engine. */
  readonly properties: Record<string, unknown>;
  /** These two are set once its constructor has run. */
  resource: pulumi.CustomResource;
  notes(): Promise<Reserved | undefined>;
  /** The change that its plugin has planned, if there is one. */
  plan?: { readonly action: PlanReport["action"]; readonly prior: Value | undefined; readonly planned: Value };
  isWatched?: true;
}

/** One run of a program. The Automation API makes several in one process. */
export interface Run {
  readonly all: Declared[];
  readonly byName: Map<string, Declared[]>;
  /** The blocks of which every instance has been declared. */
  readonly complete: Set<string>;
  /** Work after which the program may declare more, and which waits for no resource. */
  readonly preludes: Set<Promise<unknown>>;
  /** A plugin has reported a change. */
  hasChanges?: true;
  hasAliases?: true;
  /** Whether the block that a resource of this Terraform type and name came from is still in the program. */
  hasBlock?: (type: string, name: string) => boolean;
  /** Whether a resource of this name is in a module instance that its `count` or `for_each` no longer has. */
  hasLeftModule?: (name: string) => boolean;
}

const runs = new WeakMap<object, Run>();
const declarations = new WeakMap<pulumi.Resource, Declared>();

export function currentRun(): Run {
  const monitor = (pulumi.runtime.getMonitor() as object | undefined) ?? runs;
  if (!runs.has(monitor)) runs.set(monitor, { all: [], byName: new Map(), complete: new Set(), preludes: new Set() });
  return runs.get(monitor)!;
}

export function addDeclared(run: Run, declared: Declared): void {
  const key = `${declared.token} ${declared.name}`;
  run.all[declared.serial] = declared;
  run.byName.set(key, [...(run.byName.get(key) ?? []), declared]);
  declarations.set(declared.resource, declared);
  // The SDK keeps a resource's own aliases here, with those that it has through its parents.
  if ((declared.resource as { __aliases?: unknown[] }).__aliases?.length) run.hasAliases = true;
  for (const { resources } of declared.watches ?? [])
    for (const watched of resources.flatMap((each) => declaredOf(each) ?? [])) watched.isWatched = true;
}

export const declaredOf = (resource: pulumi.Resource): Declared | undefined => declarations.get(resource);

/** Undefined too if the name fits several, which have different parents. */
export function findDeclared(run: Run, { token, name, serial }: ResourceName): Declared | undefined {
  if (serial !== undefined) return run.all[serial];
  const found = run.byName.get(`${token} ${name}`);
  return found?.length === 1 ? found[0] : undefined;
}

/** The key of an instance in a name, such as `[0]` or `["a"]`. */
export const INSTANCE_KEY: RegExp = /\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g;
const OWN_KEY = new RegExp(`${INSTANCE_KEY.source}$`);

const siblingsKey = ({ token, name }: ResourceName): string => `${token} ${name.replace(OWN_KEY, "[]")}`;

/** Says that these are all the instances of their `count` or `for_each`. It gives them back. */
export function allInstances<T extends object>(instances: T): T {
  const declared = declaredOf(Object.values(instances)[0] as pulumi.Resource);
  if (declared && OWN_KEY.test(declared.name)) currentRun().complete.add(siblingsKey(declared));
  return instances;
}

/** Whether a resource in state has surely left the program. With an alias, it may only have another name. */
export function isRemoved(run: Run, resource: ResourceName): boolean {
  if (run.hasAliases || run.byName.has(`${resource.token} ${resource.name}`)) return false;
  return run.complete.has(siblingsKey(resource)) || (run.hasLeftModule?.(resource.name) ?? false);
}

/** Holds back every registration until this work has ended, so that the program has declared what follows it. */
export function addPrelude(run: Run, work: Promise<unknown>): void {
  const ended: Promise<unknown> = work.catch(() => {}).finally(() => run.preludes.delete(ended));
  run.preludes.add(ended);
}
