import type { Type } from "@iac-interop/core-values";
import { hasDynamicType } from "@iac-interop/core-values/internal";
import type { Configuration } from "@iac-interop/hcl";
import type { Declaration, Module, Variable } from "@iac-interop/hcl/internal";
import { type PackageLayout, pluginLayout, type PulumiPlugin } from "@iac-interop/pulumi-adapter/internal/state";
import { EMPTY_LIBRARY, type ModuleFacts, type ModuleRecord } from "../library.ts";
import type { CompileOptions } from "../program.ts";
import * as js from "../tree/build.ts";
import { camel, Names } from "../tree/names.ts";
import type { Origin, Ref, Sym } from "../tree/nodes.ts";
import type { Code } from "./code.ts";
import { isRemoteState, providerType } from "./declaration/installed.ts";
import {
  addressOfDeclaration,
  declarationOf,
  declarationsOf,
  deployedBehind,
  referencesOf,
} from "./declaration/references.ts";
import { replacementOrders, type ReplacementOrders } from "./declaration/replacement-order.ts";
import { WORKSPACE_FILE } from "./expression/reference.ts";
import { impliedTypes } from "./implied-types.ts";
import { COMPONENTS_FILE } from "./module/components.ts";
import { identitiesOf, type ModuleIdentity } from "./module/identity.ts";
import { ModuleInterface } from "./module/module-interface.ts";
import { withoutProxyBlocks } from "./proxy-blocks.ts";
import type { Unit } from "./scope.ts";
import { type Shape, STRING, timed } from "./shape/shape.ts";
import { type Usage, usageOf } from "./usage.ts";

/**
 * What is known of the whole program. A module is one function however often it is called, so what its parameters can
 * hold depends on every call. These facts only grow, and binding repeats until they stop.
 */
export class Compilation {
  readonly options: CompileOptions;
  readonly configuration: Configuration;
  readonly usage: Usage;
  /** The types of the root variables that declare none, where their uses decide them. */
  readonly impliedTypes: ReadonlyMap<Variable, Type>;
  readonly orders: ReplacementOrders;
  /** The constant that holds `terraform.workspace`. */
  readonly workspace: Sym;
  /** The names that any file may import. */
  readonly names = new Names();
  /** The types of the providers that the program uses, each of which gets a generated package. */
  readonly packages: readonly string[];
  readonly isShared: boolean;
  /** Each module but the root, with its file if it has one, and what other compilations have found of it. */
  readonly known = new Map<
    Module,
    { identity: ModuleIdentity; written?: ModuleRecord | undefined; facts?: ModuleFacts | undefined }
  >();
  /** The types of the providers that have a configuration which takes a value from a resource. */
  readonly lateProviders: ReadonlySet<string>;
  /** What `rootPath` has named. */
  readonly paths = new Map<string, string>();
  readonly interfaces = new Map<Module, ModuleInterface>();
  /** The declarations whose values must carry their exact types. */
  readonly exact = new Set<Declaration>();
  /** Secret literals of the source, with their config keys. */
  readonly secrets = new Map<string, string>();
  private readonly layouts = new Map<string, PackageLayout>();
  /** Whether a fact has grown since this was last cleared. */
  changed = false;

  /** `outgrown` are the files of the library that this program cannot call. */
  constructor(options: CompileOptions, outgrown: ReadonlySet<ModuleRecord> = new Set()) {
    const { written, wanted, isShared } = options.library ?? EMPTY_LIBRARY;
    this.options = options;
    this.isShared = isShared;
    this.configuration = withoutProxyBlocks(options.configuration);
    for (const [module, identity] of identitiesOf(this.configuration, options)) {
      const own = written.find((each) => each.key === identity.key && !outgrown.has(each));
      this.known.set(module, { identity, written: own, facts: own?.facts ?? wanted.get(identity.key) });
    }
    this.orders = replacementOrders(this.configuration, (module) => this.known.get(module)?.facts?.createFirst);
    this.usage = usageOf(this.configuration, options.providers);
    this.impliedTypes = impliedTypes(this.configuration.root, options.providers);
    this.lateProviders = new Set([
      ...lateProvidersOf(this.configuration),
      ...[...this.known.values()].flatMap(({ facts }) => facts?.lateProviders ?? []),
    ]);
    const isBesideModules = isShared || options.package;
    const workspaceFile = isBesideModules ? this.placed(`modules/terraform-${WORKSPACE_FILE}`) : WORKSPACE_FILE;
    this.workspace = this.#import("workspace", { path: workspaceFile, form: "named" }, "terraformWorkspace").symbol;
    for (const record of written) this.writtenSymbol(record);
    if (options.grouping) this.components();
    const named = this.configuration.modules.flatMap((module) =>
      [
        ...[...module.resources.values()].flatMap((resource) => (isRemoteState(resource) ? [] : resource.provider)),
        ...module.providers.values(),
      ].map(({ name }) => providerType(module, name)),
    );
    const called = this.configuration.modules.flatMap((module) =>
      [...module.requiredProviders.values()]
        .filter(
          ({ name }) => name !== "terraform" && module.files.some(({ text }) => text.includes(`provider::${name}::`)),
        )
        .map(({ source }) => source.type),
    );
    this.packages = [...new Set([...named, ...called])].filter((type) => options.providers.has(type)).sort();
    for (const type of this.packages) this.sdk(type);
    for (const type of this.packages) this.generated(type);
    for (const module of this.configuration.modules.slice(1))
      this.interfaces.set(module, new ModuleInterface(this, module));
    for (const [module, { facts }] of this.known)
      for (const declaration of declarationsOf(module))
        if (facts?.exact.includes(addressOfDeclaration(declaration))) this.requireExact(module, declaration);
  }

