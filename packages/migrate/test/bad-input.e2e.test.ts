// Engines: pulumi
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { delimiter, join } from "node:path";
import { tempDir } from "@iac-interop/testbed";
import { beforeAll, describe, expect, test } from "vitest";
import {
  cli,
  deploy,
  edit,
  env,
  exec,
  migrate,
  pathWithShims,
  processesIn,
  sample,
  stamps,
  TOKEN,
  write,
} from "./harness.ts";

let deployed;
beforeAll(() => void (deployed = deploy(sample)));

const token = { TF_VAR_token: TOKEN };

function fresh() {
  const root = tempDir();
  const dir = join(root, "infra");
  cpSync(deployed.dir, dir, { recursive: true });
  return { root, dir, out: join(root, "deep", "new"), at: (name) => join(dir, name) };
}

/** Runs a migration that must be refused, and leave everything as it was. */
async function refused(source, message, flags = [], options = {}) {
  const before = stamps(source.root);
  const TMPDIR = tempDir("t");
  const { status, stdout, stderr } = await migrate(source, flags, {
    ...options,
    more: { ...token, TMPDIR, NODE_DISABLE_COMPILE_CACHE: "1", ...options.more },
  });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n +at /);
  expect([status, stdout, stamps(source.root)]).toEqual([1, "", before]);
  await expect
    .poll(() => [processesIn(source.root), readdirSync(TMPDIR).filter((name) => name.startsWith("iac-"))], {
      timeout: 10_000,
    })
    .toEqual([[], []]);
}

