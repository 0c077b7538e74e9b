import type { Instance } from "@iac-interop/core-resources/internal";
import type { Value } from "@iac-interop/core-values";
import type {
  PackageLayout,
  PluginMapping,
  PulumiPlugin,
  TypeLayout,
  WireObject,
} from "@iac-interop/pulumi-adapter/internal/state";
import type { PulumiCli } from "@iac-interop/pulumi-adapter/state";
import type { Diagnostic } from "../../../model/diagnostic.ts";
import type { PluginRecord } from "../../../model/manifest.ts";
import type { Run } from "../../../model/ports.ts";
import { type EvaluatedProject, type InstalledProvider, providerType } from "../../../model/project.ts";

/** What runs one Terraform provider under Pulumi: our host, Pulumi's bridge, or Pulumi's official package for it. */
export interface ProviderRunner {
  /** The plugin, as the compiler and the writer of checkpoints take it. Our host is their default, and has none. */
  readonly plugin: PulumiPlugin | undefined;
  /** Pulumi's names for the provider's types and attributes. */
  readonly layout: PackageLayout;
  /** The npm packages that the program needs for it, with their versions. */
  readonly dependencies: Readonly<Record<string, string>>;
  /** The layout of a resource type whose state Pulumi's bridge code stores. That code keeps less than Terraform does. */
  bridgedLayout(type: string): TypeLayout | undefined;
  /** Whether a resource has a name that its provider generated, which the plugin would otherwise generate anew. */
  hasGeneratedName(state: Value, config: Value, layout: TypeLayout): boolean;
  /** A resource's planned value, from its outputs in a preview. */
  plannedValue(outputs: WireObject, layout: TypeLayout): Value;
  /** Puts the provider's binary where it will be found once the source is gone. */
  keepBinary(env: NodeJS.ProcessEnv): Promise<void>;
}

/** The runner of each provider, by provider type. */
export type Runners = ReadonlyMap<string, ProviderRunner>;

export interface RunnerRequest {
  readonly run: Run;
  readonly cli: PulumiCli;
  readonly project: EvaluatedProject;
  /** What `--mapping` gave, by Pulumi package. */
  readonly mappings: ReadonlyMap<string, PluginMapping>;
  /** The notes on the choice are added to this list. */
  readonly notes: Diagnostic[];
}

/** One value of `--providers`. */
export interface ProviderMode {
  /** Finds the runner for a provider in a new migration, or refuses. */
  choose(provider: InstalledProvider, request: RunnerRequest): Promise<ProviderRunner>;
  /** The runner of a provider in the migrated project at `dir`. */
  restore(provider: InstalledProvider, record: PluginRecord, dir: string): Promise<ProviderRunner>;
}

/** The plugins of the providers that do not run on our host, by provider type. */
export const pluginsOf = (runners: Runners): Map<string, PulumiPlugin> =>
  new Map([...runners].flatMap(([type, { plugin }]) => (plugin ? [[type, plugin]] : [])));

export const runnerOf = (runners: Runners, { provider }: Pick<Instance, "provider">): ProviderRunner =>
  runners.get(providerType(provider.source))!;
