import { constants, realpathSync, statSync } from "node:fs";
import { cp, mkdir, mkdtemp, readdir, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, parse, relative, sep } from "node:path";
import type { Run } from "../run.ts";

export interface WorkingCopy {
  /** The copy of the folder. */
  readonly dir: string;
  /** The text, with each path into the copy leading to the original instead. */
  restore(text: string): string;
}

/** Installed packages are large, and are only read. */
const LINKED = new Set(["node_modules", ".venv", "venv"]);
const LEFT_OUT = /^\.(git|terraform)$|\.tfstate(\.d|\.backup)?$/;

function link(target: string, path: string): Promise<void> {
  // An entry that cannot be linked, such as a broken link, is one that the app cannot read either.
  const make = async (): Promise<void> => symlink(target, path, statSync(target).isDirectory() ? "junction" : "file");
  return make().catch(() => {});
}

/**
 * A private copy of a folder, deleted when the command ends. It stands at the same path below a new root, among links
 * to all that is around the original, so that `../modules` and the packages of a parent folder are still found.
 */
export async function makeWorkingCopy(run: Run, folder: string): Promise<WorkingCopy> {
  const original = realpathSync(folder);
  const scratch = realpathSync(await mkdtemp(join(tmpdir(), "iac-interop-app-")));
  run.atEnd(() => rm(scratch, { recursive: true, force: true, maxRetries: 3 }));
  const { root } = parse(original);
  const mirrored = (path: string): string => join(scratch, relative(root, path));
  const dir = mirrored(original);
  await mkdir(dir, { recursive: true });
  for (let below = original; below !== root; below = dirname(below)) {
    const above = dirname(below);
    const others = (await readdir(above).catch(() => [])).filter((name) => name !== basename(below));
    await Promise.all(others.map((name) => link(join(above, name), mirrored(join(above, name)))));
  }
  const links: string[] = [];
  const filter = (path: string): boolean => {
    run.signal.throwIfAborted();
    if (path === original) return true;
    if (LINKED.has(basename(path))) links.push(path);
    return !LINKED.has(basename(path)) && !LEFT_OUT.test(basename(path));
  };
  await cp(original, dir, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true, filter });
  for (const path of links) await link(path, mirrored(path));
  return { dir, restore: (text) => text.replaceAll(scratch, root.slice(0, -1)) };
}

/**
 * Lets `init` find the providers that another folder has installed, and add its own without writing there. A project
 * that will outlast that folder is `lasting`: it gets copies, unless they are in a cache or a mirror.
 */
export async function linkProviders(fromProject: string, toProject: string, lasting = false): Promise<void> {
  // Each package is at host/namespace/name/version/platform.
  async function descend(from: string, to: string, levels: number): Promise<void> {
    if (!statSync(from, { throwIfNoEntry: false })?.isDirectory()) return;
    if (levels === 0) {
      const real = realpathSync(from);
      const isTheirs = real.includes(`${sep}.terraform${sep}`);
      return lasting && isTheirs
        ? cp(real, to, { recursive: true, dereference: true, mode: constants.COPYFILE_FICLONE })
        : link(real, to);
    }
    await mkdir(to, { recursive: true });
    for (const name of await readdir(from)) await descend(join(from, name), join(to, name), levels - 1);
  }
  await descend(join(fromProject, ".terraform", "providers"), join(toProject, ".terraform", "providers"), 5);
}