/** A PATH on which one program is absent, or is this script. */
function pathWith(name, script) {
  const dirs = env.PATH.split(delimiter).filter((dir) => !existsSync(join(dir, name)));
  const own = tempDir();
  if (script) writeFileSync(join(own, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { more: { PATH: [own, ...dirs].join(delimiter) } };
}

describe("the source", () => {
  test.each([
    ["is not there", ({ dir }) => rmSync(dir, { recursive: true }), /is not a folder/],
    ["is not a project", ({ at }) => rmSync(at("main.tf")), /not a Terraform project: it has no \.tf file/],
    [
      "has no state",
      ({ at }) => rmSync(at("terraform.tfstate")),
      /has no state in the workspace "default".*Apply it first/,
    ],
    ["has a syntax error", ({ at }) => edit(at("tag/main.tf"), "var.text }", "var. }"), /tag\/main\.tf:2:\d+: /],
    [
      "has a syntax error beside a secret",
      ({ dir }) => write(dir, { "terraform.tfvars": 'token = "marker-1" x\n' }),
      /terraform\.tfvars/,
    ],
    ["has truncated state", ({ at }) => truncateSync(at("terraform.tfstate"), 700), /truncated/],
    [
      "has state in a newer format",
      ({ at }) => edit(at("terraform.tfstate"), '"version":4', '"version":5'),
      /newer format/,
    ],
    [
      "has a deposed object",
      ({ at }) => edit(at("terraform.tfstate"), '"index_key":1,', '"index_key":0,"deposed":"0badf00d",'),
      /wait to be deleted: random_pet.name\[0\]. Run `tofu apply`/,
    ],
    [
      "has what cannot be compiled",
      ({ at }) => edit(at("main.tf"), '{ input = "kept" }', '{\n provisioner "remote-exec" {}\n}'),
      /main\.tf:\d+: The remote-exec provisioner/,
    ],
    [
      "has an altered provider",
      ({ at }) => edit(at(".terraform.lock.hcl"), /h1:..../, "h1:AAAA"),
      /has a hash that is in the lock file|checksums/,
    ],
    ["is a cdktf app with no command", ({ dir }) => write(dir, { "cdktf.json": "{}" }), /has no "app" command/],
  ])("%s", async (_, spoil, message) => {
    const source = fresh();
    spoil(source);
    await refused(source, message);
  });

  test("lacks a variable", () =>
    refused(fresh(), /main\.tf:3:1: variable "token" has no value; set it with --var/, [], {
      more: { TF_VAR_token: undefined },
    }));
  test("lacks the workspace", () => refused(fresh(), /no workspace "prod". It has: default/, ["--workspace", "prod"]));

  test("lacks a provider binary", async () => {
    const source = fresh();
    rmSync(source.at(".terraform/providers"), { recursive: true });
    await refused(source, /hashicorp\/random 3\.9\.0 for \w+ is not installed.*Run `terraform init`/s, [], {
      more: { TF_CLI_CONFIG_FILE: undefined, HOME: tempDir() },
    });
  });

  test("has encrypted state, which opens with its key and not without", async () => {
    const source = deploy({
      "main.tf": `
variable "token" { sensitive = true }
terraform {
  encryption {
    key_provider "pbkdf2" "key" { passphrase = var.token }
    method "aes_gcm" "method" { keys = key_provider.pbkdf2.key }
    state { method = method.aes_gcm.method }
  }
}
resource "terraform_data" "a" {}`,
    });
    await refused(source, /The state is encrypted, and could not be opened/, [
      "--var",
      "token=marker-not-the-right-one",
    ]);
    await refused(source, /The state is encrypted\. Name its project/, [
      "--state",
      join(source.dir, "terraform.tfstate"),
    ]);
    expect((await cli(["inspect", source.dir, "--json"], { more: token })).report.resources).toHaveLength(1);
  });
});

describe("the engines", () => {
  test.each([
    ["tofu", undefined, /uses OpenTofu, and `tofu` is not on PATH/],
    ["tofu", "echo OpenTofu v1.5.0", /OpenTofu is version 1\.5\.0, and 1\.6 or later/],
    ["pulumi", undefined, /Pulumi CLI .* could not be started.*Install it/],
    ["pulumi", "echo v3.125.0", /version 3\.125\.0, and 3\.247 or later/],
    ["npm", "echo no registry >&2; exit 1", /`npm install` failed.*no registry/s],
  ])("%s as `%s`", (name, script, message) => refused(fresh(), message, [], pathWith(name, script)));
});

describe("the command line", () => {
  test.each([
    [["--to", "terraform"], /no migration from a Terraform project to Terraform. It moves with --to pulumi/],
    [["--from", "pulumi"], /moves with --to terraform/],
    [["--providers", "static"], /Allowed choices are hosted, bridge, official/],
    [["--mapping", "m.json"], /--providers is hosted. Add --providers official/],
    [["--stack", "a b"], /cannot name a stack/],
    [["--backend", "postgres://me:marker-1@db/x"], /holds a password/],
    [["--vra=token=marker-1"], /unknown option '--vra'/],
    [["--var", "marker-1"], /NAME=VALUE/],
  ])("%j", (flags, message) => refused(fresh(), message, flags));

  test("with --json, a refusal is an object too", async () => {
    const { status, report } = await cli(["verify", tempDir(), "--json"]);
    expect([status, report]).toMatchObject([
      1,
      { verified: false, checks: [], error: expect.stringContaining("not a migrated project") },
    ]);
  });
});

describe("the target", () => {
  test("a folder that is not empty, a file, and a folder inside the source", async () => {
    const source = fresh();
    write(source.out, { "mine.txt": "" });
    symlinkSync(source.dir, join(source.root, "link"));
    await refused(source, /is not empty/);
    await refused({ ...source, out: join(source.out, "mine.txt") }, /is not a folder/);
    await refused({ ...source, out: join(source.root, "link", "new") }, /is inside the source/);
  });

  test("no passphrase", () =>
    refused(fresh(), /Set PULUMI_CONFIG_PASSPHRASE/, [], { more: { PULUMI_CONFIG_PASSPHRASE: undefined } }));

  test("a stack that exists: refused with a wrong passphrase, used while it is empty, and refused once it is not", async () => {
    const [state, other] = [tempDir(), tempDir()];
    const flags = ["--backend", `file://${state}`];
    write(other, { "Pulumi.yaml": `name: infra\nruntime: nodejs\nbackend:\n  url: file://${state}\n` });
    exec(other, "pulumi", ["stack", "init", "dev"]);
    const stored = () => readFileSync(join(state, ".pulumi/stacks/infra/dev.json"), "utf8");

    const empty = stored();
    await refused(fresh(), /The passphrase does not open/, flags, { more: { PULUMI_CONFIG_PASSPHRASE: "wrong" } });
    expect(stored()).toBe(empty);

    const source = fresh();
    const { status, report } = await migrate(source, [...flags, "--no-verify", "--json"], { more: token });
    expect([status, report.verified, report.checks]).toEqual([0, false, []]);
    expect((await cli(["verify", source.out])).status).toBe(0);

    const full = stored();
    await refused(fresh(), /The stack dev of the project infra is not empty/, flags);
    expect(stored()).toBe(full);
  });
});

describe("an interruption", () => {
  /** Signals the whole process group, as Ctrl-C does, a moment into a step. */
  const during = (step, signal, delay) => ({
    onProgress: (text, pid) => text.includes(`[${step}/5]`) && setTimeout(() => process.kill(-pid, signal), delay),
  });

  test.each([
    [1, 100],
    [2, 0],
    [3, 0],
    [4, 300],
    [4, 1200],
    [5, 0],
  ])("Ctrl-C in step %i, after %i ms", async (step, delay) => {
    const state = tempDir();
    await refused(fresh(), /Interrupted/, ["--backend", `file://${state}`], during(step, "SIGINT", delay));
    expect(readdirSync(state, { recursive: true }).filter((name) => /(dev\.json|locks\/.*\.json)$/.test(name))).toEqual(
      [],
    );
  });

  /** An environment in which this shell command runs a moment into Pulumi's dry run. */
  const inDryRun = (command) => ({
    more: { ...token, PATH: pathWithShims({ pulumi: `case "$*" in *" preview "*) (sleep 1; ${command}) & esac` }) },
  });

  test("Ctrl-C in the dry run", async () => {
    const state = tempDir();
    await refused(fresh(), /Interrupted/, ["--backend", `file://${state}`], inDryRun("kill -INT 0"));
    expect(readdirSync(state, { recursive: true }).filter((name) => /dev\.json$/.test(name))).toEqual([]);
  });

  test("SIGTERM to the command alone keeps an empty --out", async () => {
    const source = fresh();
    mkdirSync(source.out, { recursive: true });
    const { status } = await migrate(source, [], inDryRun("kill -TERM $PPID"));
    expect([status, readdirSync(source.out)]).toEqual([1, []]);
    await expect.poll(() => processesIn(source.root), { timeout: 10_000 }).toEqual([]);
  });
});
