// A folder as an archive. The same files give the same bytes, so a release that is built twice has one checksum.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { create } from "tar";
import { ZipFile } from "yazl";

/** The earliest time that a zip can hold. A zip stores local time, so this is local too. */
const ZIP_TIME = new Date(1980, 0, 1);

const namesIn = async (dir: string): Promise<string[]> => (await readdir(dir)).sort();

export async function zipFolder(dir: string): Promise<Buffer> {
  const zip = new ZipFile();
  for (const name of await namesIn(dir))
    zip.addBuffer(await readFile(join(dir, name)), name, { mode: 0o100755, mtime: ZIP_TIME, forceDosTimestamp: true });
  zip.end();
  return buffer(zip.outputStream);
}

export async function tarFolder(dir: string): Promise<Buffer> {
  return create({ cwd: dir, gzip: true, portable: true, mtime: new Date(0) }, await namesIn(dir)).concat();
}
