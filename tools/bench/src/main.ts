import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { compareCodecs } from "./codecs.ts";
import { compareServing } from "./serving.ts";

function printTable(head: readonly string[], rows: readonly (readonly string[])[]): void {
  const widths = head.map((title, i) => Math.max(title.length, ...rows.map((row) => row[i]!.length)));
  const rule = widths.map((width, i) => "-".repeat(width - 1) + (i === 0 ? "-" : ":"));
  for (const row of [head, rule, ...rows]) {
    console.log(
      `| ${row.map((cell, i) => (i === 0 ? cell.padEnd(widths[i]!) : cell.padStart(widths[i]!))).join(" | ")} |`,
    );
  }
  console.log();
}

/** Each prints its table, and gives the targets that were missed. */
const parts: Record<string, (dir: string) => Promise<string[]>> = {
  async codecs(dir) {
    console.error("Measuring go-cty's codecs, and then ours");
    const rows = compareCodecs(dir);
    printTable(
      ["Work", "ours MB/s", "go-cty MB/s", "ratio"],
      rows.map(({ work, ours, peer }) => [work, ours.toFixed(1), peer.toFixed(1), `${(ours / peer).toFixed(1)}×`]),
    );
    return rows.filter(({ ours, peer }) => ours < peer).map(({ work }) => `Our ${work} is slower than go-cty's.`);
  },
  async provider(dir) {
    console.error("Measuring a served provider");
    const rows = await compareServing(dir);
    printTable(
      ["Work", "ours ms", "beside", "its ms", "ratio", "limit"],
      rows.map(({ work, ours, peer, peerName, limit }) => [
        work,
        ours.toFixed(0),
        peerName,
        peer.toFixed(0),
        `${(ours / peer).toFixed(2)}×`,
        limit ? `${limit}×` : "none",
      ]),
    );
    return rows
      .filter(({ ours, peer, limit = Infinity }) => ours > peer * limit)
      .map(({ work }) => `Over its limit: ${work}.`);
  },
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
const stranger = names.find((name) => !Object.hasOwn(parts, name));
if (stranger) {
  console.error(`There is no benchmark named "${stranger}". There are: ${Object.keys(parts).join(", ")}.`);
  process.exit(1);
}

const dir = mkdtempSync(join(tmpdir(), "iac-interop-bench-"));
try {
  console.log(`Node ${process.versions.node} on ${cpus().length} × ${cpus()[0]?.model.trim()}\n`);
  for (const name of names) {
    for (const miss of await parts[name]!(dir)) {
      console.error(miss);
      process.exitCode = 1;
    }
  }
} finally {
  rmSync(dir, { recursive: true, force: true });
}
