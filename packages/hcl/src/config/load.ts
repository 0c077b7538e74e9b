import { posix, resolve } from "node:path";
import type { FileSystem } from "../file-system.ts";
import { limits } from "../limits.ts";
import type { Block, Expression } from "../syntax/ast.ts";
import { HclError, Problems, type Position } from "../syntax/error.ts";
import { BlockReader } from "./block-reader.ts";
import type { Callee } from "./decode-blocks.ts";
import { decodeModule } from "./decode-module.ts";
import type { Configuration, Module } from "./model.ts";
import { configFileNames, readFolder, type Folder, type Schemas } from "./source-files.ts";

export interface LoadOptions {
  readonly fs: FileSystem;
  /** The root module's folder. */
  readonly dir: string;
  /** The folder that `init` put a module in, by its key in `modules.json`, such as `app.vpc`. It may be relative to `dir`. */
  readonly installed?: ((key: string) => string | undefined) | undefined;
  /** The folder that `init` recorded for a local module. It differs from `source` when that is a symbolic link. */
  readonly linked?: ((key: string, source: string) => string | undefined) | undefined;
  /** Only OpenTofu, the default, reads `.tofu` files. */
  readonly engine?: "tofu" | "terraform" | undefined;
  /** Only files in JSON syntax need them, to tell a block from an argument. */
  readonly schemas?: Schemas | undefined;
}

/** One step of the way from the root to a module. */
interface Site {
  readonly dir: string;
  readonly key: readonly string[];
  readonly callers: readonly string[];
  /** Inside a package that `init` downloaded. */
  readonly downloaded: boolean;
  readonly range: Position;
}

/** Reads a module and all that it calls. Throws an HclErrors that lists every fault. */
export function loadConfiguration(options: LoadOptions): Configuration {
  const { fs, dir: root, installed, engine = "tofu", schemas } = options;
  const problems = new Problems();
  const folders = new Map<string, Folder | undefined>();
  const byContent = new Map<string, Module>();
  const numbers = new Map<Module, number>();

  function folderAt({ dir, key, range }: Site): Folder | undefined {
    if (folders.has(dir)) return folders.get(dir);
    const path = resolve(root, dir);
    if (fs.kind(path) !== "directory") throw new HclError(`there is no folder ${key.length > 0 ? dir : path}`, range);
    const names = configFileNames(fs, path, engine === "tofu");
    if (names.length === 0 && key.length === 0)
      throw new HclError("this folder holds no .tf file, so it is not a Terraform project", range);
    return folders.set(dir, readFolder(fs, root, dir, names, schemas, problems)).get(dir);
  }

  function callee(block: Block, source: Expression, parent: Site): Callee | undefined {
    const key = [...parent.key, block.labels[0] ?? ""];
    // OpenTofu takes variables in a source. Then only the manifest knows where it led.
    const written = source.kind === "string" ? source.value : undefined;
    const isLocal = written !== undefined && /^\.\.?[/\\]/.test(written);
    const found = isLocal
      ? (options.linked?.(key.join("."), written) ?? `${parent.dir}/${written}`)
      : installed?.(key.join("."));
    if (found === undefined)
      throw new HclError(`module "${key.join(".")}" is not installed; run "${engine} init"`, source.range);
    const dir = posix.normalize(found.replaceAll("\\", "/")).replace(/(?<=.)\/$/, "");
    const callers = [...parent.callers, parent.dir];
    if (callers.includes(dir)) throw new HclError(`the module in ${dir} calls itself`, source.range);
    if (key.length > limits.moduleDepth)
      throw new HclError(`modules nest past the limit of ${limits.moduleDepth} levels`, source.range);
    const module = load({ dir, key, callers, downloaded: parent.downloaded || !isLocal, range: source.range });
    return module && { source: written ?? dir, module };
  }

  function load(site: Site): Module | undefined {
    const folder = folderAt(site);
    if (!folder) return undefined;
    const callees = new Map<Block, Callee>();
    for (const block of folder.files.flatMap((file) => file.blocks)) {
      if (block.type !== "module") continue;
      const found = problems.attempt(() => callee(block, new BlockReader(block, problems).required("source"), site));
      if (found) callees.set(block, found);
    }
    // `init` downloads a copy for each call. Copies are one module, unless `path.module` can tell them apart.
    const texts = [...folder.files, ...folder.overrides].flatMap((file) => [file.name, file.text]);
    const isCopy = site.downloaded && !texts.some((text) => /\bpath\W+module\b/.test(text));
    const content = JSON.stringify([
      isCopy ? texts : site.dir,
      Array.from(callees.values(), ({ module }) => numbers.get(module)),
    ]);
    if (!byContent.has(content)) {
      const module = decodeModule(site.dir, folder, callees, problems);
      byContent.set(content, module);
      numbers.set(module, numbers.size);
    }
    return byContent.get(content);
  }

  const module = problems.attempt(() =>
    load({ dir: ".", key: [], callers: [], downloaded: false, range: { file: root, line: 1, column: 1 } }),
  );
  problems.throwIfAny();
  const modules = new Set([module!]);
  for (const { calls } of modules) for (const call of calls.values()) modules.add(call.module);
  return { root: module!, modules: [...modules] };
}
