import { gzipSync, zipSync } from "fflate";
import { Header, Pax } from "tar";

export type Members = [name: string, bytes: Uint8Array, mode: number][];

/** Pulumi's numbers for them. It takes any other as zip. */
const [TAR, GZIPPED_TAR] = [1, 2];
/** A fixed time, so that the same files give the same archive. */
const mtime = new Date(1990, 0, 1);
const BLOCK = 512;

export const isInFormat = (file: string, format: number): boolean =>
  (format === TAR ? /\.tar$/ : format === GZIPPED_TAR ? /\.(tgz|tar\.gz)$/ : /\.(zip|jar)$/).test(file);

function tar(members: Members): Uint8Array {
  const blocks = members.flatMap(([path, bytes, mode]) => {
    const header = new Header({ path, mode: mode & 0o777, size: bytes.length, type: "File", mtime });
    const extended = header.encode() ? [new Pax({ path }).encode()] : [];
    return [...extended, header.block!, bytes, new Uint8Array((BLOCK - (bytes.length % BLOCK)) % BLOCK)];
  });
  return Buffer.concat([...blocks, new Uint8Array(2 * BLOCK)]);
}

export function pack(members: Members, format: number): { bytes: Uint8Array; extension: string } {
  if (format === TAR) return { bytes: tar(members), extension: ".tar" };
  if (format === GZIPPED_TAR) return { bytes: gzipSync(tar(members), { mtime }), extension: ".tgz" };
  // Unix keeps a file's mode in the upper half of its attributes.
  const entries = members.map(([name, bytes, mode]) => [name, [bytes, { os: 3, attrs: mode << 16, mtime }]]);
  return { bytes: zipSync(Object.fromEntries(entries)), extension: ".zip" };
}
