import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { engineEnv, startLanguageHost, tempDir } from "@iac-interop/testbed";
import { afterAll, expect } from "vitest";

const bin = fileURLToPath(new URL("../bin/iac-interop.js", import.meta.url));

const host = await startLanguageHost({
  ...engineEnv(),
  IAC_INTEROP_CACHE_DIR: tempDir("cache"),
  XDG_DATA_HOME: tempDir("data"),
  CI: "true",
});
afterAll(() => host.stop());
export const { env } = host;

export const TOKEN = 'marker-t0ken-"q"\n';

export const sample = {
  "main.tf": `
variable "label" { default = "blue" }
variable "token" {
  type      = string
  sensitive = true
}
resource "random_password" "db" {
  length = 20
  lifecycle { prevent_destroy = true }
}
resource "random_pet" "name" {
  count   = 2
  keepers = { label = var.label }
}
resource "terraform_data" "app" {
  input = { password = random_password.db.result, token = var.token, motd = file("\${path.module}/motd.txt") }
  lifecycle { ignore_changes = [triggers_replace] }
}
resource "terraform_data" "lone" { input = "kept" }
module "tag" {
  source = "./tag"
  text   = random_pet.name[0].id
}
output "name" { value = random_pet.name[0].id }
output "big" { value = 9007199254740993 }
output "hidden" {
  value     = "marker-hidden-\${random_pet.name[1].id}"
  sensitive = true
}
`,
  "motd.txt": "Welcome\n",
  "tag/main.tf": 'variable "text" { type = string }\nresource "terraform_data" "tag" { input = var.text }\n',
};

export function write(dir, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  }
}

export function edit(file, from, to) {
  const text = readFileSync(file, "utf8");
  expect(text).toMatch(from);
  writeFileSync(file, text.replace(from, to));
}

export const exec = (cwd, program, args, options = {}) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe", ...options, env: { ...env, ...options.env } });

/** A project named `infra` in a new folder, applied by a real engine. `out` is a path beside it. */
export function deploy(files, { engine = "tofu", apply = true } = {}) {
  const root = tempDir("with space");
  const dir = join(root, "infra");
  const run = (...args) => exec(dir, engine, args, { env: { TF_VAR_token: TOKEN } });
  write(dir, files);
  run("init");
  if (apply) run("apply", "-auto-approve");
  return { root, dir, out: join(root, "new"), run };
}

/** Runs the command in a process group of its own, as a shell does. */
export async function cli(args, { cwd, more = {}, onProgress } = {}) {
  const child = spawn(process.execPath, [bin, ...args], {
    cwd,
    env: { ...env, ...more },
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let [stdout, stderr] = ["", ""];
  child.stdout.on("data", (text) => (stdout += text));
  child.stderr.on("data", (text) => {
    stderr += text;
    onProgress?.(String(text), child.pid);
  });
  const [status] = await once(child, "close");
  expect(stdout + stderr).not.toContain("marker-");
  // A pipe gets no colour, in CI either.
  expect(stdout + stderr).not.toContain("\u001B[");
  return { status, stdout, stderr, report: args.includes("--json") ? JSON.parse(stdout) : undefined };
}

export const migrate = ({ dir, out }, flags = [], options = {}) =>
  cli(["migrate", dir, "--to", "pulumi", "--out", out, ...flags], options);

export const failedChecks = ({ checks }) => checks.filter(({ ok }) => !ok).map(({ name }) => name);

/** A PATH on which each of these programs first runs some shell code. */
export function pathWithShims(shims) {
  const dir = tempDir("shims");
  for (const [name, code] of Object.entries(shims))
    writeFileSync(join(dir, name), `#!/bin/sh\n${code}\nPATH="${env.PATH}" exec ${name} "$@"\n`, { mode: 0o755 });
  return `${dir}:${env.PATH}`;
}

/** Every file and folder with its time of modification. */
export const stamps = (dir) =>
  readdirSync(dir, { recursive: true })
    .sort()
    .map((name) => [name, lstatSync(join(dir, name)).mtimeMs]);

/** The processes that run in or below a folder, as engines, plugins and providers do. Only Linux tells. */
export function processesIn(dir) {
  return (existsSync("/proc") ? readdirSync("/proc") : []).filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`).startsWith(dir);
    } catch {
      return false;
    }
  });
}
