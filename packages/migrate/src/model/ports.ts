// The interfaces between the pipeline and a source or a target.
import type { Instance } from "@iac-interop/core-resources/internal";
import type { Diagnostic } from "./diagnostic.ts";
import type { ConfigurationCode, Estate, Forms, Root } from "./estate.ts";
import type { StackRecord, TargetRecord, WorkspaceManifest } from "./manifest.ts";
import type { Edges, Revision, TargetObservation } from "./observation.ts";
import type { MigrateOptions } from "./options.ts";
import type { EvaluatedProject, ProjectFiles } from "./project.ts";
import type { Report } from "./report.ts";

/** A tool that a deployment can move from. Only a `StateStore` writes to the source or to its backend. */
export interface Source {
  /** How a message names it, such as "a cdktf app". */
  readonly title: string;
  /** Whether a path is this tool's. The options can decide for a folder that has two tools' files. */
  detect(path: string, options: Partial<MigrateOptions>): Promise<boolean>;
  /** A reader for each form in which it can give its code. */
  readonly read: {
    readonly [F in keyof Forms]?: (run: Run, dir: string, request: SourceRequest) => Promise<Estate<Forms[F]>>;
  };
  /** Reads a root's code alone, with no state. Without this, the code comes from `read`. */
  readCode?(run: Run, dir: string): Promise<ProjectFiles>;
  /** Opens the state of each root of an earlier migration, by its folder. Only `retire` and `rollback` write to these. */
  openStates(run: Run, dir: string, request: SourceRequest): Promise<ReadonlyMap<string, StateStore>>;
  /** Lists what is at a path, even if that cannot be migrated. `assess` says what a target would refuse or note. */
  inspect(run: Run, path: string, request: SourceRequest, assess: Assess): Promise<Inspection>;
}

export interface SourceRequest extends Omit<MigrateOptions, "dir" | "out"> {
  /** The repository that the source is a part of, if it moves as one. */
  readonly repository?: string | undefined;
  /** In `verify`, what the migration recorded, by the folder of each root. */
  readonly recorded?: ReadonlyMap<string, RecordedRoot>;
}

export interface RecordedRoot {
  /** The project that was written for the root. */
  readonly dir: string;
  /** The values that its variables had from flags and the environment, as JSON text. */
  readonly variables: ReadonlyMap<string, string>;
  readonly addresses: Root["addresses"];
  readonly backend: Root["backend"];
  /** A backup to read in place of its state, which has been retired. */
  readonly state?: string | undefined;
}

/** A state as its backend has it at one moment. */
export interface StoredState {
  readonly revision: Revision;
  /** The whole state, with its secrets in clear. */
  readonly text: string;
  /** If the state has been retired, the name of its backup. */
  readonly backup: string | undefined;
  /** It has been retired, and has kept its outputs. */
  readonly isMirrored?: boolean;
}

/** What a target needs in order to write a retired Terraform state's outputs. `config` may hold credentials. */
export interface MirroredState {
  readonly engine: string;
  readonly backend: string;
  readonly config: Readonly<Record<string, unknown>>;
  readonly workspace: string;
  readonly encryption?: string | undefined;
  readonly backup: string;
}

/** One state in its backend. A write fails if the state is no longer `current`. */
export interface StateStore {
  /** How a message names it. */
  readonly title: string;
  read(): Promise<StoredState>;
  /** How another program reaches it, if its outputs can be mirrored. */
  readonly access?: Omit<MirroredState, "encryption" | "backup">;
  /** Replaces the state with one that has no resource, names the backup, and makes any plan fail. Its outputs go too by default. */
  retire(current: StoredState, backup: string, keepsOutputs?: boolean): Promise<void>;
  restore(current: StoredState, text: string): Promise<void>;
}

/** A project that is not deployed has no values to evaluate, so then only its configuration is given. */
export type Assess = (
  project: EvaluatedProject | Pick<EvaluatedProject, "dir" | "workspace" | "configuration" | "providers">,
) => Promise<Diagnostic[]>;

export type Inspection = Pick<Report, "source" | "resources" | "outputs" | "blocks" | "diagnostics">;

/** A tool that a deployment can move to. */
export interface Target<F extends keyof Forms = keyof Forms> {
  readonly title: string;
  readonly form: F;
  /** Starts a migration into the folder `out`. It refuses bad options before the source is read. */
  begin(run: Run, out: string, options: MigrateOptions): Promise<Translator<Forms[F]>>;
  /** Starts a migration that adds a stack to such a project, and changes none of its code. `record` is another stack's. */
  addStack?(run: Run, out: string, options: MigrateOptions, record: TargetRecord): Promise<Translator<Forms[F]>>;
  /** Opens the folder that a repository moves into. It refuses bad options, and writes nothing yet. It records its own part in `manifest`. */
  openWorkspace?(
    run: Run,
    out: string,
    manifest: WorkspaceManifest,
    options: Partial<MigrateOptions>,
  ): Promise<Workspace>;
  /** Makes each update of a stack keep a retired state's outputs current. Without `state`, it ends that. */
  mirror?(run: Run, dir: string, record: TargetRecord, state: MirroredState | undefined): Promise<void>;
  /** Opens a project that an earlier migration wrote in `dir`. */
  open(run: Run, dir: string, root: Root<Forms[F]>, record: TargetRecord): Promise<MigratedStack>;
  /** Reads these secret variables from such a project, as JSON text. It leaves out those that the project lacks. */
  readSecrets(run: Run, dir: string, stack: StackRecord, names: readonly string[]): Promise<Map<string, string>>;
  /** Gives the function that makes such a project forget its resources, or undefined if it has forgotten them. */
  forgetting(run: Run, dir: string, record: TargetRecord): Promise<(() => Promise<void>) | undefined>;
}

