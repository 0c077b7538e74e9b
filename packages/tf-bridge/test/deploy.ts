import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { engineEnv, tempDir } from "@iac-interop/testbed";

export const sample = {
  "main.tf": `
variable "length" { default = 12 }
resource "random_password" "db" { length = var.length }
resource "terraform_data" "mixed" {
  input = { big = 9007199254740993, hush = random_password.db.result, set = toset(["b", "<a>"]), none = tostring(null) }
  lifecycle { create_before_destroy = true }
}
module "each" {
  source   = "./child"
  for_each = toset(["a.b", "q\\"]\\\\", "$\${x}", "tab\\t\\u00a0é"])
}
output "password" {
  value     = random_password.db.result
  sensitive = true
}
output "length" { value = var.length }
`,
  "child/main.tf": 'resource "terraform_data" "item" { count = 1 }',
};

/** A project in a new folder, initialised and applied by a real engine. */
export function deploy(files, { engine = "tofu", apply = true } = {}) {
  const dir = tempDir("source");
  const env = engineEnv();
  const run = (...args) => execFileSync(engine, args, { cwd: dir, env, encoding: "utf8" });
  function write(name, text) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  }
  for (const [name, text] of Object.entries(files)) write(name, text);
  run("init");
  if (apply) run("apply", "-auto-approve");
  return { dir, env, run, write };
}
