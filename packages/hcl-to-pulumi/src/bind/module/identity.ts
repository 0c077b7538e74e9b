// Which module is which across compilations, and where its file goes.
import { createHash } from "node:crypto";
import { posix } from "node:path";
import type { Configuration } from "@iac-interop/hcl";
import type { Module, ModuleCall } from "@iac-interop/hcl/internal";
import type { ModuleOrigin } from "../../library.ts";
import type { CompileOptions } from "../../program.ts";
import { camel, firstFree } from "../../tree/names.ts";

const isLocal = (source: string): boolean => /^\.\.?[/\\]/.test(source);

export interface ModuleIdentity {
  readonly key: string;
  /** What its names are made from. */
  readonly words: string;
  /** The registry or git module whose folder it is in. That may be the module itself. */
  readonly owner: Module | undefined;
  readonly origin: ModuleOrigin | undefined;
}

/** A local module goes by its folder, and an installed one by what its source address calls it. */
export function moduleWords(source: string): string {
  const registry = /^(?![./])(?:[\w.:-]+\/)?[\w-]+\/([\w-]+)\/\w+$/.exec(source);
  return (
    registry?.[1] ??
    posix
      .basename(source.replace(/\?.*/, ""))
      .replace(/\.git$/, "")
      .replace(/^terraform-\w+-/, "")
  );
}

export const moduleFileStem = (name: string): string =>
  camel(name).replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

function wordsOf({ source, module, name }: ModuleCall, sourceDir: string): string {
  const words = moduleWords(
    source.startsWith(".") ? posix.join("/", sourceDir.replaceAll("\\", "/"), module.dir) : source,
  );
  // cdktf copies a module into a folder that is named by a hash.
  return /^[\dA-F]{32}$/.test(words) ? name : words;
}

/** A source address can hold a token, as a user's name or in its query. */
const withoutCredentials = (source: string): string =>
  source.replace(/(?<=https?:\/\/)[^/@]*@/, "").replace(/(?<=[?&])(?!(?:ref|depth|archive|version)=)[^&]*&?/g, "");

export function identitiesOf(
  { modules }: Configuration,
  { sourceDir, moduleVersions, package: alone }: CompileOptions,
): Map<Module, ModuleIdentity> {
  const firstCalls = new Map<Module, [caller: Module, ModuleCall]>();
  for (const caller of modules)
    for (const call of caller.calls.values())
      if (!firstCalls.has(call.module)) firstCalls.set(call.module, [caller, call]);

  function ownerOf(module: Module): Module | undefined {
    const [caller, call] = firstCalls.get(module) ?? [];
    return call && (isLocal(call.source) && !(alone && module === modules[1]) ? ownerOf(caller!) : module);
  }

  const identities = new Map<Module, ModuleIdentity>();
  const keys = new Set<string>();
  function identify(module: Module): ModuleIdentity {
    if (identities.has(module)) return identities.get(module)!;
    const [[, call], owner] = [firstCalls.get(module)!, ownerOf(module)];
    const texts = module.files.flatMap(({ name, text }) => [name, text.replaceAll("\r\n", "\n")]);
    const words = (module === modules[1] && alone?.name) || wordsOf(call, sourceDir);
    // A dependency has the text of `path.module` in its code.
    const place = owner ? texts.some((text) => /\bpath\W+module\b/.test(text)) && module.dir : words;
    const below = Array.from(module.calls.values(), (each) => identify(each.module).key);
    const content = JSON.stringify([place, texts, below, [...module.providers.keys()]]);
    const hash = createHash("sha256").update(content).digest("hex").slice(0, 16);
    const key = firstFree([hash], (each) => keys.has(each));
    const version = moduleVersions?.get(module.dir);
    const origin = owner === module ? { source: withoutCredentials(call.source), version, dir: module.dir } : undefined;
    keys.add(key);
    return identities.set(module, { key, words, owner, origin }).get(module)!;
  }
  return new Map(modules.slice(1).map((module) => [module, identify(module)]));
}
