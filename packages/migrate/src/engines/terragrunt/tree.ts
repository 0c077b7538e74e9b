// Terragrunt writes beside every unit that it touches, so it only ever runs in a copy of the repository.
import { existsSync, realpathSync } from "node:fs";
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import type { Run } from "../../model/ports.ts";
import { isWithin } from "../../run/files.ts";
import { makeWorkingCopy, type Treatment, type WorkingCopy } from "../../run/working-copy.ts";
import { refusal } from "../../text/diagnostics.ts";
import { rewriteTerragruntFile } from "./rewrite.ts";

export const UNIT_FILE = "terragrunt.hcl";
export const TERRAGRUNT_STACK_FILE = "terragrunt.stack.hcl";

/** One unit, as `terragrunt find` lists it. Its paths are those of the original. */
export interface ListedUnit {
  readonly dir: string;
  readonly dependencies: readonly string[];
  /** The files that its configuration is made from. */
  readonly files: readonly string[];
}

export interface TerragruntTree {
  /** The folder that was copied. */
  readonly base: string;
  readonly copy: WorkingCopy;
  readonly units: ReadonlyMap<string, ListedUnit>;
  /** By file, the names of the hooks that were taken out of it. */
  readonly hooks: ReadonlyMap<string, readonly string[]>;
}

/** Runs Terragrunt in a copy, and gives what it printed. */
export async function terragrunt(run: Run, copy: WorkingCopy, dir: string, args: readonly string[]): Promise<string> {
  // These would create a bucket, or put a cache where the copy does not protect it.
  const inherited = Object.entries(run.env).filter(
    ([name]) =>
      !/^(TG|TERRAGRUNT)_(BACKEND_BOOTSTRAP|DOWNLOAD|WORKING_DIR|CONFIG|PROVIDER_CACHE|TELEMETRY|INPUTS_DEBUG|DEBUG|LOG)|^TF_(LOG|DATA_DIR)/.test(
        name,
      ),
  );
  const own = {
    TG_NON_INTERACTIVE: "true",
    TG_NO_TIPS: "true",
    TG_NO_AUTO_PROVIDER_CACHE_DIR: "true",
    TG_NO_COLOR: "true",
  };
  const quiet = { TG_LOG_LEVEL: "error", TG_LOG_FORMAT: "bare", CHECKPOINT_DISABLE: "1" };
  const options = {
    cwd: copy.mirrored(dir),
    env: { ...Object.fromEntries(inherited), ...own, ...quiet },
    extendEnv: false,
  };
  const running = execa("terragrunt", args, { ...options, stdin: "ignore", reject: false, cancelSignal: run.signal });
  const { failed, code, stdout, stderr } = await run.engine(running.then((result) => result));
  run.signal.throwIfAborted();
  if (code === "ENOENT")
    throw refusal(
      "no-terragrunt",
      "`terragrunt` is not on PATH, and this has Terragrunt units.",
      "Install Terragrunt 1.0 or later.",
    );
  if (!failed) return stdout;
  // An error quotes lines of the configuration, and the values in them.
  const told = copy
    .restore(stripVTControlCharacters(stderr))
    .replace(/^.*?(\d+:\s|with \S+ as ).*\n/gm, (line) => (/\.hcl:\d|line \d/.test(line) ? line : ""));
  throw refusal("terragrunt-failed", `\`terragrunt ${args[0]}\` failed in ${dir}:\n${told.trim()}`);
}

/** The repository around a unit, or without one the highest folder that has a Terragrunt file. */
function baseOf(dir: string): string {
  let base = dir;
  for (let above = dir; above !== dirname(above); above = dirname(above)) {
    if (existsSync(join(above, ".git"))) return above;
    if (["root.hcl", UNIT_FILE, TERRAGRUNT_STACK_FILE].some((name) => existsSync(join(above, name)))) base = above;
  }
  return base;
}

const treatInTree: Treatment = (path) => {
  const name = basename(path);
  if (/^(\.terragrunt-cache|\.terraform|\.pulumi-state)$/.test(name)) return "skip";
  return /^(\.git|node_modules)$|\.tfstate$/.test(name) ? "link" : "copy";
};

