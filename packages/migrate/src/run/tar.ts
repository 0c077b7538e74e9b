import { Header, Pax } from "tar";

/** The files of an archive. */
export type Members = [name: string, bytes: Uint8Array, mode: number][];

/** Every member gets this time, so that the same files give the same archive. */
export const mtime = new Date(1990, 0, 1);
const BLOCK = 512;

export function tarOf(members: Members): Uint8Array {
  const blocks = members.flatMap(([path, bytes, mode]) => {
    const header = new Header({ path, mode: mode & 0o777, size: bytes.length, type: "File", mtime });
    const extended = header.encode() ? [new Pax({ path }).encode()] : [];
    return [...extended, header.block!, bytes, new Uint8Array((BLOCK - (bytes.length % BLOCK)) % BLOCK)];
  });
  return Buffer.concat([...blocks, new Uint8Array(2 * BLOCK)]);
}
