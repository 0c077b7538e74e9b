import { ValueError } from "@iac-interop/core-values";

/** Writes msgpack in its shortest form, as go-cty does. */
export class Writer {
  /** V8 discards the encoder's optimised code at each full collection that finds no instance of this class alive. */
  static readonly keptAlive: Writer = new Writer();

  #bytes = Buffer.allocUnsafe(1024);
  #at = 0;

  finish(): Uint8Array {
    // A copy, so that no unwritten memory can be reached through the result's `buffer`.
    return new Uint8Array(this.#bytes.subarray(0, this.#at));
  }

  #reserve(size: number): Buffer {
    if (this.#at + size > this.#bytes.length) {
      const larger = Buffer.allocUnsafe((this.#at + size) * 2);
      this.#bytes.copy(larger, 0, 0, this.#at);
      this.#bytes = larger;
    }
    return this.#bytes;
  }

  byte(code: number): void {
    this.#reserve(1)[this.#at++] = code;
  }

  #raw(source: Uint8Array): void {
    const bytes = this.#reserve(source.length);
    let at = this.#at;
    for (let i = 0; i < source.length; i++) bytes[at++] = source[i]!;
    this.#at = at;
  }

  /** `first` is the code for a one-byte number. The next two codes are for two bytes and four. */
  #sized(first: number, n: number): void {
    const step = n < 0x100 ? 0 : n < 0x10000 ? 1 : 2;
    this.byte(first + step);
    this.#at = this.#reserve(4).writeUIntBE(n, this.#at, 1 << step);
  }

  #count(short: number, long: number, count: number): void {
    if (count < 16) return this.byte(short + count);
    this.byte(count < 0x10000 ? long : long + 1);
    this.#at = this.#reserve(4).writeUIntBE(count, this.#at, count < 0x10000 ? 2 : 4);
  }

  arrayLength(count: number): void {
    this.#count(0x90, 0xdc, count);
  }

  mapLength(count: number): void {
    this.#count(0x80, 0xde, count);
  }

  bool(flag: boolean): void {
    this.byte(flag ? 0xc3 : 0xc2);
  }

  /** Any integer in the range of int64. */
  integer(n: number | bigint): void {
    if (n >= 2 ** 32 || n < -(2 ** 31)) {
      this.byte(n > 0 ? 0xcf : 0xd3);
      this.#at = this.#reserve(8).writeBigInt64BE(BigInt(n), this.#at);
      return;
    }
    const small = Number(n);
    if (small >= 0x80) return this.#sized(0xcc, small);
    if (small >= -32) return this.byte(small & 0xff);
    const step = small >= -0x80 ? 0 : small >= -0x8000 ? 1 : 2;
    this.byte(0xd0 + step);
    this.#at = this.#reserve(4).writeIntBE(small, this.#at, 1 << step);
  }

  double(n: number): void {
    this.byte(0xcb);
    this.#at = this.#reserve(8).writeDoubleBE(n, this.#at);
  }

  #stringLength(size: number): void {
    if (size < 32) this.byte(0xa0 + size);
    else this.#sized(0xd9, size);
  }

  /** A string that is already in UTF-8. */
  encodedString(source: Uint8Array): void {
    this.#stringLength(source.length);
    this.#raw(source);
  }

  string(text: string): void {
    const start = this.#at;
    const size = text.length;
    // Most strings are short and ASCII, and for those this loop is several times as fast as a call into C++.
    if (size < 256) {
      this.#stringLength(size);
      const bytes = this.#reserve(size);
      let at = this.#at;
      let high = 0;
      for (let i = 0; i < size; i++) high |= bytes[at++] = text.charCodeAt(i);
      this.#at = high < 0x80 ? at : start;
      if (high < 0x80) return;
    }
    if (!text.isWellFormed())
      throw new ValueError("inexact", "this text has a lone surrogate, which UTF-8 cannot hold");
    const normal = text.normalize();
    const length = Buffer.byteLength(normal);
    this.#stringLength(length);
    this.#at += this.#reserve(length).write(normal, this.#at);
  }

  binaryText(text: string): void {
    const length = Buffer.byteLength(text);
    this.#sized(0xc4, length);
    this.#at += this.#reserve(length).write(text, this.#at);
  }

  extension(kind: number, body: Uint8Array): void {
    const fixed = [1, 2, 4, 8, 16].indexOf(body.length);
    if (fixed >= 0) this.byte(0xd4 + fixed);
    else this.#sized(0xc7, body.length);
    this.byte(kind);
    this.#raw(body);
  }
}
