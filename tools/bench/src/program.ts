// The compiler's own time, and the start of the program that it writes.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@iac-interop/testbed";
import { measure, medianCosts, type Place } from "./measure.ts";
import { command, migrate, withEngines } from "./migration.ts";
import type { Row } from "./table.ts";

const SIX_RESOURCES = `variable "label" { default = "blue" }
resource "random_pet" "name" {
  count   = 3
  keepers = { label = var.label }
}
resource "random_password" "db" { length = 20 }
resource "random_id" "tag" { byte_length = 4 }
resource "random_integer" "port" {
  min = 1024
  max = 2048
}
output "name" { value = upper(random_pet.name[0].id) }
`;

export function compareSmallPreview(dir: string): Promise<Row[]> {
  return withEngines({ PULUMI_STACK: "dev" }, async (env) => {
    const source = { cwd: join(dir, "small"), env };
    mkdirSync(source.cwd);
    writeFileSync(join(source.cwd, "main.tf"), SIX_RESOURCES);
    await measure("tofu", ["init"], source);
    await measure("tofu", ["apply", "-auto-approve"], source);
    const { out } = await migrate(source);

    // The empty program has the same project around it, with a stack of its own.
    const empty = { cwd: join(dir, "empty"), env };
    cpSync(out, empty.cwd, { recursive: true, verbatimSymlinks: true });
    writeFileSync(join(empty.cwd, "index.ts"), 'import "@pulumi/pulumi";\n');
    await measure("pulumi", ["stack", "rm", "--force", "--yes"], empty);
    await measure("pulumi", ["stack", "init", "dev"], empty);
    await measure("pulumi", ["up", "--yes", "--skip-preview"], empty);

    const preview = (place: Place) => () => measure("pulumi", ["preview", "--expect-no-changes"], place);
    const [ours, peer] = await medianCosts(7, [preview({ cwd: out, env }), preview(empty)]);
    const work = "A preview of a migrated project of 6 resources";
    return [{ work, unit: "s", ours: ours!.seconds, peer: peer!.seconds, peerName: "an empty program", limit: 1.7 }];
  });
}

const LINES = 15_000;

export function compareConversion(dir: string): Promise<Row[]> {
  return withEngines({}, async (env) => {
    const source = { cwd: join(dir, "shops"), env };
    const shop = new URL("../../../e2e/terraform-to-pulumi/fixtures/shop/modules", import.meta.url);
    const calls: string[] = [];
    for (let lines = 0, i = 0; lines < LINES; i++) {
      cpSync(shop, join(source.cwd, `copy${i}`), { recursive: true });
      for (const name of readdirSync(shop, { recursive: true, encoding: "utf8" }).filter((each) =>
        each.endsWith(".tf"),
      ))
        lines += readFileSync(join(source.cwd, `copy${i}`, name), "utf8").split("\n").length;
      calls.push(
        `module "network${i}" {\n  source = "./copy${i}/network"\n  name = "n"\n  cidr = "10.0.0.0/16"\n  zones = ["a"]\n}`,
      );
      calls.push(`module "bucket${i}" {\n  source = "./copy${i}/bucket"\n  name   = "bucket-${i}"\n}`);
    }
    writeFileSync(join(source.cwd, "main.tf"), `${calls.join("\n")}\n`);
    await measure("tofu", ["init"], source);
    const out = join(tempDir("converted"), "new");
    const convert = () => {
      rmSync(out, { recursive: true, force: true });
      return measure(process.execPath, [command, "convert", ".", "--out", out], source);
    };
    // This fills our cache of hashes and schemas.
    await convert();
    const [ours, peer] = await medianCosts(3, [convert, () => measure("tofu", ["validate"], source)]);
    const work = "A conversion of 15,000 lines";
    return [{ work, unit: "s", ours: ours!.seconds, peer: peer!.seconds, peerName: "`tofu validate`", limit: 1.5 }];
  });
}
