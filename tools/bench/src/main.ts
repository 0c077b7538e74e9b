import { cpus } from "node:os";
import { tempDir } from "@iac-interop/testbed";
import { compareCodecs } from "./codecs.ts";
import { compareKeptConstructs } from "./constructs.ts";
import { compareEstate } from "./estate.ts";
import { compareAwsHosts, comparePreviews } from "./hosts.ts";
import { compareGrowth, compareLargeMigration, compareShopMigration } from "./migration.ts";
import { compareConversion, compareSmallPreview } from "./program.ts";
import { compareServing } from "./serving.ts";
import { compareStates } from "./state.ts";
import { judge, printTable } from "./table.ts";

/** How many times go-cty's speed each codec must reach. */
const CODEC_RATIO = 3;

/** Each prints its table, and gives the targets that were missed. */
const parts: Record<string, (dir: string) => Promise<string[]>> = {
  async codecs(dir) {
    const rows = compareCodecs(dir);
    printTable(
      ["Work", "Ours, MB/s", "go-cty, MB/s", "Ratio"],
      rows.map(({ work, ours, peer }) => [work, ours.toFixed(1), peer.toFixed(1), `${(ours / peer).toFixed(1)}×`]),
    );
    return rows
      .filter(({ ours, peer }) => ours < peer * CODEC_RATIO)
      .map(({ work }) => `Our ${work} is not ${CODEC_RATIO} times as fast as go-cty's.`);
  },
  provider: (dir) => compareServing(dir).then(judge),
  state: (dir) => compareStates(dir).then(judge),
  preview: (dir) => comparePreviews(dir).then(judge),
  start: (dir) => compareSmallPreview(dir).then(judge),
  convert: (dir) => compareConversion(dir).then(judge),
  aws: (dir) => compareAwsHosts(dir).then(judge),
  localstack: (dir) => compareShopMigration(dir).then(judge),
  migrate: (dir) => compareLargeMigration(dir).then(judge),
  estate: (dir) => compareEstate(dir).then(judge),
  constructs: (dir) => compareKeptConstructs(dir).then(judge),
  growth: (dir) => compareGrowth(dir).then(judge),
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
const stranger = names.find((name) => !Object.hasOwn(parts, name));
if (stranger) {
  console.error(`There is no benchmark named "${stranger}". There are: ${Object.keys(parts).join(", ")}.`);
  process.exit(1);
}

console.log(`Node ${process.versions.node} on ${cpus().length} × ${cpus()[0]?.model.trim()}\n`);
for (const name of names) {
  console.error(`Measuring ${name}`);
  for (const miss of await parts[name]!(tempDir(name))) {
    console.error(miss);
    process.exitCode = 1;
  }
}
