import { gzipSync, zipSync } from "fflate";
import { type Members, mtime, tarOf } from "../../run/tar.ts";

/** Pulumi's numbers for them. It takes any other as zip. */
const [TAR, GZIPPED_TAR] = [1, 2];

export const isInFormat = (file: string, format: number): boolean =>
  (format === TAR ? /\.tar$/ : format === GZIPPED_TAR ? /\.(tgz|tar\.gz)$/ : /\.(zip|jar)$/).test(file);

export function pack(members: Members, format: number): { bytes: Uint8Array; extension: string } {
  if (format === TAR) return { bytes: tarOf(members), extension: ".tar" };
  if (format === GZIPPED_TAR) return { bytes: gzipSync(tarOf(members), { mtime }), extension: ".tgz" };
  // Unix keeps a file's mode in the upper half of its attributes.
  const entries = members.map(([name, bytes, mode]) => [name, [bytes, { os: 3, attrs: mode << 16, mtime }]]);
  return { bytes: zipSync(Object.fromEntries(entries)), extension: ".zip" };
}
