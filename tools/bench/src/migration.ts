import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Report } from "@iac-interop/migrate";
import { engineEnv, startLanguageHost, startLocalStack, tempDir } from "@iac-interop/testbed";
import { writeLargeProject } from "./large-project.ts";
import { type Cost, measure, type Place } from "./measure.ts";
import type { Row } from "./table.ts";

type Env = Place["env"];

interface Migrated extends Cost {
  readonly out: string;
  /** The peak of the command's own process. */
  readonly ownMegabytes: number;
}

export const command = fileURLToPath(
  new URL("bin/iac-interop.js", import.meta.resolve("@iac-interop/migrate/package.json")),
);
const PEERS = "`tofu plan` + `pulumi preview --refresh`";

export async function withEngines(more: Env, work: (env: Env) => Promise<Row[]>): Promise<Row[]> {
  const host = await startLanguageHost({ ...engineEnv(), IAC_INTEROP_CACHE_DIR: tempDir("cache"), ...more });
  return work(host.env).finally(() => host.stop());
}

export async function migrate({ cwd, env }: Place, watch?: RegExp): Promise<Migrated> {
  const dir = tempDir("migrated");
  const [out, output, peak] = [join(dir, "new"), join(dir, "report.json"), join(dir, "peak")];
  const args = ["--import", import.meta.resolve("./own-peak.js"), command, "migrate", ".", "--to", "pulumi"];
  const options = { cwd, env: { ...env, BENCH_PEAK_FILE: peak }, output, watch };
  const cost = await measure(process.execPath, [...args, "--out", out, "--json"], options);
  if (!(JSON.parse(readFileSync(output, "utf8")) as Report).verified) throw new Error("The migration is not verified.");
  return { ...cost, out, ownMegabytes: Number(readFileSync(peak, "utf8")) };
}

/** The seconds of one dry run of each side, one after the other. Either fails if it finds a change. */
async function dryRuns(source: Place, out: string): Promise<number> {
  const plan = await measure("tofu", ["plan", "-detailed-exitcode"], source);
  const flags = ["--refresh", "--expect-no-changes", "--non-interactive", "--stack=dev"];
  const preview = await measure("pulumi", ["preview", ...flags], { ...source, cwd: out });
  console.error(`  plan ${plan.seconds.toFixed(1)} s, preview ${preview.seconds.toFixed(1)} s`);
  return plan.seconds + preview.seconds;
}

async function largeProject(dir: string, size: number, env: Env): Promise<Place> {
  const place = { cwd: join(dir, `project-${size}`), env };
  writeLargeProject(place.cwd, size);
  await measure("tofu", ["init"], place);
  return place;
}

/** Fills npm's cache and ours, as any earlier migration on the machine would have. */
const warmUp = async (dir: string, env: Env): Promise<unknown> => migrate(await largeProject(dir, 50, env));

export function compareLargeMigration(dir: string): Promise<Row[]> {
  return withEngines({}, async (env) => {
    await warmUp(dir, env);
    const source = await largeProject(dir, 3000, env);
    const { seconds: ours, out } = await migrate(source);
    const peer = await dryRuns(source, out);
    return [{ work: "A verified migration of 3,000 resources", unit: "s", ours, peer, peerName: PEERS, limit: 1.5 }];
  });
}

export function compareGrowth(dir: string): Promise<Row[]> {
  return withEngines({}, async (env) => {
    await warmUp(dir, env);
    const small = await migrate(await largeProject(dir, 1000, env), /./);
    const large = await migrate(await largeProject(dir, 10_000, env), /./);
    const growth = (what: string, unit: Row["unit"], figure: Exclude<keyof Migrated, "out">): Row => ({
      work: `10,000 resources: ${what}`,
      unit,
      ours: large[figure],
      peer: small[figure],
      peerName: "1,000 resources",
      limit: 11,
    });
    const own = growth("memory of our process", "MB", "ownMegabytes");
    return [
      growth("time", "s", "seconds"),
      growth("memory of all processes", "MB", "megabytes"),
      own,
      { ...own, peer: 1e9 / 2 ** 20, peerName: "1 GB", limit: 1 },
    ];
  });
}

export async function compareShopMigration(dir: string): Promise<Row[]> {
  const localStack = await startLocalStack();
  return withEngines({ ...localStack.env, TF_VAR_proxy: localStack.endpoint }, async (env) => {
    const source = { cwd: join(dir, "shop"), env };
    cpSync(new URL("../../../e2e/terraform-to-pulumi/fixtures/shop", import.meta.url), source.cwd, { recursive: true });
    await measure("tofu", ["init"], source);
    await measure("tofu", ["apply", "-auto-approve", "-parallelism=40"], source);
    const first = await migrate(source);
    const { seconds: ours, out } = await migrate(source);
    const row = { unit: "s", peer: await dryRuns(source, out), peerName: PEERS } as const;
    return [
      { ...row, work: "A verified migration of the LocalStack project", ours, limit: 2.5 },
      { ...row, work: "The same, with no provider hash or schema cached", ours: first.seconds },
    ] satisfies Row[];
  }).finally(() => localStack.stop());
}
