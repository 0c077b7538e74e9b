// A retired state is kept in the user's data folder, where neither `git add` nor `git clean` reaches it.
import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { link, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { refusal } from "../text/diagnostics.ts";

export function backupFolder(env: NodeJS.ProcessEnv): string {
  return join(
    env.XDG_DATA_HOME || env.LOCALAPPDATA || join(env.HOME || homedir(), ".local", "share"),
    "iac-interop",
    "retired",
  );
}

/** Saves a state for its owner's eyes only, and gives the backup's name. That is a hash of the state, so nothing else is overwritten. */
export async function saveBackup(env: NodeJS.ProcessEnv, text: string): Promise<string> {
  const name = `${createHash("sha256").update(text).digest("hex").slice(0, 24)}.json`;
  const [file, draft] = [join(backupFolder(env), name), join(backupFolder(env), `${randomUUID()}.draft`)];
  await mkdir(backupFolder(env), { recursive: true, mode: 0o700 });
  try {
    await writeFile(draft, text, { mode: 0o600, flush: true });
    // A backup appears whole or not at all.
    if (!existsSync(file)) await link(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
  return name;
}

/** The path of a backup. It refuses one that this machine lacks, or whose contents have changed. */
export async function findBackup(env: NodeJS.ProcessEnv, name: string): Promise<string> {
  const file = join(backupFolder(env), basename(name));
  const bytes = await readFile(file).catch(() => undefined);
  if (bytes && createHash("sha256").update(bytes).digest("hex").startsWith(name.slice(0, 24))) return file;
  const advice = "Copy it there from the machine on which the source was retired.";
  throw refusal("no-backup", `The backup of the retired state, ${file}, is ${bytes ? "damaged" : "missing"}.`, advice);
}