async function* terragruntFiles(dir: string): AsyncGenerator<string> {
  for (const entry of await readdir(dir, { withFileTypes: true })) {
    const path = join(dir, entry.name);
    if (entry.isDirectory()) yield* terragruntFiles(path);
    else if (/^[^.].*\.hcl$/.test(entry.name) && existsSync(path)) yield path;
  }
}

async function makeTree(run: Run, base: string, isMarked: boolean): Promise<TerragruntTree> {
  const copy = await makeWorkingCopy(run, [base], treatInTree);
  run.alias(copy.dir, base);
  const all = async (): Promise<string[]> => {
    const files = [];
    for await (const file of terragruntFiles(copy.dir)) files.push(file);
    return files;
  };
  if ((await all()).some((file) => basename(file) === TERRAGRUNT_STACK_FILE))
    await terragrunt(run, copy, base, ["stack", "generate"]);

  const hooks = new Map<string, string[]>();
  for (const file of await all()) {
    const source = new TextDecoder().decode(await readFile(file));
    if (!/_hook|dependency/.test(source)) continue;
    const rewritten = rewriteTerragruntFile(source, copy.restore(file), isMarked);
    hooks.set(copy.restore(file), rewritten.hooks);
    // It may be a link, which must not be written through.
    await rm(file);
    await writeFile(file, rewritten.text);
  }

  type Listed = {
    type: string;
    path: string;
    dependencies?: string[];
    reading?: string[];
    include?: Record<string, string>;
  };
  const listed = JSON.parse(
    await terragrunt(run, copy, base, ["find", "--json", "--dependencies", "--include", "--reading"]),
  ) as Listed[];
  const original = (path: string): string => copy.restore(resolve(copy.dir, path));
  const units = listed.flatMap(({ type, path, dependencies = [], reading = [], include = {} }): ListedUnit[] => {
    const files = [...new Set([join(path, UNIT_FILE), ...Object.values(include), ...reading])].map(original);
    return type === "unit" ? [{ dir: original(path), dependencies: dependencies.map(original), files }] : [];
  });
  return { base, copy, hooks, units: new Map(units.map((unit) => [unit.dir, unit])) };
}

/**
 * The copy that has a unit, or all the units below a folder. In the marked one no unit reaches a backend for a
 * dependency. `within` is a folder that the copy must hold, if the caller knows a wider one than the unit's own.
 */
export function treeOf(run: Run, dir: string, isMarked: boolean, within = dir): Promise<TerragruntTree> {
  const existing = (path: string): string => (existsSync(path) ? realpathSync(path) : existing(dirname(path)));
  const [own, wider] = [baseOf(existing(dir)), baseOf(existing(within))];
  const base = isWithin(own, wider) ? wider : own;
  return run.once(`terragrunt ${isMarked} ${base}`, (outer) => makeTree(outer, base, isMarked));
}

/** A unit of a tree. It refuses one that needs a file or a unit outside the copy, where its hooks would run. */
export function unitIn({ base, units }: TerragruntTree, dir: string): ListedUnit {
  const real = (path: string): string =>
    existsSync(path) ? realpathSync(path) : join(real(dirname(path)), basename(path));
  const unit = units.get(real(dir));
  if (!unit) throw refusal("no-source", `${dir} is not a Terragrunt unit.`, `Name a folder that has a ${UNIT_FILE}.`);
  const reached = new Set([unit]);
  for (const { dependencies, files } of reached) {
    const outside = [...dependencies, ...files.filter((file) => file.endsWith(".hcl"))].find(
      (path) => !isWithin(path, base),
    );
    if (outside)
      throw refusal(
        "outside-repository",
        `The unit ${dir} needs ${outside}, which is outside ${base}.`,
        "Put both in one git repository.",
      );
    for (const other of dependencies) if (units.has(other)) reached.add(units.get(other)!);
  }
  return unit;
}
