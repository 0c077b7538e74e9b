interface Package {
  readonly weight: number;
  readonly symbols: readonly number[];
}

/** The best code lengths of at most `limit` bits, by package-merge. Go breaks a tie in favour of the package. */
export function codeLengths(counts: readonly number[], limit: number): number[] {
  const leaves = counts.flatMap((weight, symbol): Package[] => (weight > 0 ? [{ weight, symbols: [symbol] }] : []));
  if (leaves.length <= 2) return counts.map((count) => Math.min(count, 1));
  leaves.sort((a, b) => a.weight - b.weight);
  let row = leaves;
  for (let level = 1; level < Math.min(limit, leaves.length - 1); level++) {
    const packages: Package[] = [];
    for (let i = 0; i + 1 < row.length; i += 2) {
      const [a, b] = [row[i]!, row[i + 1]!];
      packages.push({ weight: a.weight + b.weight, symbols: [...a.symbols, ...b.symbols] });
    }
    row = [...packages, ...leaves].sort((a, b) => a.weight - b.weight);
  }
  const lengths = counts.map(() => 0);
  for (const { symbols } of row.slice(0, 2 * leaves.length - 2)) for (const symbol of symbols) lengths[symbol]!++;
  return lengths;
}

/** The codes that RFC 1951 derives from lengths, with their bits reversed for writing. */
export function canonicalCodes(lengths: readonly number[]): number[] {
  const codes = lengths.map(() => 0);
  for (let length = 1, next = 0; length <= 15; length++, next *= 2) {
    for (const [symbol, own] of lengths.entries()) {
      if (own !== length) continue;
      for (let bit = 0; bit < length; bit++) codes[symbol] = (codes[symbol]! << 1) | ((next >> bit) & 1);
      next++;
    }
  }
  return codes;
}
