import { posix, resolve } from "node:path";
import type { Snapshot } from "@iac-interop/core-resources";
import { formatAddress } from "@iac-interop/core-resources/internal";
import {
  type Configuration,
  dependencyGraph,
  evaluateConfiguration,
  loadConfiguration,
  nodeFileSystem,
} from "@iac-interop/hcl";
import type { FileSystem } from "@iac-interop/hcl/internal";
import { callProviderFunction } from "@iac-interop/pulumi-tf-host/internal";
import { openProject, readModuleManifest, readState, type TerraformProject } from "@iac-interop/tf-bridge";
import { type Backend, readStateFile, readWorkspaceVariables } from "@iac-interop/tf-bridge/internal";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Revision } from "../../model/observation.ts";
import type { Run, SourceRequest } from "../../model/ports.ts";
import {
  type EvaluatedProject,
  isDeployed,
  managedInstances,
  type Providers,
  providerType,
  schemaOf,
} from "../../model/project.ts";
import { portablePath } from "../../run/files.ts";
import { concealKnown, concealValues } from "../../secrets/known.ts";
import { markSecrets } from "../../secrets/mark.ts";
import { note, refusal } from "../../text/diagnostics.ts";
import { absoluteWriteNotes, dryRun } from "./dry-run.ts";
import { loadProviders, schemasForJson } from "./providers.ts";
import { upgradeState } from "./upgrade-state.ts";
import {
  earlyEnv,
  flagsFromEnv,
  type GivenVariables,
  namesInIgnoredFiles,
  readVariables,
  unfiledNames,
  varFiles,
  withWorkspaceVariables,
} from "./variables.ts";

export interface ReadOptions extends GivenVariables {
  readonly workspace?: string | undefined;
  /** A state file to read in place of the backend's. */
  readonly state?: string | undefined;
  /** Goes on with a project that is not deployed. */
  readonly mayBeEmpty?: boolean;
  /** The folder is a working copy or a new project, which `init` may write to. */
  readonly owned?: boolean;
  readonly withoutBackend?: boolean;
  readonly backendConfig?: readonly string[] | undefined;
  /** Settings of the backend that win over those of the last `init`. */
  readonly backendSettings?: Backend | undefined;
}

/** A project's configuration, providers and state. Loading them needs no value for any variable. */
export interface LoadedProject extends Pick<
  EvaluatedProject,
  "configuration" | "snapshot" | "providers" | "notes" | "moduleVersions"
> {
  readonly project: TerraformProject;
  readonly options: ReadOptions;
}

async function stateText(run: Run, project: TerraformProject, file: string | undefined): Promise<string> {
  if (file !== undefined) return readStateFile(file);
  const text = await run.engine(project.pullState());
  return /\S/.test(text) ? text : '{"version":4}';
}

/** A file system in which the project's paths lead to where they really are. */
function located({ locate }: TerraformProject, fs = nodeFileSystem): FileSystem {
  return {
    kind: (path) => fs.kind(locate(path)),
    read: (path) => fs.read(locate(path)),
    list: (path) => fs.list(locate(path)),
  };
}

export async function loadModules(
  project: TerraformProject,
  providers: Providers,
  fs = nodeFileSystem,
  keyOf = (key: string): string => key,
): Promise<Configuration> {
  const manifest = new Map((await readModuleManifest(project.dataDir)).map((each) => [each.key, each]));
  function linked(key: string, source: string): string | undefined {
    const entry = manifest.get(keyOf(key));
    // The record is stale if the module's `source` has been edited since `init`.
    return entry && posix.join(entry.source, ".") === posix.join(source, ".") ? entry.dir : undefined;
  }
  const { dir, engine } = project;
  return loadConfiguration({
    fs: located(project, fs),
    dir,
    engine: engine.name,
    installed: (key) => manifest.get(keyOf(key))?.dir,
    linked,
    schemas: schemasForJson(providers),
  });
}

export async function moduleVersionsOf({ dataDir }: TerraformProject): Promise<Map<string, string>> {
  return new Map(
    (await readModuleManifest(dataDir)).flatMap(({ dir, version }) =>
      version ? [[posix.normalize(dir), version]] : [],
    ),
  );
}

