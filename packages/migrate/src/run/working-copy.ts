import { constants, realpathSync, statSync } from "node:fs";
import { access, copyFile, lstat, mkdir, readdir, readlink, symlink, utimes } from "node:fs/promises";
import { dirname, isAbsolute, join, parse, relative } from "node:path";
import { makePrivateDir } from "@iac-interop/core-resources";
import type { Run } from "../model/ports.ts";
import { isWithin } from "./files.ts";

export interface WorkingCopy {
  /** The copy of the first folder. */
  readonly dir: string;
  /** Where the copy's root is, and the root that it stands for, each without its last separator. */
  readonly roots: readonly [copy: string, original: string];
  /** Where a real path is in the copy. */
  mirrored(path: string): string;
  /** The text, with each path into the copy leading to the original instead. */
  restore(text: string): string;
}

/** What to do with an entry of a folder. A link suits what is large or secret, and is only read. */
export type Treatment = (path: string) => "copy" | "link" | "skip";

/** It gives false for what cannot be linked: a broken link, or on Windows a file, for most users. */
export async function link(target: string, path: string): Promise<boolean> {
  try {
    await symlink(target, path, statSync(target).isDirectory() ? "junction" : "file");
    return true;
  } catch (error) {
    if (/^(ENOSPC|EDQUOT)$/.test((error as NodeJS.ErrnoException).code ?? "")) throw error;
    return false;
  }
}

const isReadable = (path: string): Promise<boolean> =>
  access(path, constants.R_OK).then(
    () => true,
    () => false,
  );

/**
 * A private copy of some folders, deleted when the command ends. They stand at the same paths below a new root, among
 * links to all that is around the originals, so that `../modules` and the packages of a parent folder are still found.
 */
export async function makeWorkingCopy(run: Run, folders: readonly string[], treat: Treatment): Promise<WorkingCopy> {
  const originals = [...new Set(folders.map((folder) => realpathSync(folder)))];
  const { path: scratch, remove } = await makePrivateDir("copy");
  run.atEnd(remove);
  const { root } = parse(originals[0]!);
  const mirrored = (path: string): string => join(scratch, relative(root, path));
  const outermost = originals.filter(
    (each) => isWithin(each, root) && !originals.some((other) => other !== each && isWithin(each, other)),
  );
  const isCopied = (path: string): boolean => outermost.some((folder) => isWithin(path, folder));

  // Not `cp`, which fails on a socket, and keeps a read-only folder so, which then cannot be deleted.
  async function copy(path: string): Promise<void> {
    run.signal.throwIfAborted();
    const treatment = originals.includes(path) ? "copy" : treat(path);
    if (treatment === "skip" || path === scratch || !(await isReadable(path))) return;
    if (treatment === "link" && (await link(path, mirrored(path)))) return;
    const stats = await lstat(path);
    if (stats.isSymbolicLink()) {
      const target = await readlink(path);
      const type = statSync(path).isDirectory() ? "junction" : "file";
      await symlink(isAbsolute(target) && isCopied(target) ? mirrored(target) : target, mirrored(path), type);
    } else if (stats.isDirectory()) {
      await mkdir(mirrored(path), { recursive: true });
      for (const name of await readdir(path)) await copy(join(path, name));
    } else if (stats.isFile()) {
      await copyFile(path, mirrored(path), constants.COPYFILE_FICLONE);
      await utimes(mirrored(path), stats.atime, stats.mtime);
    }
  }
  for (const folder of outermost) await copy(folder);

  const above = new Set<string>();
  for (let dir of outermost) while (dir !== root) above.add((dir = dirname(dir)));
  for (const dir of above) {
    const paths = (await readdir(dir).catch(() => [])).map((name) => join(dir, name));
    const others = paths.filter((path) => !above.has(path) && !outermost.includes(path));
    await Promise.all(others.map((path) => link(path, mirrored(path))));
  }
  const roots = [scratch, root.slice(0, -1)] as const;
  return { dir: mirrored(originals[0]!), roots, mirrored, restore: (text) => text.replaceAll(...roots) };
}
