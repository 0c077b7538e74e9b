import { ValueError } from "@iac-interop/core-values";
import { fromBigInt, fromDouble, type Num } from "@iac-interop/core-values/internal";

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export const isString = (code: number): boolean =>
  (code & 0xe0) === 0xa0 || (code >= 0xd9 && code <= 0xdb) || (code >= 0xc4 && code <= 0xc6);
export const isExtension = (code: number): boolean => (code >= 0xd4 && code <= 0xd8) || (code >= 0xc7 && code <= 0xc9);

/**
 * Reads msgpack one item at a time, as the caller's type directs. A general library builds a tree first, and on the way
 * rounds 64-bit integers, refuses the key `__proto__` and strips a byte-order mark.
 */
export class Reader {
  readonly bytes: Buffer;
  /** The same bytes as text, from which ASCII strings are cut without a call into C++ for each. */
  readonly #latin: string;
  at = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    this.#latin = this.bytes.toString("latin1");
  }

  peek(): number {
    const code = this.bytes[this.at];
    if (code === undefined) throw endsEarly();
    return code;
  }

  /** Steps over `size` bytes, and gives where they start. */
  take(size: number): number {
    const start = this.at;
    if ((this.at += size) > this.bytes.length) throw endsEarly();
    return start;
  }

  #uint(size: number): number {
    return size === 1 ? this.bytes[this.take(1)]! : this.bytes.readUIntBE(this.take(size), size);
  }

  #count(short: number, long: number, wanted: string): number {
    const code = this.#uint(1);
    if ((code & 0xf0) === short) return code & 0x0f;
    if (code !== long && code !== long + 1) throw mismatch(wanted);
    const count = this.#uint(code === long ? 2 : 4);
    // Each member takes a byte at least, so a false count cannot make the caller reserve memory.
    if (count > this.bytes.length - this.at) throw endsEarly();
    return count;
  }

  arrayLength(): number {
    return this.#count(0x90, 0xdc, "an array");
  }

  mapLength(): number {
    return this.#count(0x80, 0xde, "a map");
  }

  bool(): boolean {
    const code = this.#uint(1);
    if (code !== 0xc2 && code !== 0xc3) throw mismatch("a bool");
    return code === 0xc3;
  }

  number(): Num {
    const code = this.#uint(1);
    if (code < 0x80) return code;
    if (code >= 0xe0) return code - 0x100;
    const { bytes } = this;
    if (code >= 0xcc && code <= 0xce) return this.#uint(1 << (code - 0xcc));
    if (code >= 0xd0 && code <= 0xd2) return bytes.readIntBE(this.take(1 << (code - 0xd0)), 1 << (code - 0xd0));
    if (code === 0xcf) return fromBigInt(bytes.readBigUInt64BE(this.take(8)));
    if (code === 0xd3) return fromBigInt(bytes.readBigInt64BE(this.take(8)));
    if (code === 0xca) return fromDouble(bytes.readFloatBE(this.take(4)));
    if (code === 0xcb) return fromDouble(bytes.readDoubleBE(this.take(8)));
    throw mismatch("a number");
  }

  /** A string, or binary data that holds text. Like all of Terraform's text, it comes back in NFC. */
  string(): string {
    const code = this.#uint(1);
    if (!isString(code)) throw mismatch("a string");
    const size = code < 0xc0 ? code & 0x1f : this.#uint(1 << (code - (code >= 0xd9 ? 0xd9 : 0xc4)));
    const start = this.take(size);
    const { bytes, at: end } = this;
    let high = 0;
    for (let i = start; i < end; i++) high |= bytes[i]!;
    if (high < 0x80) return this.#latin.slice(start, end);
    try {
      return utf8.decode(bytes.subarray(start, end)).normalize();
    } catch {
      throw new ValueError("syntax", "this string is not valid UTF-8");
    }
  }

  /** Steps over the next item if it is this short string. */
  skipIf(expected: Uint8Array): boolean {
    const { bytes } = this;
    const size = expected.length;
    let at = this.at;
    if (size < 32 ? bytes[at++] !== 0xa0 + size : bytes[at++] !== 0xd9 || bytes[at++] !== size) return false;
    for (let i = 0; i < size; i++) if (bytes[at++] !== expected[i]) return false;
    this.at = at;
    return true;
  }

  extension(): { kind: number; body: Uint8Array } {
    const code = this.#uint(1);
    const size = code >= 0xd4 ? 1 << (code - 0xd4) : this.#uint(1 << (code - 0xc7));
    const kind = this.#uint(1);
    return { kind, body: this.bytes.subarray(this.take(size), this.at) };
  }
}

const endsEarly = (): ValueError => new ValueError("syntax", "the msgpack data ends early");
const mismatch = (wanted: string): ValueError => new ValueError("type", `${wanted} is needed here in the msgpack data`);