/** Whether a state's place is that of a stack of the estate. */
export type IsLinked = (place: string) => boolean;

/** By the name of each remote state that a stack reads from the estate, the stack that has taken it over, if one has. */
export type Links = ReadonlyMap<string, TargetRecord | undefined>;

/** The target's side of a repository: a project for each root, and what they share. */
export interface Workspace {
  /** The paragraphs of `MIGRATION.md` on using it. */
  readonly usage: readonly string[];
  hasProject(root: string): boolean;
  /**
   * Writes a project with no stack for each root, and installs them. `callers` will move later, and call the same
   * modules. It gives the error of each root that cannot be translated.
   */
  writeProjects(
    run: Run,
    tx: Transaction,
    roots: readonly Root<ConfigurationCode>[],
    callers: readonly ProjectFiles[],
    isLinked: IsLinked,
  ): Promise<ReadonlyMap<string, unknown>>;
  /** Starts the work that the stacks of these projects share. */
  prepare(run: Run, projects: readonly string[]): Promise<void>;
  addStack(
    run: Run,
    root: string,
    stack: string,
    links: Links,
    isLinked: IsLinked,
  ): Promise<Translator<ConfigurationCode>>;
  /** Makes a stack's config name the producers that have moved, and no others. */
  link(reader: TargetRecord, links: Links): Promise<void>;
  /** Deletes the config of a stack that has been rolled back, so that it can move again. */
  removeConfig(stack: TargetRecord): Promise<void>;
}

export interface Translator<Code> {
  /** Works out a root's project, or throws every refusal. It writes nothing. */
  translate(root: Root<Code>, estate: Estate<Code>): Promise<Translation>;
  /** The parts of `MIGRATION.md` that are about the target. `remarks` is what the source says of the new code. */
  guide(report: Report, remarks: string): TargetGuide;
}

/** One root's project, ready to be written. */
export interface Translation {
  readonly record: TargetRecord;
  readonly notes: readonly Diagnostic[];
  /** The variables that the project keeps as secrets, each with the text that it stores. */
  readonly secretVariables: ReadonlyMap<string, string>;
  /** The dependencies that the project has whatever its variables are. It may lack the source's others. */
  readonly firmEdges: Edges;
  write(tx: Transaction): Promise<void>;
  /** Imports the whole state. Nothing is written to the target after this. */
  importState(tx: Transaction): Promise<MigratedStack>;
}

/** A project that has its code and its state. */
export interface MigratedStack {
  readonly notes: readonly Diagnostic[];
  /** The organization or the user that has the stack, in a hosted backend. */
  readonly owner?: string | undefined;
  /** The target's name for a resource, such as its URN. */
  nameOf(instance: Instance): string;
  /** Reads the state and runs a dry run, through the target's own CLI. It changes neither code nor state. */
  observe(options?: { readonly stateOnly: true }): Promise<TargetObservation>;
}

export interface SourceGuide {
  /** The words after "Migration" in the title. */
  readonly subject: string;
  /** The words after "moved from". */
  readonly origin: string;
  /** What the owner should know of the code that was made from this source. */
  readonly remarks: string;
  /** What the new code has lost of the source's, although it deploys the same. */
  readonly loss?: string;
  /** The heading for a column of the source's names. */
  readonly heading: string;
}

export interface TargetGuide {
  /** The paragraphs and sections that follow "Use it". */
  readonly usage: readonly string[];
  readonly heading: string;
}

export interface Seconds {
  readonly total: number;
  /** The time during which some other program was running. */
  readonly engines: number;
}

/** What the steps of one command share. */
export interface Run {
  readonly env: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
  progress(message: string): void;
  /** Registers work that another program does. The work is timed, and is ended and awaited before any clean-up. */
  engine<T>(work: Promise<T>): Promise<T>;
  /** Adds a clean-up. The last one added runs first, and `stuck` says that one before it has failed. */
  atEnd(action: (failed: boolean, stuck: boolean) => Promise<void>): void;
  /** Has the clean-ups undo the command's work, although it gives a result. */
  undo(): void;
  /** Keeps these texts out of every message from here on. */
  conceal(secrets: Iterable<string>): void;
  /** Makes every message show `original` in place of `copy`, the path of a working copy. */
  alias(copy: string, original: string): void;
  redact(text: string): string;
  seconds(): Seconds;
  /** Runs a part of the command that has its own clean-ups, and fails or is undone by itself. `label` starts its messages. */
  nested<T>(label: string, work: (run: Run) => Promise<T>): Promise<T>;
  /** Makes something once for the whole command. `make` gets the outermost run, so that it lasts as long. */
  once<T>(key: string, make: (run: Run) => Promise<T>): Promise<T>;
}

/** Writes files, and undoes only its own work if the command fails. It is safe in a folder that holds other files. */
export interface Transaction {
  /** Announces that these absolute paths will be made or changed, as by another program, and makes their folders. */
  claim(...paths: string[]): Promise<void>;
  /** Writes files by their paths in `dir`. */
  write(dir: string, files: Iterable<readonly [string, string | Uint8Array]>, mode?: number): Promise<void>;
  /** Adds the undoing of something that is no file. `byHand` are the commands for a user whose process was killed. */
  onFailure(undo: () => Promise<unknown>, byHand: readonly string[]): Promise<void>;
}
