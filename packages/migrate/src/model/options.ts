export interface RunOptions {
  /** The whole environment for the engines. The default is this process's. */
  readonly env?: NodeJS.ProcessEnv | undefined;
  /** Stops the command, which undoes what it wrote and rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((message: string) => void) | undefined;
}

/** `--var NAME=VALUE`, or `--var-file FILE`. A later one wins. */
export type VariableFlag = { readonly var: string } | { readonly varFile: string };

/** Each option is the flag of the same name, which docs/cli.md describes. */
export interface MigrateOptions extends RunOptions {
  /** A deployed Terraform or OpenTofu project, a cdktf or cdktn app, the `cdktf.out` of one, a Pulumi project, or a repository. */
  readonly dir: string;
  /** A new or empty folder, or a Pulumi project that an earlier migration from Terraform wrote, to add a stack to. */
  readonly out: string;
  /** The default is `pulumi`. A cdktf app or a Pulumi stack can move to `terraform`. */
  readonly to?: "pulumi" | "terraform" | undefined;
  /** By default, the folder's files tell. */
  readonly from?: "terraform" | "cdktf" | "pulumi" | undefined;
  /** The estate file of the repository that `dir` is. Without one, its roots are discovered. */
  readonly estate?: string | undefined;
  /** How many stacks of a repository move at once. The default is the number of processors, up to 8. */
  readonly parallel?: number | undefined;
  /** The stacks of a cdktf app to move, or of a repository as `ROOT` or `ROOT/STACK`. The default is all. */
  readonly only?: readonly string[] | undefined;
  /** From cdktf to Pulumi: the app is copied, and each update runs it. */
  readonly keepConstructs?: boolean | undefined;
  /** Lets a Terraform target keep secrets in a local state, and in a variables file. */
  readonly allowPlaintextState?: boolean | undefined;
  /** Lets `source-clean` pass although both sides would replace or delete a resource. */
  readonly allowPendingChanges?: boolean | undefined;
  readonly workspace?: string | undefined;
  /** From Terraform: each is a file or `KEY=VALUE`, as `init -backend-config` takes it. */
  readonly backendConfig?: readonly string[] | undefined;
  /** The Pulumi stack. The default is `dev`. */
  readonly stack?: string | undefined;
  /** A file to read in place of the backend's state. */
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
  /** Whether to run the checks. The default is true. */
  readonly verify?: boolean | undefined;
}
