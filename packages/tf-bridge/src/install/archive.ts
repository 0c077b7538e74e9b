import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";

/** An archive is unpacked before an `h1:` hash can vouch for it. The largest providers are a third of this. */
const MAX_BYTES = 4 * 2 ** 30;
const tooLarge = (): Error => new Error(`its archive holds more than ${MAX_BYTES / 2 ** 30} GiB`);

/** Writes an archive to a file, and gives its `zh:` hash. */
export async function saveArchive(bytes: Readable, file: string): Promise<string> {
  const hash = createHash("sha256");
  async function* measured(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    let size = 0;
    for await (const chunk of chunks) {
      if ((size += chunk.length) > MAX_BYTES) throw tooLarge();
      hash.update(chunk);
      yield chunk;
    }
  }
  await pipeline(bytes, measured, createWriteStream(file));
  return `zh:${hash.digest("hex")}`;
}

/** The reader refuses a name that leads out of the folder, and a size that is not true. A link becomes a plain file. */
export async function unpack(file: string, dir: string, signal: AbortSignal | undefined): Promise<void> {
  const { default: yauzl } = await import("yauzl");
  const zip = await yauzl.openPromise(file);
  let size = 0;
  await mkdir(dir);
  for await (const entry of zip.eachEntry()) {
    if ((size += entry.uncompressedSize) > MAX_BYTES) throw tooLarge();
    if (entry.fileName.endsWith("/")) continue;
    const path = join(dir, entry.fileName);
    await mkdir(dirname(path), { recursive: true });
    // An archive that was made on Windows marks nothing as executable.
    await pipeline(await zip.openReadStreamPromise(entry), createWriteStream(path, { mode: 0o755 }), { signal });
  }
}
