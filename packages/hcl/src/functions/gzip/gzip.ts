import { gzipSync } from "node:zlib";
export function gzip(data: Buffer): Buffer {
  return gzipSync(data);
}
