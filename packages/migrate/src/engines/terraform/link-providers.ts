import { constants, realpathSync, statSync } from "node:fs";
import { cp, mkdir, readdir } from "node:fs/promises";
import { join, sep } from "node:path";
import { link } from "../../run/working-copy.ts";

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
        : void (await link(real, to));
    }
    await mkdir(to, { recursive: true });
    for (const name of await readdir(from)) await descend(join(from, name), join(to, name), levels - 1);
  }
  await descend(join(fromProject, ".terraform", "providers"), join(toProject, ".terraform", "providers"), 5);
}