/** Every backend lists `default`, so that one counts only if something is deployed in it. */
async function otherWorkspaces(project: TerraformProject): Promise<string[]> {
  // A backend that has no workspaces refuses to list them.
  const names = (await project.workspaces().catch(() => [])).filter((name) => name !== project.workspace);
  // On most other backends, reading a workspace that has no state yet would create one.
  if (!["local", "s3"].includes(project.backend?.type ?? "local")) return names;
  const inDefault = names.includes("default") ? await project.pullState("default").catch(() => "") : "";
  return names.filter((name) => name !== "default" || /"mode": ?"managed"/.test(inDefault));
}

/** A state file is often a copy, and an apply since then shows only in the backend. */
async function currentRevision(run: Run, project: TerraformProject, file: string | undefined): Promise<Revision> {
  const { lineage, serial } = readState(await stateText(run, project, file));
  if (file === undefined) return { lineage, serial };
  const backend = readState(await stateText(run, project, undefined));
  return { lineage, serial: backend.lineage === lineage ? Math.max(serial, backend.serial) : serial };
}

function refuseEmpty(
  snapshot: Snapshot,
  project: TerraformProject,
  others: readonly string[],
  file: string | undefined,
): void {
  if (isDeployed(snapshot)) return;
  if (file !== undefined)
    throw refusal(
      "not-deployed",
      `The state in ${file} is empty, so nothing is deployed.`,
      "Name the state of a deployed project.",
    );
  const instead =
    others.length > 0
      ? `name another workspace with --workspace (${others.join(", ")})`
      : "name its state with --state";
  throw refusal(
    "not-deployed",
    `${project.dir} has no state in the workspace "${project.workspace}", so nothing is deployed.`,
    `Apply it first, or ${instead}.`,
  );
}

/** Opens a project through its own CLI, until the command ends. */
export function openWith(run: Run, dir: string, options: ReadOptions): Promise<TerraformProject> {
  const { workspace, owned, withoutBackend, backendConfig, backendSettings: backend } = options;
  const env = { ...run.env, ...earlyEnv(options) };
  const opening = openProject(dir, {
    workspace,
    owned,
    withoutBackend,
    backendConfig,
    backend,
    varFiles: varFiles(options),
    env,
    signal: run.signal,
  });
  run.atEnd(async () => (await opening.catch(() => undefined))?.close());
  return run.engine(opening);
}

/** Reads a project's configuration, providers and state, through its own CLI. */
export async function loadProject(run: Run, dir: string, given: ReadOptions): Promise<LoadedProject> {
  const flagged = { ...given, flags: [...flagsFromEnv(run.env, dir), ...(given.flags ?? [])] };
  const project = await openWith(run, dir, flagged);
  // The backend is asked while the providers load. A mistake in the configuration is still told first.
  const pulling = run.engine(stateText(run, project, given.state));
  const listing = run.engine(otherWorkspaces(project));
  const providers = await loadProviders(run, project);
  const configuration = await loadModules(project, providers);
  const held = await readWorkspaceVariables(project, { env: run.env, signal: run.signal });
  // `inspect` goes on without the values that it is not given.
  const known = given.mayBeEmpty && !given.owned ? held.filter(({ value }) => value !== undefined) : held;
  const options = held.length > 0 ? withWorkspaceVariables(flagged, configuration.root, known, run.env) : flagged;
  const stored = readState(await pulling, (source) => providers.get(providerType(source))?.schemas);
  const others = await listing;
  if (!options.mayBeEmpty) refuseEmpty(stored, project, others, options.state);

  const old = managedInstances(stored).filter(({ raw }) => raw).length;
  const notes: Diagnostic[] = [];
  const unread = `Only the workspace "${project.workspace}" was read. The others are: ${others.join(", ")}.`;
  if (others.length > 0) notes.push(note("other-deployments", unread));
  const upgraded = `The state of ${old} resources was written for an older provider. It was upgraded, as the next apply would have done.`;
  if (old > 0) notes.push(note("state-upgraded", upgraded));
  const [snapshot, moduleVersions] = [await upgradeState(run, stored, providers), await moduleVersionsOf(project)];
  return { project, options, configuration, providers, notes, snapshot, moduleVersions };
}

