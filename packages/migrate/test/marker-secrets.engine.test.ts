// Engines: pulumi
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { gunzipSync } from "node:zlib";
import { tempDir } from "@iac-interop/testbed";
import { beforeAll, expect, test } from "vitest";
import { cli, deploy, env, exec, failedChecks, migrate, pathWithShims, write } from "./harness.ts";

const files = {
  "main.tf": `
${["from_env", "from_flag", "from_file", "from_tfvars"].map((name) => `variable "${name}" { sensitive = true }`).join("\n")}
variable "from_default" {
  default   = "marker-default"
  sensitive = true
}
variable "nested" {
  type      = object({ keys = list(string) })
  sensitive = true
}
provider "tls" {
  proxy {
    url      = "http://127.0.0.1:9"
    username = "user"
    password = "marker-provider"
  }
}
resource "tls_private_key" "key" { algorithm = "ED25519" }
resource "random_password" "db" {
  length  = 24
  special = false
}
resource "terraform_data" "copies" {
  input = [var.from_env, var.from_flag, var.from_file, var.from_tfvars, var.from_default, var.nested, random_password.db.result]
}
resource "null_resource" "encoded" { triggers = { text = base64encode(var.from_env), json = jsonencode(var.nested) } }
resource "random_pet" "unmarked" { keepers = { url = "db://\${terraform_data.copies.output[6]}@host" } }
output "all" {
  value     = { key = tls_private_key.key.private_key_pem, copies = terraform_data.copies.output }
  sensitive = true
}`,
  "terraform.tfvars": 'from_tfvars = "marker-tfvars"\nnested = { keys = ["marker-nested"] }\n',
  "../given.tfvars": 'from_file = "marker-file"\n',
};
const given = {
  TF_VAR_from_env: "marker-env",
  PULUMI_CONFIG_PASSPHRASE: "marker-passphrase",
  AWS_SECRET_ACCESS_KEY: "marker-cloud-key",
};

let source, flags, inState, needles;
beforeAll(() => {
  source = deploy(files, { apply: false });
  flags = ["--var", "from_flag=marker-flag", "--var-file", join(source.root, "given.tfvars")];
  exec(source.dir, "tofu", ["apply", "-auto-approve", ...flags.map((flag) => flag.replace(/^--/, "-"))], {
    env: given,
  });
  const { key, copies } = JSON.parse(source.run("output", "-json", "all"));
  inState = [...copies.slice(0, 5), copies[6], key];
  needles = ["marker-", btoa("marker-env"), copies[6], key.split("\n")[1]];
});

const holdsSecret = (text) => needles.some((needle) => text.includes(needle));

/** Reads what an engine may just have deleted, or replaced with a plugin's socket, which starts as an empty file. */
function unlessGone(read) {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "ENXIO", "ENOTDIR", "EISDIR"].includes(error.code)) return undefined;
    throw error;
  }
}

/** The files below a folder that hold a secret, packed or not. Files may come and go meanwhile. */
function leaksIn(dir) {
  return (unlessGone(() => readdirSync(dir, { withFileTypes: true })) ?? []).flatMap((entry) => {
    const path = join(dir, entry.name);
    if (entry.isDirectory()) return entry.name === "node_modules" ? [] : leaksIn(path);
    if (!entry.isFile() || entry.name.startsWith("terraform-provider-")) return [];
    const bytes = unlessGone(() => readFileSync(path));
    if (!bytes) return [];
    const isPacked = bytes[0] === 0x1f && bytes[1] === 0x8b;
    return holdsSecret(isPacked ? gunzipSync(bytes, { finishFlush: 2 }) : bytes) ? [path] : [];
  });
}

/** Runs a command with every engine's arguments recorded. The engine that is given `failAt` prints secrets and fails. */
async function watched(command, failAt) {
  const [TMPDIR, records, state] = [tempDir("t"), tempDir(), tempDir()];
  const out = command.out ?? join(tempDir(), "new");
  const noise = join(tempDir(), "noise");
  write(join(noise, ".."), { noise: `it went wrong\n${inState.join("\n")}\n${JSON.stringify(inState)}\n` });
  const fail = failAt ? `case "$*" in *"${failAt}"*) cat "${noise}" >&2; exit 1;; esac` : "";
  const shim = `echo "$0 $*" >> "${records}/arguments"\n${fail}`;
  const more = { ...given, TMPDIR, PATH: pathWithShims({ tofu: shim, pulumi: shim, npm: shim }) };

  // While it runs, a secret may be on disk only in a folder that no other user can enter.
  const [seen, exposed] = [new Set(), new Set()];
  const timer = setInterval(() => {
    for (const name of readdirSync(TMPDIR).filter((each) => !/^(tsx-|node-compile-cache)/.test(each))) {
      const stats = statSync(join(TMPDIR, name), { throwIfNoEntry: false });
      for (const path of stats?.isDirectory() ? leaksIn(join(TMPDIR, name)) : [])
        (stats.mode & 0o077 ? exposed : seen).add(relative(TMPDIR, path).split(sep).at(-1));
    }
  }, 50);
  const ran = await command({ out, backend: `file://${state}`, more }).finally(() => clearInterval(timer));

  expect(holdsSecret(ran.stdout + ran.stderr)).toBe(false);
  expect(readFileSync(join(records, "arguments"), "utf8")).toMatch(/tofu state pull/);
  const places = [TMPDIR, records, state, out, env.PULUMI_HOME, env.IAC_INTEROP_CACHE_DIR];
  expect([...exposed, ...places.flatMap(leaksIn)]).toEqual([]);
  return { ...ran, out, seen };
}

const migration = ({ out, backend, more }) =>
  migrate({ ...source, out }, [...flags, "--backend", backend, "--json"], { more });

test("the search finds the secrets where they are", () => {
  expect(leaksIn(source.dir).map((path) => relative(source.dir, path))).toEqual(
    expect.arrayContaining(["main.tf", "terraform.tfstate", "terraform.tfvars"]),
  );
});

test("no secret is in clear after a migration, or after a verify in which both dry runs fail", async () => {
  const { status, report, out, seen } = await watched(migration);
  expect([report.error, failedChecks(report), status]).toEqual([undefined, [], 0]);
  expect([...seen]).toContain("given.tfvars.json");

  const verify = Object.assign(({ more }) => cli(["verify", out], { more }), { out });
  // Both `tofu plan` and `pulumi preview --save-plan` have this word.
  const { stdout } = await watched(verify, "plan");
  expect(stdout.match(/it went wrong/g).length).toBeGreaterThanOrEqual(2);
});

test.each(["install", "stack init", "config set", "stack import"])("nor after `%s` fails", async (failAt) => {
  const { status, report, out } = await watched(migration, failAt);
  expect([status, report.error, existsSync(out)]).toEqual([
    1,
    expect.stringMatching(/it went wrong\n\[secret\]/),
    false,
  ]);
});
