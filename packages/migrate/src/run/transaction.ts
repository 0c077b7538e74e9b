import { existsSync, realpathSync } from "node:fs";
import { cp, mkdir, rm, rmdir, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { makePrivateDir, type PrivateDir } from "@iac-interop/core-resources";
import type { Copy } from "../model/estate.ts";
import type { Run, Transaction } from "../model/ports.ts";

/**
 * Opens a transaction that ends with the command. `journal` records the commands that a user would need after a kill.
 * If something outside the files cannot be undone, the files stay, because those commands run among them.
 */
export function openTransaction(
  run: Run,
  journal: (commands: readonly string[]) => Promise<void> = async () => {},
): Transaction {
  /** Each claimed path, with the place of its backup if it existed. */
  const claimed = new Map<string, string | undefined>();
  const madeFolders: string[] = [];
  let backups: PrivateDir | undefined;

  run.atEnd(async (failed, stuck) => {
    if (failed && !stuck) {
      for (const [path, backup] of [...claimed].reverse()) {
        await rm(path, { recursive: true, force: true, maxRetries: 3 });
        if (backup) await cp(backup, path, { recursive: true, verbatimSymlinks: true });
      }
      // A folder stays if someone else has put a file in it.
      for (const folder of madeFolders.reverse()) await rmdir(folder).catch(() => {});
    }
    await backups?.remove();
  });

  async function makeFolder(folder: string): Promise<void> {
    if (existsSync(folder)) return;
    await makeFolder(dirname(folder));
    madeFolders.push(folder);
    await mkdir(folder, { recursive: true });
  }

  async function claim(...paths: string[]): Promise<void> {
    for (const given of paths) {
      await makeFolder(dirname(given));
      // A write goes through a link, so the link's target is what must be put back.
      const exists = existsSync(given);
      const path = exists ? realpathSync(given) : join(realpathSync(dirname(given)), basename(given));
      if (claimed.has(path)) continue;
      const backup = exists ? join((backups ??= await makePrivateDir("undo")).path, String(claimed.size)) : undefined;
      if (backup) await cp(path, backup, { recursive: true, verbatimSymlinks: true });
      claimed.set(path, backup);
    }
  }

  return {
    claim,
    async write(dir, files, mode) {
      for (const [path, contents] of files) {
        await claim(join(dir, path));
        await writeFile(join(dir, path), contents, { mode });
      }
    },
    onFailure(undo, byHand) {
      run.atEnd(async (failed) => void (failed && (await undo())));
      return journal(byHand);
    },
  };
}

/** Copies files and folders into `dir`. Links are followed, and times are kept. */
export async function copyInto(
  tx: Transaction,
  dir: string,
  copies: readonly Pick<Copy, "from" | "to">[],
  filter?: (path: string) => boolean,
): Promise<void> {
  for (const { from, to } of copies) {
    await tx.claim(join(dir, to));
    await cp(from, join(dir, to), { recursive: true, dereference: true, preserveTimestamps: true, filter });
  }
}
