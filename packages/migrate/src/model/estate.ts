// What a source gives and a target takes. All of it is in Terraform's terms, whichever tool it came from.
import type { Snapshot } from "@iac-interop/core-resources";
import type { Instance } from "@iac-interop/core-resources/internal";
import type { Json, Type, Value } from "@iac-interop/core-values";
import type { CompileOptions } from "@iac-interop/hcl-to-pulumi/internal";
import type { Block } from "@iac-interop/hcl/internal";
import type { EngineName } from "@iac-interop/tf-bridge/internal";
import type { Diagnostic } from "./diagnostic.ts";
import type { StackRecord } from "./manifest.ts";
import type { Edges, Lifecycle, Revision, SourcePlan } from "./observation.ts";
import type { MigrateOptions } from "./options.ts";
import type { SourceGuide } from "./ports.ts";
import type { EvaluatedProject, KnownSecrets } from "./project.ts";
import type { Report, ResourceReport } from "./report.ts";

/** Everything that moves together. */
export interface Estate<Code> {
  /** The source's folder. */
  readonly dir: string;
  readonly selection: Selection;
  /** Each root comes after the roots that it reads. */
  readonly roots: readonly Root<Code>[];
  /** The parts of `MIGRATION.md` that are about the source. */
  guide(report: Report): SourceGuide;
}

/** The options with which `verify` can read the same estate again. The paths are absolute. */
export interface Selection extends Pick<
  MigrateOptions,
  "workspace" | "stack" | "backend" | "providerSources" | "keepConstructs"
> {
  readonly state?: string | undefined;
  readonly varFiles?: readonly string[] | undefined;
  readonly mappings?: readonly string[] | undefined;
  /** The files of `--backend-config`, and those of its settings that cannot be a credential. */
  readonly backendConfig?: readonly string[] | undefined;
}

/** One configuration, which becomes one project. */
export interface Root<Code = unknown> {
  /** Its project's folder in the output. It is empty for a source that only ever has one root. */
  readonly folder: string;
  /** The name for its project. */
  readonly name: string;
  /** The CLI that reads its Terraform side, whether that is the source or the target. */
  readonly engine: EngineName;
  readonly code: Code;
  readonly deployment: Deployment;
  /** By the address of each `terraform_remote_state` that reads another root of the estate, that root. */
  readonly links: ReadonlyMap<string, Root>;
  /** Where its state is, as one text. */
  readonly place?: string | undefined;
  /** The Terraform states that it reads. */
  readonly remoteStates?: readonly RemoteStateRead[];
  /** The settings that encrypt its state, with their keys in clear. */
  readonly encryption?: string | undefined;
  /** The names of all that the source knows to read its state, whether or not they move. */
  readonly readers?: readonly string[];
  /** Where the source keeps its state, if its next `init` could name another place. */
  readonly backend?: StackRecord["backend"];
  /** The address that the source chose for each of its own names, where a later run must choose the same. */
  readonly addresses?: Readonly<Record<string, string>>;
  readonly notes: readonly Diagnostic[];
}

/** One instance of a `terraform_remote_state`, or one Terragrunt dependency. */
export interface RemoteStateRead {
  /** Its name in the program. */
  readonly name: string;
  /** The address of its block. */
  readonly block: string;
  readonly place: string;
  /** The type of its `outputs`. */
  readonly outputs: Type;
}

/** What is deployed from a root. The checks compare the target with this, so it has the addresses of the new project. */
export interface Deployment {
  readonly origin: Report["source"];
  readonly revision: Revision;
  readonly snapshot: Snapshot;
  /** Each managed resource that the source's code declares, by its address. */
  readonly declared: ReadonlyMap<string, Lifecycle>;
  /** What each block depends on, however indirectly. */
  readonly edges: Edges;
  /** The blocks that change on every run, because they are tainted or call a function such as `timestamp()`. */
  readonly restless: ReadonlySet<string>;
  readonly secrets: KnownSecrets;
  /** The names and keys that a target has to write, even if a short secret happens to equal one. */
  readonly names: ReadonlySet<string>;
  /** The files that are themselves deployed objects, and so may hold a secret. */
  readonly managedFiles: ReadonlySet<string>;
  readonly givenVariables: ReadonlyMap<string, Value>;
  readonly privateVariables: ReadonlySet<string>;
  /** Each resource as a report lists it, under the source's own name. `instance` has every known secret marked. */
  readonly resources: readonly (ResourceReport & { readonly instance: Instance })[];
  readonly outputs: Report["outputs"];
  /** Runs the source's own dry run. */
  plan(): Promise<SourcePlan>;
  currentRevision(): Promise<Revision>;
}

/** The two forms in which a source can give a root's code. A route exists where a target takes a form that a source gives. */
export interface Forms {
  readonly configuration: ConfigurationCode;
  readonly hcl: HclCode;
}

/** A root's code for a target that compiles it. */
export interface ConfigurationCode {
  readonly project: EvaluatedProject;
  /** What the program is compiled from, where a tool around Terraform gives `project` a part of its code. */
  readonly compiled?: Pick<EvaluatedProject, "configuration" | "variables">;
  /** The app that the project runs, in place of a compiled program. */
  readonly app?: KeptApp;
  /** A hash of `compiled`'s own part. */
  readonly wiring?: string;
  /** The folder at which the path of a local state starts. The default is the project's. */
  readonly statesStart?: string;
  /** The components that blocks go under, by address. */
  readonly grouping?: CompileOptions["grouping"];
  /** The dependencies that are sure to carry a value, if they are to come from other code than `project` has. */
  readonly firmEdges?: Edges;
}

/** A cdktf app, as one of its stacks needs it. */
export interface KeptApp {
  readonly dir: string;
  /** Its local modules that are outside that folder. */
  readonly outside: readonly string[];
  /** What it synthesized for the stack. */
  readonly json: Json;
  /** The constructs that the stack's `moved` blocks lead to. The source has applied those. */
  readonly movedPaths: readonly string[];
  /** Where `init` has put the stack's modules. */
  readonly dataDir: string;
}

/** A root's code for a target that writes it out as HCL. */
export interface HclCode {
  readonly blocks: readonly PlacedBlock[];
  /** The values of the variables that need one. The sensitive ones are marked. */
  readonly variables: ReadonlyMap<string, Value>;
  /** The name of the file for the plain values, if it is not the usual one. */
  readonly valuesFile?: string;
  /** Files and local modules to copy from the source. */
  readonly copies: readonly Copy[];
  /** Files that the source has made, by their path in the new project. */
  readonly assets: ReadonlyMap<string, { readonly bytes: Uint8Array; readonly secret: boolean }>;
  /** A folder that has the lock file and the installed providers. */
  readonly providersDir: string;
  /** The state to import, with only the marks that Terraform stores. Without `outputs`, the configuration gives them. */
  readonly state: Omit<Snapshot, "outputs"> & Partial<Pick<Snapshot, "outputs">>;
}

/** A top-level block, and the name of the file that it goes in. */
export interface PlacedBlock {
  readonly block: Block;
  readonly file: string;
}

export interface Copy {
  /** An absolute path. */
  readonly from: string;
  /** A path in the new project, with forward slashes. */
  readonly to: string;
  /** Git must not take it, because it holds a secret or was ignored in the source. */
  readonly isIgnored: boolean;
}