  /** The path from the project to a file in `modules/` or `sdks/`. */
  placed(path: string): string {
    return this.isShared ? `../${path}` : path;
  }

  /** The function of a module that has its file. No other module gets its name. */
  writtenSymbol({ path, symbol }: ModuleRecord): Sym {
    return this.#import(`module ${path}`, { path: this.placed(path), form: "named" }, symbol).symbol;
  }

  /** A path that starts from the root. In a module that several roots share, each project gives it under `name`. */
  rootPath({ module }: Unit, name: string, text: string): Code {
    const known = this.known.get(module);
    if (!known || !this.isShared || (known.identity.owner && text === module.dir))
      return { node: js.literal(text), shape: { ...STRING, literal: true } as Shape, literal: text, total: true };
    this.paths.set(name, text);
    return { node: js.helper("pathOf", js.literal(name)), shape: STRING, total: true };
  }

  /** A project in a workspace maps this alias to the version that it has locked. */
  #sdkPath(type: string): string {
    return this.isShared ? `#sdks/${type}` : `sdks/${type}/index.ts`;
  }

  #import(owner: string, origin: Origin, ...candidates: string[]): Ref {
    return js.ref(this.names.takeImport(owner, () => origin, ...candidates));
  }

  /** The namespace that has the components which the root's blocks go under. */
  components(): Ref {
    return this.#import("components", { path: COMPONENTS_FILE, form: "namespace" }, "components");
  }

  /** The namespace of a provider's package. */
  sdk(type: string): Ref {
    const official = this.official(type);
    const name = official?.mapping.package ?? type;
    const origin = { path: official?.npm ?? this.#sdkPath(type), form: "namespace" } as const;
    return this.#import(`sdk ${type}`, origin, camel(name), camel(name, "sdk"));
  }

  /** The namespace of what is generated under `sdks/`, which is another one only beside an official package. */
  generated(type: string): Ref {
    const origin = { path: this.#sdkPath(type), form: "namespace" } as const;
    return this.official(type)
      ? this.#import(`generated ${type}`, origin, camel(this.sdk(type).symbol.name, "exact"))
      : this.sdk(type);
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
    const taken = new Set([...this.configuration.root.variables.keys(), ...this.secrets.values()]);
    let key = wanted;
    for (let n = 2; taken.has(key); n++) key = `${wanted}_${n}`;
    return key;
  }

  liftSecret(text: string, label: string): Code {
    const key = this.secrets.get(text) ?? this.configKey(label.replace(/[^\w-]+/g, "_"));
    this.secrets.set(text, key);
    return {
      node: js.helper("secretVariable", js.literal(key)),
      shape: timed(STRING, "output"),
      total: true,
      secret: true,
      hint: camel(key),
    };
  }

  /** Asks for exact types in a declaration, and in all that its value can come from. */
  requireExact(start: Module, first: Declaration): void {
    const waiting: [Module, Declaration][] = [[start, first]];
    for (const [module, declaration] of waiting) {
      if (this.exact.has(declaration)) continue;
      this.exact.add(declaration);
      this.changed = true;
      this.interfaces.get(module)?.forget();
      if (declaration.kind === "variable" && hasDynamicType(declaration.type)) {
        for (const caller of this.configuration.modules)
          for (const call of caller.calls.values()) if (call.module === module) waiting.push([caller, call]);
      }
      for (const reference of referencesOf(declaration)) {
        const source = declarationOf(module, reference);
        if (source?.kind === "local" || source?.kind === "variable") waiting.push([module, source]);
        if (source?.kind !== "call") continue;
        const named = source.module.outputs.get(String(reference.steps[1]));
        for (const output of named ? [named] : source.module.outputs.values()) waiting.push([source.module, output]);
      }
    }
  }
}

function lateProvidersOf({ modules }: Configuration): string[] {
  return modules.flatMap((module) =>
    [...module.providers.values()].flatMap((block) =>
      deployedBehind(module, referencesOf(block)).length > 0 ? providerType(module, block.name) : [],
    ),
  );
}
