// Engines: pulumi
// Each test starts where the last one ended.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openWorkbench } from "@iac-interop/e2e-terraform-to-pulumi/workbench";
import { afterAll, beforeAll, expect, test } from "vitest";
import { migrated } from "./migrated.ts";

const MORE = `variable "pin" {
  default   = "made-up-pin-1234"
  sensitive = true
  validation {
    condition     = var.pin != "bad"
    error_message = "Bad pin."
  }
}
variable "out" { default = "good-1" }
resource "local_file" "pinned" {
  filename = "pin.txt"
  content  = "before \${length(var.pin)}"
}
resource "terraform_data" "given" { input = var.out }
module "gate" {
  source = "./gate"
  state  = terraform_data.given.output
  text   = var.out
}
resource "local_file" "gated" {
  filename = "out.txt"
  content  = module.gate.text
}
resource "terraform_data" "environment" {
  triggers_replace = var.scr
  provisioner "local-exec" { command = "env > env.log" }
}
resource "terraform_data" "restarted" {
  depends_on = [terraform_data.schema]
  lifecycle { replace_triggered_by = [terraform_data.booted] }
  provisioner "local-exec" { command = "echo restarted >> order.log" }
}
resource "terraform_data" "booted" { input = var.boot }
`;
const GATE = `variable "state" { type = string }
variable "text" { type = string }
output "text" {
  value = var.text
  precondition {
    condition     = startswith(var.state, "good")
    error_message = "Bad state."
  }
}`;

let bench, it;
const GOOD = { pre: "good-1", post: "good-1", val: "good-1", out: "good-1" };
const read = (name) => readFileSync(join(it.out, name), "utf8");

beforeAll(async () => {
  bench = await openWorkbench({ cloud: false });
  it = await migrated(bench, "guards-and-provisioners", { files: { "more.tf": MORE, "gate/main.tf": GATE } });
});
afterAll(() => bench?.stop());

test("the program type-checks", async () =>
  expect(await bench.run(it.out, "npx", ["tsc"], { reject: false })).toBe(""));

test.each([
  ["pre", "db.txt", "No good backup"],
  ["post", "live.txt", "The image is bad"],
  ["val", "val.txt", "Bad name"],
  ["out", "out.txt", "Bad state"],
  ["pin", "pin.txt", "Bad pin"],
])("a bad %s stops the update before it touches %s", async (name, file, message) => {
  const before = read(file);
  await expect(it.up({ ...GOOD, [name]: "bad" })).rejects.toThrow(message);
  expect(read(file)).toBe(before);
});

test("a provisioner that fails taints its resource, and holds back its dependents and loses no trigger", async () => {
  await it.pulumi(["config", "set", "--secret", "pin"], { input: "made-up-pin-5678" });
  writeFileSync(join(it.out, "broken"), "");
  await expect(it.up({ ...GOOD, boot: "2" })).rejects.toThrow(/The local command failed \(1\)/);
  expect(it.logged()).toEqual([]);
  rmSync(join(it.out, "broken"));
  await it.up();
  const [first, ...rest] = it.logged();
  expect([first, rest.sort()]).toEqual(["schema 2", ["app 2", "restarted"]]);
});

test("a script is there to run, a removed module runs its destroy provisioner, and no command sees the config", async () => {
  await it.up({ scr: "2", svcs: ["a"] });
  expect(it.logged().sort()).toEqual(["deregister b", "setup 2"]);
  expect(read("env.log")).toContain("PATH=");
  expect(read("env.log")).not.toMatch(/made-up-pin|a passphrase for tests/);
});
