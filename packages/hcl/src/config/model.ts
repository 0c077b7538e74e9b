import type { Type, Value } from "@iac-interop/core-values";
import type { Path } from "@iac-interop/core-values/internal";
import type { Attribute, Body, Comments, Expression, Range, Reference } from "../syntax/ast.ts";

export interface Configuration {
  readonly root: Module;
  /** Every module once, the root first. */
  readonly modules: readonly Module[];
}

/**
 * One source folder, with its override files merged in. Every map is in source order. Downloaded copies of a module
 * that never uses `path.module` are one Module, whose `dir` is that of the first.
 */
export interface Module {
  /** As `path.module` gives it: relative to the root module's folder, with forward slashes. The root is ".". */
  readonly dir: string;
  readonly files: readonly SourceFile[];
  readonly variables: ReadonlyMap<string, Variable>;
  readonly locals: ReadonlyMap<string, Local>;
  readonly outputs: ReadonlyMap<string, Output>;
  /** By address: `aws_vpc.main`, `data.aws_region.current`, `ephemeral.random_password.db`. Holds those in checks too. */
  readonly resources: ReadonlyMap<string, Resource>;
  readonly calls: ReadonlyMap<string, ModuleCall>;
  /** By `name` or `name.alias`. */
  readonly providers: ReadonlyMap<string, ProviderConfig>;
  /** By local name. Holds the providers that are used without being declared too. */
  readonly requiredProviders: ReadonlyMap<string, RequiredProvider>;
  /** The bodies of `provider_meta` blocks, by local name. */
  readonly providerMeta: ReadonlyMap<string, ConfigBody>;
  readonly requiredVersions: readonly string[];
  /** A `cloud` block has the type "cloud". */
  readonly backend: { readonly type: string; readonly body: Body; readonly range: Range } | undefined;
  /** The body of the `encryption` block, if there is one. */
  readonly encryption: Body | undefined;
  readonly checks: readonly Check[];
  readonly moved: readonly Moved[];
  readonly imports: readonly Import[];
  readonly removed: readonly Removed[];
}

/** An override file is here only if it declares something of its own. Files are in the order that Terraform reads them: by name. */
export interface SourceFile {
  readonly name: string;
  /** Relative to the root module's folder. The `file` of every range in it. */
  readonly path: string;
  readonly text: string;
  /** In source order. The comments of a `locals` block go to its first local, and those of a `terraform` block to the next declaration. */
  readonly declarations: readonly Declaration[];
  readonly closingComments: readonly string[];
}

export type Declaration = Variable | Local | Output | Resource | ModuleCall | ProviderConfig | Check;

interface Declared<Kind extends string> {
  readonly kind: Kind;
  readonly name: string;
  readonly range: Range;
  readonly comments: Comments;
}

/** A `validation`, `precondition`, `postcondition` or `assert` block. */
export interface Condition {
  readonly condition: Expression;
  readonly errorMessage: Expression;
  readonly range: Range;
  readonly comments: Comments;
}

export interface Variable extends Declared<"variable"> {
  /** With its optional attributes and their defaults. Dynamic when no type is declared. */
  readonly type: Type;
  /** As written, for its comments and its order of attributes. */
  readonly typeExpression: Expression | undefined;
  /** Converted to the type, and not marked as secret. Undefined when the variable is required. */
  readonly default: Value | undefined;
  readonly defaultExpression: Expression | undefined;
  readonly description: string | undefined;
  readonly deprecated: string | undefined;
  readonly sensitive: boolean;
  readonly ephemeral: boolean;
  readonly nullable: boolean;
  readonly validations: readonly Condition[];
  /** For a root variable that a tool around Terraform computes from other states, that computation. No file declares it. */
  readonly supplied?: Expression | undefined;
}

export interface Local extends Declared<"local"> {
  readonly value: Expression;
}

export interface Output extends Declared<"output"> {
  readonly value: Expression;
  readonly description: string | undefined;
  readonly deprecated: string | undefined;
  readonly sensitive: boolean;
  readonly ephemeral: boolean;
  readonly dependsOn: readonly Reference[];
  readonly preconditions: readonly Condition[];
}

/** A body that a schema describes: without meta-arguments, and with its `dynamic` blocks taken apart. */
export interface ConfigBody {
  /** In source order. */
  readonly items: readonly (Attribute | NestedBlock | DynamicBlock)[];
  readonly closingComments: readonly string[];
  readonly range: Range;
}

