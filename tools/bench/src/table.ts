/** One figure of ours beside its yardstick. `limit` is the highest ratio that passes. */
export interface Row {
  readonly work: string;
  readonly unit: "ms" | "s" | "MB";
  readonly ours: number;
  readonly peer: number;
  readonly peerName: string;
  readonly limit?: number;
}

export function printTable(head: readonly string[], rows: readonly (readonly string[])[]): void {
  const widths = head.map((title, i) => Math.max(title.length, ...rows.map((row) => row[i]!.length)));
  const rule = widths.map((width, i) => "-".repeat(width - 1) + (i === 0 ? "-" : ":"));
  for (const row of [head, rule, ...rows]) {
    console.log(
      `| ${row.map((cell, i) => (i === 0 ? cell.padEnd(widths[i]!) : cell.padStart(widths[i]!))).join(" | ")} |`,
    );
  }
  console.log();
}

/** Prints the rows, and gives the limits that were missed. */
export function judge(rows: readonly Row[]): string[] {
  const figure = (amount: number, unit: Row["unit"]): string => `${amount.toFixed(unit === "s" ? 1 : 0)} ${unit}`;
  printTable(
    ["Work", "Ours", "Beside", "Its", "Ratio", "Limit"],
    rows.map(({ work, unit, ours, peer, peerName, limit }) => [
      work,
      figure(ours, unit),
      peerName,
      figure(peer, unit),
      `${(ours / peer).toFixed(2)}×`,
      limit ? `${limit}×` : "none",
    ]),
  );
  // A figure that could not be taken is NaN or zero, and must not pass.
  return rows
    .filter(({ ours, peer, limit = Infinity }) => !(ours > 0 && ours <= peer * limit))
    .map(({ work }) => `Over its limit: ${work}.`);
}
