/** A literal byte has a distance of 0, and its value in `length`. */
export interface Token {
  readonly length: number;
  readonly distance: number;
}

export interface TokenBlock {
  readonly tokens: readonly Token[];
  /** The bytes that the tokens stand for, unless Go's sliding buffer would have dropped their start. */
  readonly bytes: Buffer | undefined;
}

// The settings of Go's default compression level.
const WINDOW = 1 << 15;
const SHORTEST = 4;
const LONGEST = 258;
const LONG_ENOUGH = 128;
const TAKE_AT_ONCE = 16;
const MAX_TRIES = 128;
const FAR = 4096;
const BLOCK_TOKENS = 1 << 14;
const NONE: Token = { length: SHORTEST - 1, distance: 0 };

/** Finds repeats with hash chains. A match is held back one byte, in case the next position has a longer one. */
export function* findMatches(data: Buffer): Generator<TokenBlock> {
  const earlier = hashChains(data);
  let tokens: Token[] = [];
  let bufferStart = 0;
  let blockStart = 0;
  /** What starts at the byte before `at`. */
  let held: Token | undefined;
  for (let at = 0; at < data.length || held;) {
    const bufferEnd = bufferStart + 2 * WINDOW;
    if (bufferEnd < data.length && bufferEnd - at < SHORTEST + LONGEST) bufferStart += WINDOW;
    const heldLength = held?.length ?? NONE.length;
    const worthLooking = heldLength < TAKE_AT_ONCE && data.length - at > heldLength;
    const match = worthLooking ? longestMatch(data, earlier, at, Math.max(bufferStart, at - WINDOW)) : NONE;
    let covered = at;
    if (held && held !== NONE && match.length <= held.length) {
      tokens.push(held);
      covered = at += held.length - 1;
      held = undefined;
    } else {
      if (held) tokens.push({ length: data[at - 1]!, distance: 0 });
      held = at++ < data.length ? match : undefined;
    }
    if (tokens.length === BLOCK_TOKENS || covered === data.length) {
      yield { tokens, bytes: blockStart >= bufferStart ? data.subarray(blockStart, covered) : undefined };
      [tokens, blockStart] = [[], covered];
    }
  }
}

/** For each position, the nearest one before it whose four bytes hash alike, or -1. */
function hashChains(data: Buffer): Int32Array {
  const latest = new Int32Array(1 << 17).fill(-1);
  const earlier = new Int32Array(data.length).fill(-1);
  for (let at = 0; at + SHORTEST <= data.length; at++) {
    const hash = Math.imul(data.readUInt32BE(at), 0x1e35a7bd) >>> 15;
    earlier[at] = latest[hash]!;
    latest[hash] = at;
  }
  return earlier;
}

function longestMatch(data: Buffer, earlier: Int32Array, at: number, floor: number): Token {
  const most = Math.min(LONGEST, data.length - at);
  let best = NONE;
  for (let from = earlier[at]!, tries = 0; from >= floor && tries < MAX_TRIES; from = earlier[from]!, tries++) {
    let length = 0;
    while (length < most && data[from + length] === data[at + length]) length++;
    if (length > best.length && (length > SHORTEST || at - from <= FAR)) best = { length, distance: at - from };
    if (best.length >= Math.min(LONG_ENOUGH, most)) break;
  }
  return best;
}
