import { isDeepStrictEqual } from "node:util";
import type { Module } from "@iac-interop/hcl/internal";
import { MODULE_PACKAGES, type ModuleRecord, packageOfModule } from "../../library.ts";
import { camel, Names, pascal } from "../../tree/names.ts";
import type { Origin, Sym } from "../../tree/nodes.ts";
import type { Compilation } from "../compilation.ts";
import { providerType } from "../declaration/installed.ts";
import { settledMoves } from "../declaration/moved.ts";
import { addressOfDeclaration, declarationsOf, deployedBehind } from "../declaration/references.ts";
import { join, type Shape } from "../shape/shape.ts";
import { restoreShape, storeShape } from "../shape/stored.ts";
import { accepted } from "../shape/terraform-type.ts";
import { type CompiledModule, compileModule } from "./function.ts";
import { moduleFileStem, type ModuleIdentity } from "./identity.ts";

/** A module as its callers see it, and what they have been seen to pass. */
export class ModuleInterface {
  readonly module: Module;
  readonly identity: ModuleIdentity;
  /** Its file, if that exists already. */
  readonly written: ModuleRecord | undefined;
  /** What its file and its types are named after. */
  readonly name: string;
  /** Its function. */
  readonly symbol: Sym;
  readonly argsType: string;
  readonly outputsType: Sym;
  /** Its file, from the folder that has `modules/` and `sdks/`. */
  readonly path: string;
  /** The key under which its function returns its component, if anything depends on the whole module. */
  readonly component: string | undefined;
  readonly passed = new Map<string, Shape>();
  /** The variables that a call may pass a secret for. */
  readonly secrets = new Set<string>();
  /** Whether a call of it, or of a module above it, has `depends_on`. Its data sources must then wait. */
  waits = false;
  readonly #compilation: Compilation;
  readonly #argumentKeys = new Names(undefined, false);
  readonly #outputKeys = new Names(undefined, false);
  #compiled: CompiledModule | undefined;

  constructor(compilation: Compilation, module: Module) {
    this.module = module;
    this.#compilation = compilation;
    const { names, interfaces, configuration } = compilation;
    const { identity, written, facts } = compilation.known.get(module)!;
    const { key, words, owner } = identity;
    [this.identity, this.written] = [identity, written];
    // Two modules of one name are told apart by the number that their functions get.
    const nameFor = (symbol: string): string => written?.name ?? words + /\d*$/.exec(symbol)![0];
    function pathFor(symbol: string): string {
      const stem = moduleFileStem(nameFor(symbol));
      if (written || !owner) return written?.path ?? `modules/${stem}.ts`;
      if (owner === module) return `${MODULE_PACKAGES}/${stem}/index.ts`;
      return `${packageOfModule(interfaces.get(owner)!)}/${stem === "index" ? "index-module" : stem}.ts`;
    }
    const origin = (symbol: string): Origin => ({ path: compilation.placed(pathFor(symbol)), form: "named" });
    this.symbol = written
      ? compilation.writtenSymbol(written)
      : names.takeImport(
          `module ${key}`,
          origin,
          (module === configuration.modules[1] && compilation.options.package?.symbol) || camel(words, "module"),
        );
    [this.name, this.path] = [nameFor(this.symbol.name), pathFor(this.symbol.name)];
    this.argsType = names.take(`arguments ${this.path}`, `${pascal(this.name)}Args`).name;
    this.outputsType = names.takeImport(
      `outputs ${this.path}`,
      () => ({ path: compilation.placed(this.path), form: "type" }),
      `${pascal(this.name)}Outputs`,
    );
    for (const name of module.variables.keys()) this.keyOf(name);
    for (const name of module.outputs.keys()) this.outputKeyOf(name);
    const awaited = configuration.modules.flatMap((caller) =>
      [...caller.resources.values(), ...caller.calls.values(), ...caller.outputs.values()].flatMap((block) =>
        deployedBehind(caller, block.dependsOn),
      ),
    );
    if (facts?.isAwaited || awaited.some((each) => each.kind === "call" && each.module === module))
      this.component = this.#outputKeys.take("", "component").name;
    for (const [name, shape] of Object.entries(facts?.passed ?? {})) this.accept(name, restoreShape(shape));
    for (const name of facts?.secrets ?? []) this.secrets.add(name);
    this.waits = facts?.waits ?? false;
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

  acceptSecret(name: string): void {
    if (!this.secrets.has(name)) this.#grow();
    this.secrets.add(name);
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

  /** All that a later compilation needs in order to call its file. */
  record(): ModuleRecord {
    const { module, name, path, identity } = this;
    const { exact, orders, interfaces, lateProviders } = this.#compilation;
    const resources = [...module.resources.values()];
    const read = resources.flatMap(({ mode, provider }) =>
      mode === "data" ? providerType(module, provider.name) : [],
    );
    const facts = {
      passed: Object.fromEntries(Array.from(this.passed, ([variable, shape]) => [variable, storeShape(shape)])),
      secrets: [...module.variables.keys()].filter((variable) => this.secrets.has(variable)),
      waits: this.waits,
      isAwaited: this.component !== undefined,
      exact: declarationsOf(module).flatMap((each) => (exact.has(each) ? addressOfDeclaration(each) : [])),
      createFirst: Object.fromEntries(resources.map((each) => [each.address, orders.of(each) ?? null])),
      lateProviders: [...lateProviders].filter((type) => read.includes(type)).sort(),
    };
    const calls = Array.from(module.calls.values(), (call) => interfaces.get(call.module)!.path);
    const { key, origin } = identity;
    return {
      key,
      name,
      symbol: this.symbol.name,
      path,
      calls,
      facts,
      origin,
      settled: settledMoves(this, this.#compilation.options.renewed),
    };
  }

  /** Whether its file exists, and does not cover what this program needs of it. */
  isOutgrown(): boolean {
    const { calls, facts } = this.record();
    return this.written !== undefined && !isDeepStrictEqual([calls, facts], [this.written.calls, this.written.facts]);
  }
}

const fingerprint = (shape: Shape): string =>
  JSON.stringify(shape, (_, value: unknown) =>
    value instanceof Map ? [...value].sort(([a], [b]) => (a < b ? -1 : 1)) : value || undefined,
  );
