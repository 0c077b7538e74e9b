// Engines: pulumi
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { tempDir } from "@iac-interop/testbed";
import { expect, onTestFinished, test } from "vitest";
import { openWorkbench } from "../src/workbench.ts";
import { changed, comparePlans } from "./differential.ts";

const base = `variable "size" { default = 2 }
resource "random_pet" "needs_a_provider" {}
output "size" { value = var.size }
output "token" {
  value     = "a-secret-of-the-base"
  sensitive = true
}`;

const keys = (passphrase, use) => `terraform {
  encryption {
    key_provider "pbkdf2" "key" {
      passphrase = ${passphrase}
      iterations = 200000
    }
    method "aes_gcm" "cipher" { keys = key_provider.pbkdf2.key }
    ${use}
  }
}
`;
const PASSPHRASE = "marker-passphrase-of-the-vault";
const vault = `${keys(`"${PASSPHRASE}"`, "state { method = method.aes_gcm.cipher }")}output "zone" { value = "a" }`;

const app = (
  address,
) => `${keys("local.key", 'remote_state_data_sources {\nremote_state_data_source "vault" { method = method.aes_gcm.cipher }\n}')}
variable "key" { sensitive = true }
locals { key = var.key }
data "terraform_remote_state" "vault" {
  backend = "local"
  config  = { path = "../vault/terraform.tfstate" }
}
output "zone" { value = data.terraform_remote_state.vault.outputs.zone }
data "terraform_remote_state" "near" {
  backend  = "local"
  config   = { path = "../base/terraform.tfstate" }
  defaults = { colour = "blue" }
}
data "terraform_remote_state" "far" {
  backend = "http"
  config  = { address = "${address}" }
}
resource "terraform_data" "node" {
  count = data.terraform_remote_state.far.outputs.size
  input = [data.terraform_remote_state.near.outputs.colour, data.terraform_remote_state.near.outputs.token]
}`;

test("the program goes on reading other states, an encrypted one too, and their secrets are secret in it", async () => {
  const bench = await openWorkbench({ cloud: false });
  const root = tempDir("remote");
  const [other, source, out] = ["base", "app", "migrated"].map((name) => join(root, name));
  const server = createServer((_, response) => response.end(readFileSync(join(other, "terraform.tfstate"))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => (server.close(), bench.stop()));
  for (const [dir, text] of [
    [other, base],
    [join(root, "vault"), vault],
    [source, app(`http://127.0.0.1:${server.address().port}/state`)],
  ]) {
    mkdirSync(dir);
    writeFileSync(join(dir, "main.tf"), text);
    if (dir === source) writeFileSync(join(dir, "terraform.tfvars"), `key = "${PASSPHRASE}"`);
    await bench.run(dir, "tofu", ["init"]);
    await bench.run(dir, "tofu", ["apply", "-auto-approve"]);
  }

  const report = JSON.parse(
    await bench.run(root, "iac-interop", ["migrate", source, "--to", "pulumi", "--out", out, "--json"], {
      reject: false,
    }),
  );
  expect(report.checks.filter(({ ok }) => !ok)).toEqual([]);
  expect(report.verified).toBe(true);
  expect(report.resources[0].secrets).toEqual(["input[1]", "output[1]"]);
  for (const name of ["index.ts", "Pulumi.dev.yaml", "migration.json"])
    expect(readFileSync(join(out, name), "utf8")).not.toContain(PASSPHRASE);

  await bench.run(other, "tofu", ["apply", "-auto-approve", "-var=size=3"]);
  const plans = await comparePlans(bench, { source, out });
  expect(plans.differences).toEqual([]);
  expect(changed(plans)).toEqual({ "terraform_data.node[2]": "create" });
});
