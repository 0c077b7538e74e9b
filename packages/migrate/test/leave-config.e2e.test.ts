// Engines: pulumi
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readFiles } from "@iac-interop/testbed";
import { expect, test } from "vitest";
import { cli, deploy, migrate } from "./harness.ts";

test("a stack's plain config, repeated values and short references are written as Terraform would have them", async () => {
  const source = deploy({
    "terraform.tfvars": 'team = "payments"',
    "main.tf": `variable "team" { type = string }
      resource "random_password" "db" {
        length  = 20
        special = false
      }
      resource "random_string" "short" {
        length  = 4
        special = false
      }
      resource "random_pet" "name" {
        count   = 2
        prefix  = "\${var.team}-pet"
        keepers = { owner = "the platform group" }
      }
      resource "random_id" "tag" {
        byte_length = 2
        prefix      = "tag-\${random_string.short.result}-"
      }
      resource "terraform_data" "url" { input = "postgres://app:\${random_password.db.result}@db.internal:5432/shop" }`,
  });
  expect((await migrate(source, ["--no-verify"])).status).toBe(0);
  const out = join(source.root, "left");
  const { report } = await cli([
    "migrate",
    source.out,
    "--to=terraform",
    `--out=${out}`,
    "--allow-plaintext-state",
    "--json",
  ]);
  expect([report.verified, report.resources.flatMap(({ pinned }) => pinned)]).toEqual([true, []]);

  const files = readFiles(out);
  const hcl = Object.keys(files)
    .flatMap((name) => (name.endsWith(".tf") ? files[name] : []))
    .join("")
    .replace(/ +/g, " ");
  expect(readFileSync(join(out, "dev.auto.tfvars"), "utf8")).toContain('team = "payments"');
  expect(hcl).toContain('"${var.team}-pet"');
  expect(
    [hcl.match(/the platform group/g), hcl.match(/keepers = local\.keepers/g)].map(({ length }) => length),
  ).toEqual([1, 2]);
  expect(hcl).toMatch(/"tag-\$\{random_string\.short\.(id|result)\}-"/);
  expect(hcl).toContain('"postgres://app:${random_password.db.result}@db.internal:5432/shop"');
});
