import { createHash, randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

/** This project's folder in the user's cache. Anything in it can be deleted. */
export function cacheDir(env: NodeJS.ProcessEnv = process.env): string {
  if (env.IAC_INTEROP_CACHE_DIR) return env.IAC_INTEROP_CACHE_DIR;
  const usual = process.platform === "darwin" ? join(homedir(), "Library", "Caches") : join(homedir(), ".cache");
  return join(env.XDG_CACHE_HOME || env.LOCALAPPDATA || usual, "iac-interop");
}

export interface CacheEntry {
  read(): Promise<Buffer | undefined>;
  write(content: Uint8Array): Promise<void>;
}

const digest = (content: string | Uint8Array): Buffer => createHash("sha256").update(content).digest();

/**
 * One file: a checksum, then the content. `kind` names the content's format and its version.
 * The cache only saves time, so a damaged entry is a miss and a failed write is no error.
 */
export function cacheEntry(kind: string, key: string, env: NodeJS.ProcessEnv | undefined): CacheEntry {
  const file = join(cacheDir(env), kind, digest(key).toString("hex"));
  return {
    async read() {
      const bytes = await readFile(file).catch(() => undefined);
      const content = bytes?.subarray(32);
      return content && digest(content).equals(bytes!.subarray(0, 32)) ? content : undefined;
    },
    async write(content) {
      const draft = `${file}.${randomUUID()}`;
      try {
        await mkdir(dirname(file), { recursive: true, mode: 0o700 });
        await writeFile(draft, [digest(content), content]);
        await rename(draft, file);
      } catch {
        await rm(draft, { force: true }).catch(() => {});
      }
    },
  };
}
