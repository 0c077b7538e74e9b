import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { cacheEntry, type CacheEntry } from "./cache.ts";

async function sha256(file: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(file, { highWaterMark: 1 << 20 }), hash);
  return hash.digest("hex");
}

/**
 * The `h1:` hash of an unpacked provider, as a lock file records it. A provider can be over a gigabyte, so the answer is
 * remembered for as long as each file keeps its path, size, inode and time of modification.
 */
export async function packageHash(dir: string, env?: NodeJS.ProcessEnv): Promise<string> {
  const files: { name: string; stamp: string }[] = [];
  for (const entry of await readdir(dir, { recursive: true })) {
    const info = await stat(join(dir, entry), { bigint: true });
    if (!info.isFile()) continue;
    files.push({ name: entry.replaceAll(sep, "/"), stamp: [info.size, info.dev, info.ino, info.mtimeNs].join() });
  }
  files.sort((a, b) => Buffer.compare(Buffer.from(a.name), Buffer.from(b.name)));

  const remembered = cacheEntry("hashes-v1", JSON.stringify([resolve(dir), files]), env);
  const known = await remembered.read();
  if (known) return known.toString();

  const summary = createHash("sha256");
  for (const { name } of files) summary.update(`${await sha256(join(dir, name))}  ${name}\n`);
  const hash = `h1:${summary.digest("base64")}`;
  await remembered.write(Buffer.from(hash));
  return hash;
}

/** The `h1:` hash that an archive was seen to unpack to. A lock file from another platform has only its `zh:` hash. */
export const archiveReceipt = (zh: string, env: NodeJS.ProcessEnv | undefined): CacheEntry =>
  cacheEntry("archives-v1", zh, env);

export async function isLocked(hash: string, hashes: readonly string[], env: NodeJS.ProcessEnv): Promise<boolean> {
  if (hashes.includes(hash)) return true;
  const receipts = hashes.filter((each) => each.startsWith("zh:")).map((zh) => archiveReceipt(zh, env).read());
  return (await Promise.all(receipts)).some((receipt) => receipt?.toString() === hash);
}