/** A file system that remembers which files were read or found, and which were looked for in vain. */
function watching(project: TerraformProject, reads: Set<string>, misses: Set<string>): FileSystem {
  const { dir } = project;
  const fs = located(project);
  const seen = (path: string): void => void reads.add(portablePath(dir, path));
  return {
    ...fs,
    onRelative: (path) => void (fs.kind(path) || misses.add(portablePath(dir, path))),
    read(path) {
      seen(path);
      return fs.read(path);
    },
    kind(path) {
      const kind = fs.kind(path);
      if (kind === "file") seen(path);
      return kind;
    },
  };
}

/** Evaluates the configuration against the state. Only expressions put marks on what it gives. */
export function evaluateLoaded(
  run: Run,
  { project, options, configuration, providers, snapshot }: LoadedProject,
): Pick<EvaluatedProject, "variables" | "evaluated"> & Record<"reads" | "misses", ReadonlySet<string>> {
  const { dir, engine, workspace } = project;
  const variables = readVariables(configuration.root, dir, options, run.env);
  concealValues(run, variables.values());
  const states = new Map(
    snapshot.instances.flatMap((each) => (each.raw || each.deposed ? [] : [[formatAddress(each.address), each.value]])),
  );
  const [reads, misses] = [new Set<string>(), new Set<string>()];
  const evaluated = evaluateConfiguration({
    configuration,
    variables,
    workspace,
    dir,
    fs: watching(project, reads, misses),
    registry: engine.registry,
    providerSchema: (source) => providers.get(providerType(source))?.schemas.provider.block,
    resourceSchema: (source, mode, type) => schemaOf(providers, source, { mode, type })?.block,
    state: ({ address }) => states.get(formatAddress(address)),
    callProvider: (source, name, args) => callProviderFunction(source, dir, name, args),
  });
  return { variables, evaluated, reads, misses };
}

const SECRET_KEY = "This resource's keys come from a secret. A key is part of a name, and cannot be hidden.";

/** Works out the arguments of each instance, and marks every value that is known to be secret. */
export function evaluateProject(run: Run, deployed: LoadedProject): EvaluatedProject {
  const { project, options, configuration, providers, snapshot, notes } = deployed;
  const { dir, engine, workspace } = project;
  const { variables, evaluated, reads, misses } = evaluateLoaded(run, deployed);
  const marked = markSecrets({ snapshot, providers, variables, evaluated });
  concealKnown(run, marked.secrets);

  const keyed = evaluated.instances.flatMap(({ secretKey, resource: { range } }) =>
    secretKey ? note("secret-key", SECRET_KEY, "", { range: { file: range.file, line: range.line } }) : [],
  );
  const unfiled = new Map(
    unfiledNames(configuration.root, options, run.env).map((name) => [name, variables.get(name)!]),
  );
  const state = options.state && resolve(options.state);
  const given = { variables: unfiled, state };
  return {
    ...marked,
    dir,
    engine,
    workspace,
    providers,
    configuration,
    variables,
    givenVariables: unfiled,
    privateVariables: new Set([...unfiled.keys(), ...namesInIgnoredFiles(dir, options)]),
    locate: project.locate,
    moduleVersions: deployed.moduleVersions,
    graph: dependencyGraph(configuration, engine.registry),
    reads: [...reads].sort(),
    misses: [...misses].sort(),
    notes: [...notes, ...absoluteWriteNotes(dir, evaluated), ...keyed],
    plan: () => run.engine(options.owned ? project.plan(given) : dryRun(run, project, configuration, given)),
    currentRevision: () => currentRevision(run, project, state),
  };
}

/** How to read one root of a request, with what an earlier migration recorded of it. */
export function readOptions(request: SourceRequest, folder: string): ReadOptions {
  const { variables, backend, state = request.state } = request.recorded?.get(folder) ?? {};
  const { workspace, flags, backendConfig } = request;
  return { workspace, flags, backendConfig, recorded: variables, backendSettings: backend, state };
}
