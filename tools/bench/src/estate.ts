// A repository of linked roots, beside the dry runs that its checks need.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Report } from "@iac-interop/migrate";
import { tempDir } from "@iac-interop/testbed";
import { measure, type Place } from "./measure.ts";
import { command, withEngines } from "./migration.ts";
import type { Row } from "./table.ts";

const ROOTS = 10;
const ENVIRONMENTS = ["dev", "staging", "prod"];

const MODULE = `variable "label" { type = string }
resource "random_pet" "name" {
  count   = 8
  keepers = { label = var.label }
}
resource "random_password" "key" { length = 20 }
output "name" { value = random_pet.name[0].id }
`;

/** The first root is read by all the others. */
function rootText(index: number): string {
  const reading = `data "terraform_remote_state" "base" {
  backend = "local"
  config  = { path = "../root0/\${var.env}.tfstate" }
}\n`;
  return `terraform {\n  backend "local" {}\n}\nvariable "env" { type = string }\n${index > 0 ? reading : ""}
module "names" {
  source = "../modules/names"
  label  = ${index > 0 ? "data.terraform_remote_state.base.outputs.name" : "var.env"}
}
resource "terraform_data" "own${index}" { input = module.names.name }
output "name" { value = module.names.name }\n`;
}

/** Deploys each stack, and gives the seconds of one plan of each. */
async function deploy({ cwd, env }: Place): Promise<number> {
  mkdirSync(join(cwd, "modules", "names"), { recursive: true });
  writeFileSync(join(cwd, "modules", "names", "main.tf"), MODULE);
  let seconds = 0;
  for (let index = 0; index < ROOTS; index++) {
    const root = { cwd: join(cwd, `root${index}`), env };
    mkdirSync(root.cwd);
    writeFileSync(join(root.cwd, "main.tf"), rootText(index));
    for (const name of ENVIRONMENTS) {
      writeFileSync(join(root.cwd, `${name}.tfvars`), `env = "${name}"\n`);
      writeFileSync(join(root.cwd, `${name}.tfbackend`), `path = "${name}.tfstate"\n`);
      await measure("tofu", ["init", "-reconfigure", `-backend-config=${name}.tfbackend`], root);
      await measure("tofu", ["apply", "-auto-approve", `-var-file=${name}.tfvars`], root);
      seconds += (await measure("tofu", ["plan", "-detailed-exitcode", `-var-file=${name}.tfvars`], root)).seconds;
    }
  }
  return seconds;
}

async function move(
  { cwd, env }: Place,
  only: readonly string[],
): Promise<{ seconds: number; megabytes: number; report: Report }> {
  const dir = tempDir("moved");
  const [output, peak] = [join(dir, "report.json"), join(dir, "peak")];
  const args = ["--import", import.meta.resolve("./own-peak.js"), command, "migrate", ".", "--to=pulumi", "--json"];
  const flags = [`--out=${join(dir, "new")}`, ...only.map((name) => `--only=${name}`)];
  const { seconds } = await measure(process.execPath, [...args, ...flags], {
    cwd,
    env: { ...env, BENCH_PEAK_FILE: peak },
    output,
  });
  const report = JSON.parse(readFileSync(output, "utf8")) as Report;
  if (!report.verified) throw new Error("The migration is not verified.");
  return { seconds, megabytes: Number(readFileSync(peak, "utf8")), report };
}

export function compareEstate(cwd: string): Promise<Row[]> {
  return withEngines({}, async (env) => {
    let peer = await deploy({ cwd, env });
    // This also fills npm's cache and ours.
    const few = await move({ cwd, env }, ["root0", "root1"]);
    const all = await move({ cwd, env }, []);
    for (const { path, stack } of all.report.stacks!) {
      const flags = ["--refresh", "--expect-no-changes", "--non-interactive", `--stack=${stack}`];
      peer += (await measure("pulumi", ["preview", ...flags], { cwd: path, env })).seconds;
    }
    return [
      {
        work: "10 roots in 3 environments",
        unit: "s",
        ours: all.seconds,
        peer,
        peerName: "their 60 dry runs",
        limit: 1.25,
      },
      {
        work: "Its memory, in our process",
        unit: "MB",
        ours: all.megabytes,
        peer: few.megabytes,
        peerName: "6 of the stacks",
        limit: 1.25,
      },
    ];
  });
}
