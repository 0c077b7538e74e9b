import type { Value } from "@iac-interop/core-values";
import type { Block } from "@iac-interop/core-values/internal";
import type { Configuration, Module, ProviderConfig, Resource } from "../config/model.ts";
import type { FileSystem } from "../file-system.ts";

/** A number under `count`, a string under `for_each`. */
export type InstanceKey = number | string;

export type ModulePath = readonly { readonly name: string; readonly key?: InstanceKey }[];

export interface InstanceAddress {
  readonly module: ModulePath;
  readonly mode: "managed" | "data";
  readonly type: string;
  readonly name: string;
  readonly key?: InstanceKey;
}

export interface ProviderConfigAddress {
  /** The names of the module calls that lead to its block. */
  readonly module: readonly string[];
  /** `host/namespace/type` */
  readonly source: string;
  readonly alias?: string;
  readonly key?: InstanceKey;
}

export interface EvaluationOptions {
  readonly configuration: Configuration;
  /** From `resolveVariables`. */
  readonly variables: ReadonlyMap<string, Value>;
  readonly workspace: string;
  /** The root module's absolute path: `path.cwd`, and where the file functions start. */
  readonly dir: string;
  readonly fs: FileSystem;
  /** The host of a provider whose source names none, such as `registry.opentofu.org`. */
  readonly registry: string;
  /** `source` is a provider's full address. */
  readonly providerSchema: (source: string) => Block | undefined;
  readonly resourceSchema: (source: string, mode: "managed" | "data", type: string) => Block | undefined;
  /** An instance's value in state. Without one, references to it are unknown. */
  readonly state: (instance: ConfiguredInstance) => Value | undefined;
  /** Without it, or when it gives undefined, a provider's function gives an unknown. */
  readonly callProvider?: ((source: string, name: string, args: readonly Value[]) => Value | undefined) | undefined;
}

export interface ConfiguredInstance {
  readonly address: InstanceAddress;
  readonly resource: Resource;
  readonly provider: ProviderConfigAddress;
  /** Of the schema's type. It is marked where an expression was secret, and unknown where one is, as `timestamp()` is. */
  readonly config: Value;
  /** Its key, or that of a module around it, comes from a secret. */
  readonly secretKey: boolean;
}

export interface EvaluatedInstance extends ConfiguredInstance {
  /** The value of its `prevent_destroy`. */
  readonly preventDestroy: boolean;
  /** What `state` gave, with the marks of the schema and of `config` added. */
  readonly value: Value | undefined;
  /** For each of its block's provisioners, the settings as an object. One that cannot be evaluated is unknown. */
  readonly provisioners?: readonly Value[];
}

export interface EvaluatedProvider {
  readonly address: ProviderConfigAddress;
  /** Undefined for a provider that is used without a block. */
  readonly block: ProviderConfig | undefined;
  readonly config: Value;
  /** The arguments that refer to nothing, such as `region` or `assume_role.role_arn`. */
  readonly literals: readonly string[];
}

export interface EvaluatedModule {
  readonly path: ModulePath;
  readonly module: Module;
  readonly variables: ReadonlyMap<string, Value>;
  readonly outputs: ReadonlyMap<string, Value>;
}

export interface EvaluatedConfiguration {
  /** Managed resources and data sources. Ephemeral resources are left out, and references to them are secret unknowns. */
  readonly instances: readonly EvaluatedInstance[];
  readonly providers: readonly EvaluatedProvider[];
  /** Every module instance, each after its parent. The root is the first. */
  readonly modules: readonly EvaluatedModule[];
  /** The root module's. */
  readonly outputs: ReadonlyMap<string, Value>;
}
