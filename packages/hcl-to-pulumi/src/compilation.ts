import { hasDynamicType } from "@iac-interop/core-values/internal";
import { dependencyGraph } from "@iac-interop/hcl";
import type { Declaration, Module, Resource } from "@iac-interop/hcl/internal";
import { pluginLayout, type PackageLayout, type PulumiPlugin } from "@iac-interop/pulumi-adapter/internal/state";
import type { Code } from "./code/code.ts";
import { commentWriter, type CommentWriter } from "./code/comments.ts";
import { camel, Names } from "./code/names.ts";
import { quote } from "./code/text.ts";
import { providerType } from "./declaration/installed.ts";
import { declarationOf, referencesOf } from "./declaration/references.ts";
import { WORKSPACE } from "./expression/reference.ts";
import type { CompileOptions } from "./program.ts";
import { ModuleInterface } from "./project/module-interface.ts";
import { STRING, timed } from "./shape/shape.ts";
import { COMPONENTS } from "./project/components.ts";
import { isRemoteState } from "./declaration/remote-state.ts";

/**
 * What is known of the whole program. A module is one function however often it is called, so what its parameters can
 * hold depends on every call. These facts only grow, and compiling repeats until they stop.
 */
export class Compilation {
  readonly options: CompileOptions;
  readonly comments: CommentWriter;
  /** The names that any file may import. */
  readonly names = new Names();
  /** The types of the providers that the program uses, each of which gets a generated package. */
  readonly packages: readonly string[];
  readonly interfaces = new Map<Module, ModuleInterface>();
  /** The declarations whose values must carry their exact types. */
  readonly exact = new Set<Declaration>();
  /** Secret literals of the source, with their config keys. */
  readonly secrets = new Map<string, string>();
  /** For each resource block, the order of replacement at each place where its module is called. */
  readonly createsFirst = new Map<Resource, boolean[]>();
  private readonly layouts = new Map<string, PackageLayout>();
  usesWorkspace = false;
  /** Whether a fact has grown since this was last cleared. */
  changed = false;

  constructor(options: CompileOptions) {
    this.options = options;
    this.comments = commentWriter(options.holdsSecret);
    this.names.take(WORKSPACE, WORKSPACE);
    if (options.grouping) this.names.take(COMPONENTS, COMPONENTS);
    const named = options.configuration.modules.flatMap((module) =>
      [
        ...[...module.resources.values()].flatMap((resource) => (isRemoteState(resource) ? [] : resource.provider)),
        ...module.providers.values(),
      ].map(({ name }) => providerType(module, name)),
    );
    const called = options.configuration.modules.flatMap((module) =>
      [...module.requiredProviders.values()]
        .filter(
          ({ name }) => name !== "terraform" && module.files.some(({ text }) => text.includes(`provider::${name}::`)),
        )
        .map(({ source }) => source.type),
    );
    this.packages = [...new Set([...named, ...called])].filter((type) => options.providers.has(type)).sort();
    for (const type of this.packages) this.sdk(type);
    for (const type of this.packages) this.generated(type);
    for (const module of options.configuration.modules.slice(1))
      this.interfaces.set(module, new ModuleInterface(this, module));
    for (const { resource, createBeforeDestroy } of dependencyGraph(options.configuration).values()) {
      this.createsFirst.set(resource, [...(this.createsFirst.get(resource) ?? []), createBeforeDestroy]);
    }
  }

  /** The name under which a provider's package is imported. */
  sdk(type: string): string {
    const name = this.official(type)?.mapping.package ?? type;
    return this.names.take(`sdk ${type}`, camel(name), camel(name, "sdk"));
  }

  /** The same for what is generated under `sdks/`, which is another thing only beside an official package. */
  generated(type: string): string {
    return this.official(type) ? this.names.take(`generated ${type}`, camel(this.sdk(type), "exact")) : this.sdk(type);
  }

  official(type: string): Extract<PulumiPlugin, { kind: "official" }> | undefined {
    const plugin = this.options.plugins?.get(type);
    return plugin?.kind === "official" ? plugin : undefined;
  }

  layout(type: string): PackageLayout {
    const { providers, plugins } = this.options;
    if (!this.layouts.has(type))
      this.layouts.set(type, pluginLayout(type, providers.get(type)!.schemas, plugins?.get(type)));
    return this.layouts.get(type)!;
  }

  /** A config key that no root variable has. */
  configKey(wanted: string): string {
    const taken = new Set([...this.options.configuration.root.variables.keys(), ...this.secrets.values()]);
    let key = wanted;
    for (let n = 2; taken.has(key); n++) key = `${wanted}_${n}`;
    return key;
  }

  liftSecret(text: string, label: string): Code {
    const key = this.secrets.get(text) ?? this.configKey(label.replace(/[^\w-]+/g, "_"));
    this.secrets.set(text, key);
    return {
      text: `tf.secretVariable(${quote(key)})`,
      shape: timed(STRING, "output"),
      total: true,
      secret: true,
      hint: camel(key),
    };
  }

  /** Asks for exact types in a declaration, and in all that its value can come from. */
  requireExact(module: Module, declaration: Declaration): void {
    if (this.exact.has(declaration)) return;
    this.exact.add(declaration);
    this.changed = true;
    this.interfaces.get(module)?.forget();
    if (declaration.kind === "variable" && hasDynamicType(declaration.type)) {
      for (const caller of this.options.configuration.modules) {
        for (const call of caller.calls.values()) if (call.module === module) this.requireExact(caller, call);
      }
    }
    for (const reference of referencesOf(declaration)) {
      const source = declarationOf(module, reference);
      if (source?.kind === "local" || source?.kind === "variable") this.requireExact(module, source);
      if (source?.kind !== "call") continue;
      const named = source.module.outputs.get(String(reference.steps[1]));
      for (const output of named ? [named] : source.module.outputs.values()) this.requireExact(source.module, output);
    }
  }
}
