import { isUtf8 } from "node:buffer";
import { fail } from "./define.ts";

/** Strict, as in Terraform: only line breaks are skipped, and the padding must be there. */
export function fromBase64(text: string): Buffer {
  const compact = text.replace(/[\r\n]/g, "");
  if (compact.length % 4 !== 0 || !/^[A-Za-z\d+/]*={0,2}$/.test(compact)) fail("the text is not valid base64");
  return Buffer.from(compact, "base64");
}

/** A byte-order mark stays in the text, as in Terraform. */
export function fromUtf8(bytes: Uint8Array, what: string): string {
  return isUtf8(bytes)
    ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes)
    : fail(`${what} is not UTF-8 text`);
}
