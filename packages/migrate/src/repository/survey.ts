// Which stack of a repository reads which, as far as its files tell.
import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { blocksIn, calledModules, type Outline, outlineOf } from "../engines/terraform/outline.ts";
import { treeOf, unitIn } from "../engines/terragrunt/tree.ts";
import { backendOfUnit, moduleOfUnit, placeOfUnit, renderUnit } from "../engines/terragrunt/unit.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { Run } from "../model/ports.ts";
import type { Repository, StackEntry, SurveyedStack } from "../model/repository.ts";
import { attempt } from "../run/run.ts";
import { note, obstacle, withStack } from "../text/diagnostics.ts";

async function outlineOfUnit(run: Run, { dir }: StackEntry, repository: string): Promise<Outline> {
  const tree = await treeOf(run, dir, true, repository);
  const placeAt = async (unit: string): Promise<string | undefined> =>
    placeOfUnit(backendOfUnit(await renderUnit(run, tree, unit), unit)) ?? unit;
  const rendered = await renderUnit(run, tree, dir);
  const reads: Outline["reads"][number][] = [];
  for (const [name, { config_path: path, enabled }] of Object.entries(rendered.dependency ?? {}))
    if (enabled !== false) reads.push({ name, place: await placeAt(resolve(unitIn(tree, dir).dir, path)) });
  const module = moduleOfUnit(rendered, dir);
  const called = isAbsolute(module) ? calledModules(module, blocksIn(module)).map(({ source }) => source) : [];
  return { place: await placeAt(unitIn(tree, dir).dir), reads, modules: called };
}

/** The stacks, each after those that it reads. */
function inLinkOrder(stacks: readonly SurveyedStack[], faults: Diagnostic[]): SurveyedStack[] {
  const ordered = new Set<SurveyedStack>();
  function add(stack: SurveyedStack, readers: readonly string[]): void {
    if (ordered.has(stack)) return;
    if (readers.includes(stack.name)) {
      const cycle = [...readers.slice(readers.indexOf(stack.name)), stack.name].join(" reads ");
      return void faults.push(
        obstacle(
          "stack-cycle",
          `These stacks read each other: ${cycle}.`,
          "Break the cycle first, for example with a variable.",
        ),
      );
    }
    for (const producer of stacks.filter(({ name }) => stack.producers.includes(name)))
      add(producer, [...readers, stack.name]);
    ordered.add(stack);
  }
  for (const stack of stacks) add(stack, []);
  return [...ordered];
}

/**
 * Finds each stack's state and links. The notes have an error for a cycle, and for two stacks on one state. `moved`
 * has the place of each stack that has moved, whose source may be gone.
 */
export async function surveyRepository(
  run: Run,
  dir: string,
  entries: readonly StackEntry[],
  moved: ReadonlyMap<string, string | undefined> = new Map(),
): Promise<Repository> {
  const notes: Diagnostic[] = [];
  const outlined = [];
  for (const entry of entries) {
    const name = `${entry.root}/${entry.stack}`;
    const isGone = moved.has(name) && !existsSync(entry.dir);
    const reading = async () => (entry.from === "terragrunt" ? outlineOfUnit(run, entry, dir) : outlineOf(entry));
    const found = isGone ? undefined : await attempt(run, reading());
    run.signal.throwIfAborted();
    if (found instanceof Error)
      notes.push(...withStack(name, [note("unread-links", `Its links could not be read: ${found.message}`)]));
    const outline = found && !(found instanceof Error) ? found : { place: undefined, reads: [], modules: [] };
    outlined.push({ ...entry, ...outline, name, place: moved.get(name) ?? outline.place });
  }

  const owners = new Map<string, string>();
  for (const { name, place } of outlined) {
    const advice = "Give each its own workspace or backendConfig, or take one out of the estate file.";
    if (place && owners.has(place))
      notes.push(obstacle("state-taken", `${owners.get(place)} and ${name} have one state, ${place}.`, advice));
    else if (place) owners.set(place, name);
  }
  const stacks = outlined.map(({ reads, ...stack }): SurveyedStack => {
    for (const { name, place } of reads.filter((each) => !owners.has(each.place ?? ""))) {
      const summary = place
        ? `It reads ${place} as ${name}, and that state is not in the estate, so its program goes on reading it.`
        : `The files do not tell which state it reads as ${name}, so that link is found only when it moves.`;
      notes.push(...withStack(stack.name, [note(place ? "producer-outside" : "unread-links", summary)]));
    }
    const producers = new Set(reads.flatMap(({ place }) => owners.get(place ?? "") ?? []));
    return { ...stack, producers: [...producers].filter((name) => name !== stack.name) };
  });
  return { dir, stacks: inLinkOrder(stacks, notes), notes };
}
