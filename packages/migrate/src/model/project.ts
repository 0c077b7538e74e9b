import type { Snapshot } from "@iac-interop/core-resources";
import type { Address, Instance, ProviderSchemas } from "@iac-interop/core-resources/internal";
import type { Value } from "@iac-interop/core-values";
import type { Configuration, EvaluatedConfiguration, ResourceDependencies } from "@iac-interop/hcl";
import type { FoundProvider, Plan } from "@iac-interop/tf-bridge";
import type { Engine } from "@iac-interop/tf-bridge/internal";
import type { KnownSecrets } from "../secrets/known.ts";

export interface InstalledProvider {
  /** `host/namespace/type`. */
  readonly address: string;
  readonly version: string;
  readonly schemas: ProviderSchemas;
  /** Absent for the one that is built in. */
  readonly found?: FoundProvider;
}

export type StateVersion = Pick<Snapshot, "lineage" | "serial">;

/** A deployed project as a target needs it. Every value carries all the secret marks that are known for it. */
export interface EvaluatedProject {
  readonly dir: string;
  readonly engine: Engine;
  readonly workspace: string;
  readonly snapshot: Snapshot;
  /** By type, such as `aws`. */
  readonly providers: ReadonlyMap<string, InstalledProvider>;
  readonly configuration: Configuration;
  readonly variables: ReadonlyMap<string, Value>;
  readonly evaluated: EvaluatedConfiguration;
  /** By the address of each block. */
  readonly graph: ReadonlyMap<string, ResourceDependencies>;
  /** The files that functions read, relative to `dir`, with forward slashes. */
  readonly reads: readonly string[];
  readonly secrets: KnownSecrets;
  readonly notes: readonly string[];
  /** The source's own dry run. */
  plan(): Promise<Plan>;
  /** Asks the backend again. */
  currentVersion(): Promise<StateVersion>;
}

export const providerType = (address: string): string => address.slice(address.lastIndexOf("/") + 1);

export const isManaged = ({ address }: { readonly address: Address }): boolean => address.mode === "managed";

export const managedInstances = (snapshot: Snapshot): Instance[] => snapshot.instances.filter(isManaged);
