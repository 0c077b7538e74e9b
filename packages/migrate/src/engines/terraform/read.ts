import { relative, resolve, sep } from "node:path";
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
import { readStateFile } from "@iac-interop/tf-bridge/internal";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Revision } from "../../model/observation.ts";
import type { Run } from "../../model/ports.ts";
import {
  type EvaluatedProject,
  isDeployed,
  managedInstances,
  type Providers,
  providerType,
  schemaOf,
} from "../../model/project.ts";
import { concealKnown, concealValues } from "../../secrets/known.ts";
import { markSecrets } from "../../secrets/mark.ts";
import { note, refusal } from "../../text/diagnostics.ts";
import { absoluteWriteNotes, dryRun } from "./dry-run.ts";
import { loadProviders, schemasForJson } from "./providers.ts";
import { upgradeState } from "./upgrade-state.ts";
import { earlyEnv, type GivenVariables, readVariables, unfiledNames, varFiles } from "./variables.ts";

export interface ReadOptions extends GivenVariables {
  readonly workspace?: string | undefined;
  /** A state file to read in place of the backend's. */
  readonly state?: string | undefined;
  /** Goes on with a project that is not deployed. */
  readonly mayBeEmpty?: boolean;
  /** The folder is a working copy or a new project, which `init` may write to. */
  readonly owned?: boolean;
}

/** A project's configuration, providers and state. Loading them needs no value for any variable. */
export interface LoadedProject extends Pick<EvaluatedProject, "configuration" | "snapshot" | "providers" | "notes"> {
  readonly project: TerraformProject;
  readonly options: ReadOptions;
}

async function stateText(run: Run, project: TerraformProject, file: string | undefined): Promise<string> {
  if (file !== undefined) return readStateFile(file);
  const text = await run.engine(project.pullState());
  return /\S/.test(text) ? text : '{"version":4}';
}

export async function loadModules(
  { dir, dataDir, engine }: TerraformProject,
  providers: Providers,
  fs = nodeFileSystem,
  keyOf = (key: string): string => key,
): Promise<Configuration> {
  const installed = new Map((await readModuleManifest(dataDir)).map(({ key, dir }) => [key, dir]));
  return loadConfiguration({
    fs,
    dir,
    engine: engine.name,
    installed: (key) => installed.get(keyOf(key)),
    schemas: schemasForJson(providers),
  });
}

/** Every backend lists `default`, so that one counts only if something is deployed in it. */
async function otherWorkspaces(project: TerraformProject): Promise<string[]> {
  // A backend that has no workspaces refuses to list them.
  const names = (await project.workspaces().catch(() => [])).filter((name) => name !== project.workspace);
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

/** Reads a project's configuration, providers and state, through its own CLI. */
export async function loadProject(run: Run, dir: string, options: ReadOptions): Promise<LoadedProject> {
  const env = { ...run.env, ...earlyEnv(options) };
  const opening = openProject(dir, {
    workspace: options.workspace,
    owned: options.owned,
    varFiles: varFiles(options),
    env,
    signal: run.signal,
  });
  run.atEnd(() =>
    opening.then(
      (project) => project.close(),
      () => {},
    ),
  );
  const project = await run.engine(opening);
  // The backend is asked while the providers load. A mistake in the configuration is still told first.
  const pulling = run.engine(stateText(run, project, options.state));
  const listing = run.engine(otherWorkspaces(project));
  const providers = await loadProviders(run, project);
  const configuration = await loadModules(project, providers);
  const stored = readState(await pulling, (source) => providers.get(providerType(source))?.schemas);
  const others = await listing;
  if (!options.mayBeEmpty) refuseEmpty(stored, project, others, options.state);

  const old = managedInstances(stored).filter(({ raw }) => raw).length;
  const notes: Diagnostic[] = [];
  const unread = `Only the workspace "${project.workspace}" was read. The others are: ${others.join(", ")}.`;
  if (others.length > 0) notes.push(note("other-deployments", unread));
  const upgraded = `The state of ${old} resources was written for an older provider. It was upgraded, as the next apply would have done.`;
  if (old > 0) notes.push(note("state-upgraded", upgraded));
  return { project, options, configuration, providers, notes, snapshot: await upgradeState(run, stored, providers) };
}

/** A file system that remembers which files were read or found. */
function watching(dir: string, reads: Set<string>): FileSystem {
  const seen = (path: string): void => void reads.add(relative(dir, path).replaceAll(sep, "/"));
  return {
    ...nodeFileSystem,
    read(path) {
      seen(path);
      return nodeFileSystem.read(path);
    },
    kind(path) {
      const kind = nodeFileSystem.kind(path);
      if (kind === "file") seen(path);
      return kind;
    },
  };
}

/** Evaluates the configuration against the state. Only expressions put marks on what it gives. */
export function evaluateLoaded(
  run: Run,
  { project, options, configuration, providers, snapshot }: LoadedProject,
): Pick<EvaluatedProject, "variables" | "evaluated"> & { reads: ReadonlySet<string> } {
  const { dir, engine, workspace } = project;
  const variables = readVariables(configuration.root, dir, options, run.env);
  concealValues(run, variables.values());
  const states = new Map(
    snapshot.instances.flatMap((each) => (each.raw || each.deposed ? [] : [[formatAddress(each.address), each.value]])),
  );
  const reads = new Set<string>();
  const evaluated = evaluateConfiguration({
    configuration,
    variables,
    workspace,
    dir,
    fs: watching(dir, reads),
    registry: engine.registry,
    providerSchema: (source) => providers.get(providerType(source))?.schemas.provider.block,
    resourceSchema: (source, mode, type) => schemaOf(providers, source, { mode, type })?.block,
    state: ({ address }) => states.get(formatAddress(address)),
    callProvider: (source, name, args) => callProviderFunction(source, dir, name, args),
  });
  return { variables, evaluated, reads };
}

const SECRET_KEY = "This resource's keys come from a secret. A key is part of a name, and cannot be hidden.";

/** Works out the arguments of each instance, and marks every value that is known to be secret. */
export function evaluateProject(run: Run, deployed: LoadedProject): EvaluatedProject {
  const { project, options, configuration, providers, snapshot, notes } = deployed;
  const { dir, engine, workspace } = project;
  const { variables, evaluated, reads } = evaluateLoaded(run, deployed);
  const marked = markSecrets({ snapshot, providers, variables, evaluated });
  concealKnown(run, marked.secrets);

  const keyed = evaluated.instances.flatMap(
    ({
      secretKey,
      resource: {
        range: { file, line },
      },
    }) => (secretKey ? note("secret-key", SECRET_KEY, "", { range: { file, line } }) : []),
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
    graph: dependencyGraph(configuration, engine.registry),
    reads: [...reads].sort(),
    notes: [...notes, ...absoluteWriteNotes(dir, evaluated), ...keyed],
    plan: () => run.engine(options.owned ? project.plan(given) : dryRun(run, project, configuration, given)),
    currentRevision: () => currentRevision(run, project, state),
  };
}
