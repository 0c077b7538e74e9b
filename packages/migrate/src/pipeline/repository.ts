// Moving a repository: one project for each root, and then each stack by the same steps as a single migration. A
// stack is a transaction of its own, so one that fails leaves the others as they are, and a later run takes up the rest.
import { writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { ConfigurationCode, Estate } from "../model/estate.ts";
import { MANIFEST_FILE, REPORT_FILE, type WorkspaceManifest } from "../model/manifest.ts";
import type { MigrateOptions } from "../model/options.ts";
import type { Run, SourceRequest, Transaction, Workspace } from "../model/ports.ts";
import type { Report } from "../model/report.ts";
import type { Repository, StackEntry, SurveyedStack } from "../model/repository.ts";
import {
  chooseStacks,
  linksOf,
  movedStacks,
  readWorkspaceManifest,
  saveWorkspaceManifest,
  storedPlace,
} from "../record/workspace.ts";
import { type StackOutcome, workspaceMarkdown, workspaceReport } from "../report/repository.ts";
import { portablePath } from "../run/files.ts";
import { checkFinished, checkOut, claimOut, markAsWorkspace } from "../run/out-dir.ts";
import { attempt } from "../run/run.ts";
import { sideBySide } from "../run/side-by-side.ts";
import { openTransaction } from "../run/transaction.ts";
import { diagnosticsOf, formatDiagnostic, obstacle, redacted, refusal, Refusal } from "../text/diagnostics.ts";
import { count } from "../text/words.ts";
import { moveRoots } from "./migrate.ts";
import type { Route } from "./route.ts";

/** The route of one kind of stack. */
export type Routes = (from: string) => Route;

/** Every kind of stack has the same target, so any route gives its workspace. */
export const openWorkspace = (
  run: Run,
  routes: Routes,
  out: string,
  manifest: WorkspaceManifest,
  options: Partial<MigrateOptions> = {},
): Promise<Workspace> => routes("terraform").target.openWorkspace!(run, out, manifest, options);

export const parallelism = ({ parallel }: Pick<MigrateOptions, "parallel">): number =>
  parallel ?? Math.min(availableParallelism(), 8);

export function requestOf(
  { from, workspace = "default", varFiles, backendConfig }: StackEntry,
  repository: string,
): SourceRequest {
  return from === "terragrunt"
    ? { repository }
    : { workspace, backendConfig, flags: varFiles.map((varFile) => ({ varFile })) };
}

/** Runs one stack's work by itself. Its failure is its outcome, and only an interruption ends the command. */
export async function outcomeOf(
  run: Run,
  name: string,
  work: (run: Run) => Promise<StackOutcome>,
): Promise<StackOutcome> {
  return run.nested(name, work).catch((error: unknown): StackOutcome => {
    run.signal.throwIfAborted();
    return { name, status: "failed", diagnostics: diagnosticsOf(error) };
  });
}

/** What the steps of one run share. */
interface Move {
  readonly out: string;
  readonly repository: Repository;
  readonly routes: Routes;
  readonly options: MigrateOptions;
  readonly manifest: WorkspaceManifest;
  readonly workspace: Workspace;
  /** The stacks whose outcome is settled. */
  readonly outcomes: Map<string, StackOutcome>;
}

function settle(run: Run, { outcomes }: Move, outcome: StackOutcome): void {
  outcomes.set(outcome.name, outcome);
  const [fault] = outcome.diagnostics ?? [];
  run.progress(`${outcome.name}: ${outcome.status}${fault ? `: ${formatDiagnostic(fault).split("\n")[0]}` : ""}`);
}

const readStack = (run: Run, { routes, repository }: Move, stack: SurveyedStack): Promise<Estate<ConfigurationCode>> =>
  (routes(stack.from) as Route<"configuration">).read(run, stack.dir, requestOf(stack, repository.dir));

/** Reaches each stack's state before anything is written. It refuses two stacks that turn out to have the same one. */
async function reachStates(run: Run, move: Move, pending: readonly SurveyedStack[]): Promise<void> {
  const { routes, repository, manifest, options } = move;
  const owners = new Map(
    movedStacks(manifest).map(({ name, migration }) => [JSON.stringify(migration.stacks[0]!.revision), name]),
  );
  const twins: Diagnostic[] = [];
  await sideBySide(pending, parallelism(options), async (stack) => {
    const outcome = await outcomeOf(run, stack.name, async (inner) => {
      const stores = await routes(stack.from).openStates(inner, stack.dir, requestOf(stack, repository.dir));
      const { text, revision, backup } = await stores.get("")!.read();
      if (backup)
        throw refusal(
          "retired",
          "Its state has been retired.",
          "Take it out of the estate file, or roll its migration back.",
        );
      if (!/"(mode|value)"/.test(text))
        throw refusal(
          "not-deployed",
          "It has no state, so nothing is deployed.",
          "Apply it, or take it out of the estate file.",
        );
      const other = owners.get(JSON.stringify(revision));
      if (other)
        twins.push(
          obstacle(
            "state-taken",
            `${other} and ${stack.name} have one state.`,
            "Give each its own workspace or backendConfig.",
          ),
        );
      owners.set(JSON.stringify(revision), stack.name);
      return { name: stack.name, status: "waiting" };
    });
    if (outcome.status === "failed") settle(run, move, outcome);
  });
  if (twins.length > 0) throw new Refusal(twins);
}

/** The roots that do not move now, and share a module with those that do, however indirectly. One stack stands for each. */
function sharingRoots({ repository, workspace }: Move, moving: readonly SurveyedStack[]): SurveyedStack[] {
  const roots = new Map(moving.map((stack) => [stack.root, stack]));
  for (const { modules } of roots.values())
    for (const other of repository.stacks)
      if (
        !roots.has(other.root) &&
        !workspace.hasProject(other.root) &&
        other.modules.some((each) => modules.includes(each))
      )
        roots.set(other.root, other);
  return [...roots.values()].filter((stack) => !moving.includes(stack));
}

/** Writes the project of each root that has none, from the first of its stacks that can be read. */
async function writeProjects(run: Run, move: Move, pending: readonly SurveyedStack[]): Promise<void> {
  const { out, manifest, workspace, outcomes, options } = move;
  const names = [...new Set(pending.map(({ root }) => root))].filter((root) => !workspace.hasProject(root));
  const stacksOf = (root: string): SurveyedStack[] =>
    pending.filter((each) => each.root === root && !outcomes.has(each.name));
  const fail = (stack: SurveyedStack, error: unknown): void => {
    run.signal.throwIfAborted();
    settle(run, move, { name: stack.name, status: "failed", diagnostics: redacted(run, diagnosticsOf(error)) });
  };
  const read = await sideBySide(names, parallelism(options), async (name) => {
    for (const stack of stacksOf(name)) {
      run.progress(`Reading the code of ${name}`);
      const estate = await readStack(run, move, stack).catch((error: unknown) => fail(stack, error));
      if (estate) return [{ stack, root: { ...estate.roots[0]!, name } }];
    }
    return [];
  });
  const roots = read.flat();
  const callers = await sideBySide(
    sharingRoots(
      move,
      roots.map(({ stack }) => stack),
    ),
    parallelism(options),
    async (stack) => {
      run.progress(`Reading the code of ${stack.root}, which calls the same modules`);
      // If this fails, that root gets a file of its own for any module of which it needs more.
      const code = await attempt(
        run,
        move.routes(stack.from).readCode(run, stack.dir, requestOf(stack, move.repository.dir)),
      );
      return code instanceof Error ? [] : [code];
    },
  );
  const isLinked = (place: string): boolean => move.repository.stacks.some((each) => each.place === place);
  const tx = openTransaction(run);
  const results = await workspace.writeProjects(
    run,
    tx,
    roots.map(({ root }) => root),
    callers.flat(),
    isLinked,
  );
  for (const [name, error] of results) for (const stack of error ? stacksOf(name) : []) fail(stack, error);
  if (Object.keys(manifest.projects).length === 0) return run.undo();
  await tx.claim(join(out, MANIFEST_FILE));
  saveWorkspaceManifest(out, manifest);
}

async function moveStack(run: Run, move: Move, stack: SurveyedStack): Promise<StackOutcome> {
  const { out, manifest, workspace, options, repository } = move;
  const { name } = stack;
  const dir = join(out, stack.root);
  run.progress("[1/5] Reading");
  const estate = await readStack(run, move, stack);
  const { remoteStates = [], code, place } = estate.roots[0]!;
  if (code.wiring !== manifest.projects[stack.root]!.wiring) {
    const summary = `This unit's generated files or dependencies have another form than those from which ${stack.root} was written.`;
    throw refusal("other-wiring", summary, "Give it a root of its own in the estate file.");
  }
  const reads = Object.fromEntries(remoteStates.map((each) => [each.name, storedPlace(repository.dir, each.place)]));
  const isLinked = (read: string): boolean => repository.stacks.some((each) => each.place === read);
  const translator = await workspace.addStack(run, stack.root, stack.stack, linksOf(manifest, { reads }), isLinked);
  const claim = (): Promise<Transaction> => claimOut(run, dir, { stack: stack.stack });
  // The estate has the root's other environments.
  const roots = estate.roots.map((root) => ({
    ...root,
    notes: root.notes.filter((each) => each.code !== "other-deployments"),
  }));
  const moved = await moveRoots(
    run,
    move.routes(stack.from),
    { ...estate, roots },
    translator,
    { ...options, out: dir },
    claim,
  );
  const { report } = moved;
  if (report.checks.some(({ ok }) => !ok)) return (run.undo(), { name, status: "not verified", report });
  run.signal.throwIfAborted();
  const entry = manifest.stacks.find((each) => each.name === name)!;
  const { verified, resources } = report;
  Object.assign(
    entry,
    { reads, migration: moved.manifest, verified, resources: resources.length },
    place && { place: storedPlace(repository.dir, place) },
  );
  saveWorkspaceManifest(out, manifest);
  return { name, status: verified ? "verified" : "moved", report };
}

/** The manifest with an entry for each stack of the repository. One that has moved keeps its entry, even if the estate no longer has it. */
function withEntries(
  out: string,
  { dir, stacks }: Repository,
  earlier: WorkspaceManifest | undefined,
): WorkspaceManifest {
  const moved = earlier ? movedStacks(earlier) : [];
  const entries = stacks.map(({ name, place, producers }) => {
    return (
      moved.find((each) => each.name === name) ?? {
        name,
        place: place && storedPlace(dir, place),
        producers: [...producers],
      }
    );
  });
  const source = { dir: portablePath(out, dir), absoluteDir: dir };
  const all = [...moved.filter((each) => !entries.includes(each)), ...entries];
  return { format: 2, from: "repository", to: "pulumi", projects: {}, modules: [], ...earlier, source, stacks: all };
}

/** Moves the stacks of a repository that `options.only` names, and that have not moved yet. */
export async function migrateRepository(
  run: Run,
  routes: Routes,
  repository: Repository,
  options: MigrateOptions,
): Promise<Report> {
  const out = resolve(options.out);
  const faults = repository.notes.filter(({ severity }) => severity === "error");
  if (faults.length > 0) throw new Refusal(faults);
  const earlier = await readWorkspaceManifest(out);
  if (earlier) checkFinished(out);
  else await checkOut(out, repository.dir);
  const chosen = chooseStacks(repository.stacks, options.only);
  const notes = repository.notes.filter(({ stack }) => chosen.some(({ name }) => name === stack));
  for (const each of notes) run.progress(`warning: ${formatDiagnostic(each)}`);

  const manifest = withEntries(out, repository, earlier);
  const workspace = await openWorkspace(run, routes, out, manifest, options);
  const outcomes = new Map<string, StackOutcome>(
    movedStacks(manifest).map(({ name }) => [name, { name, status: "moved earlier" }]),
  );
  const move = { out, repository, routes, options, manifest, workspace, outcomes };
  const pending = (): SurveyedStack[] => chosen.filter(({ name }) => !outcomes.has(name));
  const report = (): Report =>
    workspaceReport(
      run,
      out,
      manifest,
      chosen.map(({ name }) => outcomes.get(name)!),
      notes,
    );
  run.progress(`Reaching the state of ${count(pending().length, "stack")}`);
  await reachStates(run, move, pending());

  if (earlier || pending().length > 0) {
    await claimOut(run, out, earlier && "workspace");
    if (earlier && JSON.stringify(await readWorkspaceManifest(out)) !== JSON.stringify(earlier))
      throw refusal("out-unfinished", `Another migration has just written to ${out}.`, "Run the same command again.");
    await run.nested("", (inner) => writeProjects(inner, move, pending()));
  }
  if (Object.keys(manifest.projects).length === 0) {
    run.undo();
    return report();
  }
  await markAsWorkspace(out);
  await workspace.prepare(run, [...new Set(pending().map(({ root }) => root))]);
  const work = async (stack: SurveyedStack): Promise<void> =>
    settle(run, move, await outcomeOf(run, stack.name, (inner) => moveStack(inner, move, stack)));
  await sideBySide(pending(), parallelism(options), work, (stack, other) => stack.producers.includes(other.name));
  await recordWorkspace(out, manifest, workspace);
  return report();
}

/** Points each moved stack at the producers that have moved, and brings the manifest and `MIGRATION.md` up to date. */
export async function recordWorkspace(out: string, manifest: WorkspaceManifest, workspace: Workspace): Promise<void> {
  saveWorkspaceManifest(out, manifest);
  for (const stack of movedStacks(manifest))
    await workspace.link(stack.migration.stacks[0]!.target, linksOf(manifest, stack));
  await writeFile(join(out, REPORT_FILE), workspaceMarkdown(manifest, workspace.usage));
}
