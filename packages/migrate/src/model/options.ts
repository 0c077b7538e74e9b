import type { RunOptions } from "../run/run.ts";
import type { VariableFlag } from "../engines/terraform/variables.ts";

export interface MigrateOptions extends RunOptions {
  /** A deployed Terraform or OpenTofu project, a cdktf or cdktn app, the `cdktf.out` of one, or a Pulumi project. */
  readonly dir: string;
  /** A new or empty folder. */
  readonly out: string;
  /** The default is `pulumi`. A cdktf app or a Pulumi stack moves to `terraform`. */
  readonly to?: "pulumi" | "terraform" | undefined;
  /** By default, the folder's files tell. */
  readonly from?: "terraform" | "cdktf" | "pulumi" | undefined;
  /** The stacks of a cdktf app to move. The default is all. */
  readonly only?: readonly string[] | undefined;
  /** Lets a Terraform target keep secrets in a local state, and in a variables file. */
  readonly allowPlaintextState?: boolean | undefined;
  readonly workspace?: string | undefined;
  /** The default is `dev`. */
  readonly stack?: string | undefined;
  readonly state?: string | undefined;
  readonly flags?: readonly VariableFlag[] | undefined;
  readonly backend?: string | undefined;
  readonly secretsProvider?: string | undefined;
  /** What runs the providers under Pulumi. The default is `hosted`. */
  readonly providers?: "hosted" | "bridge" | "official" | undefined;
  /** Files that `pulumi package get-mapping terraform PLUGIN` printed, each in place of asking that plugin. */
  readonly mappings?: readonly string[] | undefined;
  /** From Pulumi: `PACKAGE=NAMESPACE/NAME[@VERSION]`, the Terraform provider to use for a package. */
  readonly providerSources?: readonly string[] | undefined;
  /** The default is true. */
  readonly verify?: boolean | undefined;
}
