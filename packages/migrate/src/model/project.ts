import type { Snapshot } from "@iac-interop/core-resources";
import type { Address, Instance, ProviderSchemas } from "@iac-interop/core-resources/internal";
import type { Value } from "@iac-interop/core-values";
import type { Schema } from "@iac-interop/core-values/internal";
import type { Configuration, EvaluatedConfiguration, ResourceDependencies } from "@iac-interop/hcl";
import type { FoundProvider, Plan } from "@iac-interop/tf-bridge";
import type { Engine } from "@iac-interop/tf-bridge/internal";
import type { Diagnostic } from "./diagnostic.ts";
import type { Revision } from "./observation.ts";

export interface InstalledProvider {
  /** `host/namespace/type`. */
  readonly address: string;
  readonly version: string;
  readonly schemas: ProviderSchemas;
  /** Its binary. The built-in provider has none. */
  readonly found?: FoundProvider;
}

/** A project's providers by type, such as `aws`. */
export type Providers = ReadonlyMap<string, InstalledProvider>;

/** The secrets of a deployment, as texts that must not be written in clear. */
export interface KnownSecrets {
  /** Each secret, with the name of the resource, variable or output that it comes from. */
  readonly origins: ReadonlyMap<string, string>;
  /** The secrets that count only as a whole value, because they are short or are also words of the project. */
  readonly wholeOnly: ReadonlySet<string>;
  /** Gives the secrets that stand anywhere in a text, apart from those of `wholeOnly`. */
  findInside(text: string): Set<string>;
  /** Whether a value's text is a secret, or holds one. */
  holds(text: string): boolean;
}

/** A Terraform project whose configuration has been evaluated against its state. Every known secret is marked. */
export interface EvaluatedProject {
  readonly dir: string;
  readonly engine: Engine;
  readonly workspace: string;
  readonly snapshot: Snapshot;
  readonly providers: Providers;
  readonly configuration: Configuration;
  readonly variables: ReadonlyMap<string, Value>;
  /** The variables whose values are in no file, because they came from a flag or the environment. */
  readonly givenVariables: ReadonlyMap<string, Value>;
  /** Those, and the variables from a file that git ignores. No value of theirs may go where git would take it. */
  readonly privateVariables: ReadonlySet<string>;
  readonly evaluated: EvaluatedConfiguration;
  /** What each block depends on, by its address. */
  readonly graph: ReadonlyMap<string, ResourceDependencies>;
  /** The files that functions read, relative to `dir`, with forward slashes. */
  readonly reads: readonly string[];
  /** The paths at which functions found nothing, in the same form. */
  readonly misses?: readonly string[];
  readonly secrets: KnownSecrets;
  readonly notes: readonly Diagnostic[];
  /** By the folder of a registry module, the version that is installed. */
  readonly moduleVersions: ReadonlyMap<string, string>;
  /** Which of these files git ignores, if `dir` is a copy that git does not know. */
  ignoredAmong?(files: readonly string[]): Set<string>;
  /** Where a path that starts from `dir` really is. A module that had to be downloaded is elsewhere. */
  locate(path: string): string;
  /** Runs the project's own `plan`. */
  plan(): Promise<Plan>;
  /** Asks the backend which state it has now. */
  currentRevision(): Promise<Revision>;
}

/** The last part of a provider's address: `aws` for `hashicorp/aws`. */
export const providerType = (address: string): string => address.slice(address.lastIndexOf("/") + 1);

export const isManaged = ({ address }: { readonly address: Address }): boolean => address.mode === "managed";

export const managedInstances = (snapshot: Snapshot): Instance[] => snapshot.instances.filter(isManaged);

export const isDeployed = (snapshot: Snapshot): boolean =>
  snapshot.instances.some(isManaged) || snapshot.outputs.size > 0;

/** The schema of a resource type or a data source. `source` is its provider's address. */
export function schemaOf(
  providers: Providers,
  source: string,
  { mode, type }: Pick<Address, "mode" | "type">,
): Schema | undefined {
  return providers.get(providerType(source))?.schemas[mode === "data" ? "dataSources" : "resources"].get(type);
}

/** Whether a configuration has a `terraform_data`, which only the built-in provider can run. */
export const usesBuiltIn = ({ modules }: Configuration): boolean =>
  modules.some(({ resources }) => [...resources.values()].some(({ type }) => type === "terraform_data"));

/** What is known of a project without its state or its variables. */
export type ProjectFiles = Pick<
  EvaluatedProject,
  "dir" | "configuration" | "providers" | "locate" | "reads" | "misses" | "moduleVersions" | "ignoredAmong"
>;