export interface NestedBlock {
  readonly kind: "block";
  readonly type: string;
  readonly labels: readonly string[];
  readonly body: ConfigBody;
  readonly range: Range;
  readonly comments: Comments;
}

export interface DynamicBlock {
  readonly kind: "dynamic";
  readonly type: string;
  readonly forEach: Expression;
  /** The name that has `key` and `value` inside `labels` and `body`. */
  readonly iterator: string;
  readonly labels: Expression | undefined;
  /** The `content` block. */
  readonly body: ConfigBody;
  readonly range: Range;
  readonly comments: Comments;
}

/** `aws`, `aws.west`, or `aws.by_region[each.key]` for a provider with `for_each`. */
export interface ProviderRef {
  readonly name: string;
  readonly alias: string | undefined;
  readonly key: Expression | undefined;
  readonly range: Range;
}

export type ResourceMode = "managed" | "data" | "ephemeral";

export interface Resource extends Declared<"resource"> {
  readonly mode: ResourceMode;
  readonly type: string;
  /** Within its module, and the key in `Module.resources`. */
  readonly address: string;
  readonly count: Expression | undefined;
  readonly forEach: Expression | undefined;
  /** OpenTofu's `lifecycle { enabled }`: when false there is no instance, and references give null. */
  readonly enabled: Expression | undefined;
  /** As written, or else implied by the type's first word. */
  readonly provider: ProviderRef;
  readonly dependsOn: readonly Reference[];
  readonly lifecycle: Lifecycle;
  readonly provisioners: readonly Provisioner[];
  readonly connection: ConfigBody | undefined;
  readonly body: ConfigBody;
  /** The name of the `check` block that holds this data source. */
  readonly check: string | undefined;
}

export interface Lifecycle {
  /** Undefined when it is not written. */
  readonly createBeforeDestroy: boolean | undefined;
  readonly preventDestroy: boolean;
  /** `prevent_destroy`, where it refers to other values. */
  readonly preventDestroyIf: Expression | undefined;
  /** False if the object is only forgotten where it would be destroyed. */
  readonly destroy: boolean;
  /** A last step that is written as a string index is a `{ key }`, since that means more for an object than `.name`. */
  readonly ignoreChanges: "all" | readonly Path[];
  readonly replaceTriggeredBy: readonly Expression[];
  readonly preconditions: readonly Condition[];
  readonly postconditions: readonly Condition[];
}

export interface Provisioner {
  readonly type: string;
  readonly when: "create" | "destroy";
  readonly onFailure: "fail" | "continue";
  readonly connection: ConfigBody | undefined;
  readonly body: ConfigBody;
  readonly range: Range;
  readonly comments: Comments;
}

export interface ModuleCall extends Declared<"call"> {
  readonly source: string;
  readonly version: string | undefined;
  /** Its `dir` is the folder that the source resolved to. */
  readonly module: Module;
  readonly count: Expression | undefined;
  readonly forEach: Expression | undefined;
  readonly enabled: Expression | undefined;
  /** Undefined when there is no `providers` argument. */
  readonly providers: readonly { readonly child: ProviderRef; readonly parent: ProviderRef }[] | undefined;
  readonly dependsOn: readonly Reference[];
  readonly arguments: readonly Attribute[];
}

export interface ProviderConfig extends Declared<"provider"> {
  readonly alias: string | undefined;
  readonly forEach: Expression | undefined;
  readonly body: ConfigBody;
}

/** `host` is undefined when the source names none, because the default differs between Terraform and OpenTofu. */
export interface ProviderSource {
  readonly host: string | undefined;
  readonly namespace: string;
  readonly type: string;
}

export interface RequiredProvider {
  readonly name: string;
  readonly source: ProviderSource;
  readonly version: string | undefined;
  /** Only the aliases, without the local name. */
  readonly configurationAliases: readonly string[];
}

export interface Check extends Declared<"check"> {
  readonly data: Resource | undefined;
  readonly asserts: readonly Condition[];
}

export interface Moved {
  readonly from: Reference;
  readonly to: Reference;
  readonly range: Range;
}

export interface Import {
  readonly to: Expression;
  readonly id: Expression | undefined;
  readonly identity: Expression | undefined;
  readonly forEach: Expression | undefined;
  readonly provider: ProviderRef | undefined;
  readonly range: Range;
}

export interface Removed {
  readonly from: Reference;
  /** Undefined when it is not written. */
  readonly destroy: boolean | undefined;
  readonly provisioners: readonly Provisioner[];
  readonly range: Range;
}
