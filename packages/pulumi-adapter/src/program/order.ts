// What a resource waits for, and which of that its state records.
import { setImmediate } from "node:timers/promises";
import * as pulumi from "@pulumi/pulumi";
import { type Declared, declaredOf, INSTANCE_KEY, type Run } from "./declarations.ts";
import { readOutput } from "./outputs.ts";

/** The resources in a `dependsOn`, which may be nested in arrays, Promises and Outputs. */
export async function listed(dependsOn: unknown): Promise<pulumi.Resource[]> {
  if (dependsOn === undefined || dependsOn === null) return [];
  if (pulumi.Resource.isInstance(dependsOn)) return [dependsOn];
  if (Array.isArray(dependsOn)) return (await Promise.all(dependsOn.map(listed))).flat();
  if (dependsOn instanceof Promise) return listed(await dependsOn);
  if (!pulumi.Output.isInstance(dependsOn)) throw new pulumi.RunError("dependsOn takes only resources.");
  const { js, known, resources } = await readOutput(dependsOn);
  return [...resources, ...(known ? await listed(js) : [])];
}

export const childrenOf = (resource: pulumi.Resource): Iterable<pulumi.Resource> =>
  (pulumi.ComponentResource.isInstance(resource) &&
    (resource as { __childResources?: Set<pulumi.Resource> }).__childResources) ||
  [];

/** The instances of one block, within one instance of a module or across all of them. */
interface Block {
  readonly members: Declared[];
  /** By their number, a promise that the first members are done. */
  readonly done: Map<number, Promise<unknown>>;
  /** The first member with a long `dependsOn`, and that list. */
  leader?: { readonly declared: Declared; readonly needs: readonly pulumi.Resource[] };
}

const blocks = new WeakMap<Run, Map<string, Block>>();

/** `scope` is the start of the resource's name, up to the key of a module that it is in. */
function blockOf(run: Run, { token, name }: Declared, scope = ""): Block {
  const all = blocks.get(run) ?? blocks.set(run, new Map()).get(run)!;
  const key = `${token} ${scope}${name.slice(scope.length).replace(INSTANCE_KEY, "[]")}`;
  return all.get(key) ?? all.set(key, { members: [], done: new Map() }).get(key)!;
}

function scopesOf({ name }: Declared): string[] {
  const ends = Array.from(name.matchAll(INSTANCE_KEY), (match) => match.index + match[0].length);
  return ["", ...ends.filter((end) => end < name.length).map((end) => name.slice(0, end))];
}

export function joinBlocks(run: Run, declared: Declared): void {
  for (const scope of scopesOf(declared)) blockOf(run, declared, scope).members.push(declared);
}

/**
 * In Terraform a resource that reads one instance of a block waits for them all, but for those in other instances of
 * its own module. Only those declared earlier count here, so a chain that was written by hand cannot wait for itself.
 */
export function wholeBlocks(run: Run, declared: Declared, needs: Iterable<pulumi.Resource>): Promise<unknown> {
  const waits = new Set<Block>();
  for (const other of Array.from(needs, declaredOf)) {
    const scope = other && scopesOf(other).findLast((each) => declared.name.startsWith(each));
    if (other && blockOf(run, other) !== blockOf(run, declared)) waits.add(blockOf(run, other, scope));
  }
  return Promise.all(
    Array.from(waits, ({ members, done }) => {
      const count = members.findLastIndex(({ serial }) => serial < declared.serial) + 1;
      if (!done.has(count))
        done.set(count, Promise.all(members.slice(0, count).map(({ resource }) => readOutput(resource.urn))));
      return done.get(count);
    }),
  );
}

/** A `dependsOn` of more resources than this is recorded once for its block. */
const LONG = 8;

const weightOf = (resources: Iterable<pulumi.Resource>): number =>
  [...resources].reduce((sum, resource) => sum + 1 + weightOf(childrenOf(resource)), 0);

/**
 * What stands for a resource's `dependsOn` in state. A link from every instance of one block to every instance of
 * another would grow with the square. So the first instance depends on them all, and the others on the first.
 */
export function recordedDependsOn(run: Run, declared: Declared): { needs: pulumi.Resource[]; later: unknown[] } {
  const given: unknown[] = [declared.opts.dependsOn].flat(Infinity);
  const needs = given.filter(pulumi.Resource.isInstance);
  const later = given.filter((each) => !pulumi.Resource.isInstance(each));
  const block = blockOf(run, declared);
  const { leader } = block;
  if (leader?.needs.length === needs.length && leader.needs.every((each, i) => each === needs[i]))
    return { needs: [leader.declared.resource], later };
  if (weightOf(needs) > LONG) block.leader = { declared, needs };
  return { needs, later };
}

const pauses = new WeakMap<Run, Promise<void>>();

/** Resolves once the program has declared all that it can without waiting for a resource. */
export function declaredSoFar(run: Run): Promise<void> {
  async function pause(): Promise<void> {
    for (await setImmediate(); run.preludes.size > 0; await setImmediate()) await Promise.all(run.preludes);
    pauses.delete(run);
  }
  return pauses.get(run) ?? pauses.set(run, pause()).get(run)!;
}
