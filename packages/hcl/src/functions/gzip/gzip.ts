import { gzipSync } from "node:zlib";
import { canonicalCodes, codeLengths } from "./huffman.ts";
import { findMatches, type TokenBlock } from "./matches.ts";

// The result of `base64gzip` lands in state, often as `user_data`, where one different byte replaces a server.
// zlib makes other choices than Go does, so this writes DEFLATE (RFC 1951) with Go's.

/** A symbol, and the extra bits that follow its code. */
type Coded = readonly [symbol: number, extraBits: number, extra: number];

const END_OF_BLOCK = 256;
const LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const FIXED_LITERALS = Array.from({ length: 288 }, (_, n) => (n < 144 || n >= 280 ? 8 : n < 256 ? 9 : 7));
const FIXED_DISTANCES = Array.from({ length: 30 }, () => 5);

class BitWriter {
  readonly bytes: number[] = [];
  #used = 0;

  write(value: number, count: number): void {
    for (let bit = 0; bit < count; bit++, this.#used = (this.#used + 1) % 8) {
      if (this.#used === 0) this.bytes.push(0);
      this.bytes[this.bytes.length - 1]! |= ((value >> bit) & 1) << this.#used;
    }
  }

  stored(data: Uint8Array, last: boolean): void {
    this.write(Number(last), 3);
    this.#used = 0;
    this.write(data.length, 16);
    this.write(~data.length, 16);
    for (const byte of data) this.bytes.push(byte);
  }

  coder(lengths: readonly number[]): (coded: Coded) => void {
    const codes = canonicalCodes(lengths);
    return ([symbol, extraBits, extra]) => {
      this.write(codes[symbol]!, lengths[symbol]!);
      this.write(extra, extraBits);
    };
  }
}

export function gzip(data: Buffer): Buffer {
  const writer = new BitWriter();
  for (const block of findMatches(data)) writeBlock(writer, block);
  // Terraform flushes and then closes, and each adds an empty block.
  writer.stored(new Uint8Array(), false);
  writer.stored(new Uint8Array(), true);
  const checksumAndSize = gzipSync(data, { level: 0 }).subarray(-8);
  return Buffer.concat([Buffer.from("1f8b08000000000000ff", "hex"), Buffer.from(writer.bytes), checksumAndSize]);
}

/** Both of DEFLATE's tables double their step after every `2 ** groupBits` symbols. */
function bucket(n: number, groupBits: number, first: number): Coded {
  const extraBits = Math.max(0, 31 - Math.clz32(n) - groupBits);
  return [first + (extraBits << groupBits) + (n >> extraBits), extraBits, n & ((1 << extraBits) - 1)];
}

function tally(symbols: readonly Coded[]): number[] {
  const counts = Array.from({ length: symbols.reduce((most, [symbol]) => Math.max(most, symbol), 0) + 1 }, () => 0);
  for (const [symbol] of symbols) counts[symbol]!++;
  return counts;
}

function runLengths(lengths: readonly number[]): Coded[] {
  const coded: Coded[] = [];
  for (let at = 0; at < lengths.length;) {
    const length = lengths[at]!;
    let run = 1;
    while (lengths[at + run] === length && run < (length === 0 ? 138 : 6)) run++;
    const repeats = run >= 3 && (length === 0 || lengths[at - 1] === length);
    coded.push(
      !repeats ? [length, 0, 0] : length > 0 ? [16, 2, run - 3] : run > 10 ? [18, 7, run - 11] : [17, 3, run - 3],
    );
    at += repeats ? run : 1;
  }
  return coded;
}

const cost = (counts: readonly number[], lengths: readonly number[]): number =>
  counts.reduce((sum, count, i) => sum + count * lengths[i]!, 0);
const extraCost = (symbols: readonly Coded[]): number => symbols.reduce((sum, [, extraBits]) => sum + extraBits, 0);

/** Writes the smallest of the three kinds of block. */
function writeBlock(writer: BitWriter, { tokens, bytes }: TokenBlock): void {
  const literals = tokens.map(({ length, distance }): Coded =>
    distance === 0 ? [length, 0, 0] : length === 258 ? [285, 0, 0] : bucket(length - 3, 2, 257),
  );
  literals.push([END_OF_BLOCK, 0, 0]);
  const distances = tokens.filter(({ distance }) => distance > 0).map(({ distance }) => bucket(distance - 1, 1, 0));
  const literalCounts = tally(literals);
  const distanceCounts = distances.length > 0 ? tally(distances) : [1];
  const literalLengths = codeLengths(literalCounts, 15);
  const distanceLengths = codeLengths(distanceCounts, 15);
  const header = runLengths([...literalLengths, ...distanceLengths]);
  const headerLengths = codeLengths(tally(header), 7);
  const listed = LENGTH_ORDER.slice(0, Math.max(4, LENGTH_ORDER.findLastIndex((symbol) => headerLengths[symbol]) + 1));

  const fixedSize = 3 + cost(literalCounts, FIXED_LITERALS) + cost(distanceCounts, FIXED_DISTANCES);
  const headerSize = 17 + 3 * listed.length + cost(tally(header), headerLengths) + extraCost(header);
  const dynamicSize = headerSize + cost(literalCounts, literalLengths) + cost(distanceCounts, distanceLengths);
  const codedSize = Math.min(fixedSize, dynamicSize) + extraCost(literals) + extraCost(distances);
  if (bytes && bytes.length <= 0xffff && (bytes.length + 5) * 8 < codedSize) return writer.stored(bytes, false);

  const dynamic = dynamicSize < fixedSize;
  writer.write(dynamic ? 4 : 2, 3);
  if (dynamic) {
    writer.write(literalLengths.length - 257, 5);
    writer.write(distanceLengths.length - 1, 5);
    writer.write(listed.length - 4, 4);
    for (const symbol of listed) writer.write(headerLengths[symbol] ?? 0, 3);
    header.forEach(writer.coder(headerLengths));
  }
  const writeLiteral = writer.coder(dynamic ? literalLengths : FIXED_LITERALS);
  const writeDistance = writer.coder(dynamic ? distanceLengths : FIXED_DISTANCES);
  let matches = 0;
  for (const literal of literals) {
    writeLiteral(literal);
    if (literal[0] > END_OF_BLOCK) writeDistance(distances[matches++]!);
  }
}
