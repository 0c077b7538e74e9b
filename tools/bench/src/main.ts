import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { compareCodecs } from "./codecs.ts";

const dir = mkdtempSync(join(tmpdir(), "iac-interop-bench-"));
try {
  console.error("Measuring go-cty's codecs, and then ours");
  const rows = compareCodecs(dir);
  const line = (work: string, ...cells: string[]): string =>
    `| ${[work.padEnd(14), ...cells.map((cell) => cell.padStart(11))].join(" | ")} |`;
  console.log(`Node ${process.versions.node} on ${cpus().length} × ${cpus()[0]?.model.trim()}\n`);
  console.log(line("Work", "ours MB/s", "go-cty MB/s", "ratio"));
  console.log(line("-".repeat(14), ...Array<string>(3).fill(`${"-".repeat(10)}:`)));
  for (const { work, ours, peer } of rows)
    console.log(line(work, ours.toFixed(1), peer.toFixed(1), `${(ours / peer).toFixed(1)}×`));
  if (rows.some(({ ours, peer }) => ours < peer)) {
    console.error("One of our codecs is slower than go-cty's.");
    process.exitCode = 1;
  }
} finally {
  rmSync(dir, { recursive: true, force: true });
}
