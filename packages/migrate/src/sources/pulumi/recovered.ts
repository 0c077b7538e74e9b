import type { Instance, ProviderAddress } from "@iac-interop/core-resources/internal";
import type { Value } from "@iac-interop/core-values";
import type { Block, Path } from "@iac-interop/core-values/internal";
import type { CheckpointResource } from "@iac-interop/pulumi-adapter/internal/state";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { KnownSecrets } from "../../model/project.ts";
import type { AssetFile } from "./assets.ts";

/** What an entry was given, in Terraform's terms. Resources are named by their new addresses. */
export interface Configured {
  readonly entry: CheckpointResource;
  readonly block: Block;
  /** Its arguments, with every secret marked. What is not set is null. */
  readonly config: Value;
  /** The resources that it depends on directly, or through its provider. */
  readonly needs: ReadonlySet<string>;
  /** By argument, the resources that it was computed from. A URN stands for one that does not move. */
  readonly origins: ReadonlyMap<string, ReadonlySet<string>>;
}

export interface RecoveredProvider extends Configured {
  readonly address: ProviderAddress;
  /** Its name in Terraform, such as `aws`. */
  readonly type: string;
}

export interface RecoveredResource extends Configured {
  readonly address: string;
  /** It has the marks that Terraform can keep: the schema's, and those of its arguments. */
  readonly instance: Instance;
  /** The same value, with every mark that is known for it. */
  readonly marked: Value;
  readonly provider: RecoveredProvider;
  /** The names of the components around it, the outermost first. */
  readonly components: readonly string[];
  readonly preventDestroy: boolean;
  readonly ignoreChanges: readonly Path[] | "all";
  /** The value in the outputs of a preview, where the plugin plans as Terraform does. */
  readonly planned?: (outputs: NonNullable<CheckpointResource["outputs"]>) => Value;
}

/** A whole stack in Terraform's terms. */
export interface RecoveredStack {
  readonly providers: readonly RecoveredProvider[];
  /** By address, each after those that it needs. */
  readonly resources: ReadonlyMap<string, RecoveredResource>;
  readonly outputs: ReadonlyMap<string, Value>;
  /** By path in the new project. */
  readonly assets: ReadonlyMap<string, AssetFile & { readonly secret: boolean }>;
  readonly secrets: KnownSecrets;
  readonly notes: readonly Diagnostic[];
}
