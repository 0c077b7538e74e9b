import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";

async function isBroken(file: string): Promise<boolean> {
  try {
    JSON.parse(await readFile(file, "utf8"));
    return false;
  } catch (error) {
    return error instanceof SyntaxError;
  }
}

/**
 * On a full disk Pulumi's file backend keeps what it could write of a lock or a state. From then on every command for
 * that stack fails, `stack rm` too. This deletes such files of one stack, and no file that Pulumi could read.
 * `folder` is undefined for any other backend.
 */
export async function dropBrokenFiles(folder: string | undefined, project: string, stack: string): Promise<void> {
  if (folder === undefined) return;
  const locks = join(folder, ".pulumi", "locks", "organization", project, stack);
  const state = join(folder, ".pulumi", "stacks", project, `${stack}.json`);
  const files = [...(await readdir(locks).catch(() => [])).map((name) => join(locks, name)), state, `${state}.attrs`];
  for (const file of files) if (await isBroken(file)) await rm(file, { force: true });
}
