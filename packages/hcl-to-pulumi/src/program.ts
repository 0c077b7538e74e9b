import type { ProviderSchemas } from "@iac-interop/core-resources/internal";
import type { Type, Value } from "@iac-interop/core-values";
import type { Configuration } from "@iac-interop/hcl";
import type { Range } from "@iac-interop/hcl/internal";
import type { PulumiPlugin } from "@iac-interop/pulumi-adapter/internal/state";
import type { ReferencedStack } from "./bind/declaration/remote-state.ts";
import type { Grouping } from "./bind/module/components.ts";
import type { ModuleLibrary, ModuleRecord } from "./library.ts";
import type { Defaults } from "./sdk/official.ts";

export interface ProgramProvider {
  /** Its full source address, such as `registry.opentofu.org/hashicorp/aws`. */
  readonly address: string;
  readonly version: string;
  readonly schemas: ProviderSchemas;
}

export interface CompileOptions {
  readonly configuration: Configuration;
  /** By provider type, such as `aws`. `terraform` is the one that has `terraform_data`. */
  readonly providers: ReadonlyMap<string, ProgramProvider>;
  /** The deployed values of the root variables. They go into stack config, and never into code. A dry run may lack some. */
  readonly variables: ReadonlyMap<string, Value>;
  /** Whether a text is, or holds, a known secret. Such a literal or variable becomes secret stack config. */
  readonly holdsSecret: (text: string) => boolean;
  readonly workspace: string;
  /** The source's absolute path, which `path.cwd` and `abspath` gave. */
  readonly sourceDir: string;
  /** The body of the root's `encryption` block, with values in place of its variables. It becomes secret stack config. */
  readonly stateEncryption?: string | undefined;
  /** The way from the new project to the source, where the path of a local state starts. The default is `sourceDir`. */
  readonly wayToSource?: string | undefined;
  /** The files and folders that the deployment reads, relative to the source, with forward slashes. */
  readonly reads: readonly string[];
  /** By the address of a `terraform_remote_state` in the root, the stack that its state becomes. */
  readonly stackReferences?: ReadonlyMap<string, ReferencedStack> | undefined;
  /** By the address of a `terraform_remote_state` in the root that reads another root of the estate, its outputs' types. */
  readonly linkTypes?: ReadonlyMap<string, ReadonlyMap<string, Type>> | undefined;
  /** The modules that this program shares with others. */
  readonly library?: ModuleLibrary | undefined;
  /** By the folder of a registry module, the version that is installed. */
  readonly moduleVersions?: ReadonlyMap<string, string> | undefined;
  /** For `compilePackage`: the modules of the version that the new one replaces, the one that is called first. */
  readonly renewed?: readonly ModuleRecord[] | undefined;
  /** For `compilePackage`: the module's name and its function's, and each path of its own with the folder that has those files. */
  readonly package?:
    | {
        readonly name: string;
        readonly symbol?: string | undefined;
        readonly mounts: readonly (readonly [string, string])[];
      }
    | undefined;
  /** The root variables that the running program gives, which may hold Outputs at any depth. */
  readonly inputs?: ReadonlySet<string> | undefined;
  /** By the address of a managed resource or a module call in the root, the components that it goes under. */
  readonly grouping?: ReadonlyMap<string, Grouping> | undefined;
  /** By provider type, the plugin of Pulumi's own that runs it. The others run on our host. */
  readonly plugins?: ReadonlyMap<string, PulumiPlugin> | undefined;
  /** By `type.name`, a resource's attributes that hold a secret of which such a plugin would not know. */
  readonly secretAttributes?: ReadonlyMap<string, readonly string[]> | undefined;
  /** By resource type and Pulumi's name, the provider's defaults where an official package has others. */
  readonly defaults?: ReadonlyMap<string, Defaults> | undefined;
}

/** Something in the source, and what there is to say about it. */
export interface Remark {
  /** Its kind, such as `unknown-function`. */
  readonly code: string;
  readonly message: string;
  /** The end of `message`, if that says what to do. */
  readonly advice?: string | undefined;
  readonly range: Range | undefined;
}

/** What differs between the deployments of one configuration. */
export type DeployedValues = Pick<
  CompileOptions,
  "variables" | "holdsSecret" | "workspace" | "reads" | "stateEncryption"
>;

/** What one stack needs beside the program. */
export interface StackSettings {
  /**
   * For each of `reads`, and each path that the source names, where the program looks for it. With `only`, the path is
   * a folder from which variables pick a file, and only the paths in it that match can be meant.
   */
  readonly copies: readonly { readonly from: string; readonly to: string; readonly only?: RegExp }[];
  /** The stack's config, in the project's namespace unless a key names another. Each value is the exact text to set. */
  readonly config: readonly {
    readonly key: string;
    readonly value: string;
    readonly secret: boolean;
    /** The text is JSON that Pulumi can store as structured config, and give back unchanged. */
    readonly isStructured?: boolean;
  }[];
}

/** It has the settings of the deployment that it was compiled from. */
export interface Program extends StackSettings {
  /** By path from the new project: `index.ts`, the other sources, and `sdks/`. */
  readonly files: ReadonlyMap<string, string>;
  /** The modules that have their file among these. */
  readonly modules: readonly ModuleRecord[];
  /** The source's folders in which the code does not tell which files it reads. `left-behind.txt` is for those that are not copied. */
  readonly openFolders: readonly string[];
  /** The settings for another deployment of the same configuration. */
  settingsOf(deployed: DeployedValues): StackSettings;
  /** The root variables that the program reads as secrets. */
  readonly secretVariables: readonly string[];
  /** Providers that have no block, by type. The program makes one of each at the root, named by its type. */
  readonly impliedProviders: readonly string[];
  /**
   * Direct dependencies between managed resources, by configuration address, that the program carries whatever the
   * variables are. Terraform also counts a reference whose value is not used, such as one in the other arm of a
   * conditional. Pulumi follows values, so such a dependency can be absent.
   */
  readonly firmEdges: ReadonlyMap<string, ReadonlySet<string>>;
  readonly notes: readonly Remark[];
}

/** A module that was compiled alone. */
export interface CompiledPackage extends Pick<Program, "files" | "modules" | "notes"> {
  /** The provider configurations that it needs from its caller, such as `aws` or `aws.west`. */
  readonly providers: readonly string[];
  /** The config keys from which it reads the secrets that its code held. */
  readonly secrets: readonly string[];
}

export function remark(range: Range, code: string, summary: string, advice?: string): Remark {
  return { code, message: advice ? `${summary} ${advice}` : summary, advice, range };
}

export function formatRemark({ message, range }: Remark): string {
  return range ? `${range.file}:${range.line}: ${message}` : message;
}

/** Everything in a configuration that cannot be compiled, at once. */
export class CompileError extends Error {
  override readonly name = "CompileError";
  readonly refusals: readonly Remark[];

  constructor(refusals: readonly Remark[]) {
    super(refusals.map(formatRemark).join("\n"));
    this.refusals = refusals;
  }
}
