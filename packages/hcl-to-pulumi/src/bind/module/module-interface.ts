import { posix } from "node:path";
import type { Module } from "@iac-interop/hcl/internal";
import { camel, Names, pascal } from "../../tree/names.ts";
import type { Sym } from "../../tree/nodes.ts";
import { Compilation } from "../compilation.ts";
import { deployedBehind } from "../declaration/references.ts";
import { join, type Shape } from "../shape/shape.ts";
import { accepted } from "../shape/terraform-type.ts";
import { type CompiledModule, compileModule } from "./function.ts";

/** A module as its callers see it, and what they have been seen to pass. */
export class ModuleInterface {
  readonly module: Module;
  /** Its function. */
  readonly symbol: Sym;
  readonly argsType: string;
  readonly outputsType: Sym;
  /** Its file in the project. */
  readonly path: string;
  /** The key under which its function returns its component, if anything depends on the whole module. */
  readonly component: string | undefined;
  readonly passed = new Map<string, Shape>();
  /** Whether a call of it, or of a module above it, has `depends_on`. Its data sources must then wait. */
  waits = false;
  readonly #compilation: Compilation;
  readonly #argumentKeys = new Names(undefined, false);
  readonly #outputKeys = new Names(undefined, false);
  #compiled: CompiledModule | undefined;

  constructor(compilation: Compilation, module: Module) {
    this.module = module;
    this.#compilation = compilation;
    const { modules } = compilation.configuration;
    const words = nameOf(module, compilation);
    // Two modules of one name are told apart by the number that their functions get.
    const unique = (name: string): string => words + /\d*$/.exec(name)![0];
    const fileOf = (name: string): string =>
      `modules/${camel(unique(name)).replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}.ts`;
    this.symbol = compilation.names.takeImport(
      `module ${compilation.interfaces.size}`,
      (name) => ({ path: fileOf(name), form: "named" }),
      camel(words, "module"),
    );
    this.path = fileOf(this.symbol.name);
    const stem = pascal(unique(this.symbol.name));
    this.argsType = compilation.names.take(`arguments ${this.path}`, `${stem}Args`).name;
    this.outputsType = compilation.names.takeImport(
      `outputs ${this.path}`,
      () => ({ path: this.path, form: "type" }),
      `${stem}Outputs`,
    );
    for (const name of module.variables.keys()) this.keyOf(name);
    for (const name of module.outputs.keys()) this.outputKeyOf(name);
    const awaited = modules.flatMap((caller) =>
      [...caller.resources.values(), ...caller.calls.values(), ...caller.outputs.values()].flatMap((block) =>
        deployedBehind(caller, block.dependsOn),
      ),
    );
    if (awaited.some((each) => each.kind === "call" && each.module === module))
      this.component = this.#outputKeys.take("", "component").name;
  }

  keyOf(variable: string): string {
    return this.#argumentKeys.take(variable, camel(variable)).name;
  }

  providerKeyOf(key: string): string {
    return this.#argumentKeys.take(`provider ${key}`, camel(key.split(".")[1]!, "provider"), camel(key, "provider"))
      .name;
  }

  get createFirstKey(): string {
    return this.#argumentKeys.take("create first", "createFirst").name;
  }

  outputKeyOf(output: string): string {
    return this.#outputKeys.take(output, camel(output), camel(output, "output")).name;
  }

  accept(name: string, given: Shape): void {
    const type = this.module.variables.get(name)?.type;
    if (!type) return;
    const before = this.passed.get(name);
    const after = before ? join(before, accepted(given, type)) : accepted(given, type);
    if (before && fingerprint(before) === fingerprint(after)) return;
    this.passed.set(name, after);
    this.#grow();
  }

  makeWait(): void {
    if (!this.waits) this.#grow();
    this.waits = true;
  }

  /** A call that was compiled against the old facts has to be compiled again. */
  #grow(): void {
    if (this.#compiled) this.#compilation.changed = true;
    this.#compiled = undefined;
  }

  forget(): void {
    this.#compiled = undefined;
  }

  compiled(): CompiledModule {
    // Compiling can find that its own code needs exact types, and is then done again.
    while (!this.#compiled) {
      const before = this.#compilation.exact.size;
      const compiled = compileModule(this.#compilation, this);
      if (this.#compilation.exact.size === before) this.#compiled = compiled;
    }
    return this.#compiled;
  }
}

const fingerprint = (shape: Shape): string =>
  JSON.stringify(shape, (_, value: unknown) =>
    value instanceof Map ? [...value].sort(([a], [b]) => (a < b ? -1 : 1)) : value || undefined,
  );

/** A local module goes by its folder, and an installed one by what its source address calls it. */
function nameOf(module: Module, { configuration: { modules }, options: { sourceDir } }: Compilation): string {
  const source =
    modules.flatMap((caller) => [...caller.calls.values()]).find((call) => call.module === module)?.source ?? "";
  const registry = /^(?:[\w.:-]+\/)?[\w-]+\/([\w-]+)\/\w+$/.exec(source);
  if (registry && !source.startsWith(".")) return registry[1]!;
  const folder = posix
    .basename(
      source.startsWith(".") ? posix.join(sourceDir.replaceAll("\\", "/"), module.dir) : source.replace(/\?.*/, ""),
    )
    .replace(/\.git$/, "");
  // cdktf copies a module into a folder that is named by a hash.
  if (/^[\dA-F]{32}$/.test(folder))
    return modules.flatMap((caller) => [...caller.calls.values()]).find((call) => call.module === module)!.name;
  return folder.replace(/^terraform-\w+-/, "");
}
