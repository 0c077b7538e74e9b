// Engines: pulumi, bridge
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { tempDir, withBridge } from "@iac-interop/testbed";
import { beforeAll, describe, expect, test } from "vitest";
import {
  cli,
  deploy,
  env,
  exec,
  failedChecks,
  migrate,
  pathWithShims,
  processesIn,
  sample,
  stamps,
  TOKEN,
  write,
} from "./harness.ts";
import { followAdvice } from "./recovery.ts";

withBridge(env);

let source;
beforeAll(() => void (source = deploy(sample)));

const token = { TF_VAR_token: TOKEN };
const stacksIn = (state) => readdirSync(join(state, ".pulumi/stacks/infra")).filter((name) => name.endsWith(".json"));

// In both chains each run starts from what the one before it left, and must get further.
test("kill -9 at each step leaves no process or temporary file, and the same command says what to remove", async () => {
  const [state, TMPDIR, out] = [tempDir(), tempDir("t"), join(source.root, "killed")];
  const again = (options) =>
    migrate({ ...source, out }, ["--backend", `file://${state}`], { more: { ...token, TMPDIR }, ...options });
  const before = stamps(source.dir);
  const has = (name) => () => existsSync(join(state, ".pulumi/stacks/infra", name));
  const hasTemporary = (kind) => () => readdirSync(TMPDIR).some((name) => name.startsWith(`iac-interop-${kind}`));
  const moments = [
    [1, hasTemporary("source")],
    [2, () => true],
    [3, () => existsSync(join(out, "index.ts"))],
    [4, has("dev.migrating.json")],
    [4, has("dev.json")],
    [4, () => has("dev.json")() && hasTemporary("plan")()],
    [5, () => true],
  ];
  for (const [step, isDue] of moments) {
    const kill = (pid) => (isDue() ? process.kill(pid, "SIGKILL") : setTimeout(kill, 2, pid).unref());
    expect((await again({ onProgress: (text, pid) => text.includes(`[${step}/5]`) && kill(pid) })).status).toBe(null);
    const leftovers = () => [processesIn(source.root), readdirSync(TMPDIR).filter((name) => name.startsWith("iac-"))];
    await expect.poll(leftovers, { timeout: 120_000 }).toEqual([[], []]);
    expect(stamps(source.dir)).toEqual(before);
    if (step < 3 && !existsSync(out)) continue;
    const { status, stderr } = await again();
    expect([status, followAdvice(stderr, out, env)]).toEqual([1, true]);
  }
  expect((await again()).status).toBe(0);
  expect(stacksIn(state)).toEqual(["dev.json"]);
});

// The disk is a small file system in memory, mounted in a namespace of the test's own, which only Linux has.
test.runIf(process.platform === "linux")("a full disk at each step is named, and the same command works after", () => {
  const before = stamps(source.dir);
  const script = fileURLToPath(new URL("full-disk.ts", import.meta.url));
  const mounted = 'mount -t tmpfs -o size=600m tmpfs "$0" && exec "$@"';
  const disk = tempDir("d");
  const command = [process.execPath, "--import", "tsx", script, disk, source.dir];
  const runs = JSON.parse(
    execFileSync("unshare", ["--map-root-user", "--mount", "sh", "-c", mounted, disk, ...command], {
      cwd: import.meta.dirname,
      env: { ...process.env, ...token },
      encoding: "utf8",
    }),
  );
  const refused = { status: 1, stderr: expect.stringMatching(/A disk is full/), temporary: [], out: false };
  expect(runs).toEqual([
    ...Array(6).fill(refused),
    { status: 0, stderr: expect.any(String), temporary: [], out: true },
  ]);
  expect(JSON.stringify(runs)).not.toMatch(/marker-|\\n +at /);
  expect(stamps(source.dir)).toEqual(before);
});

describe("of two migrations at once, one wins", () => {
  const both = (outs, flags) =>
    Promise.all(outs.map((out) => migrate({ ...source, out }, ["--no-verify", ...flags], { more: token })));
  const count = (out) => JSON.parse(exec(out, "pulumi", ["stack", "export", "-s", "dev"])).deployment.resources.length;

  test("into one folder", async () => {
    const out = join(source.root, "shared");
    const [won, lost] = (await both([out, out], [])).sort((a, b) => a.status - b.status);
    expect([won.status, lost.status, count(out)]).toEqual([0, 1, 10]);
    expect(lost.stderr).toMatch(/Another migration is writing/);
  });

  test("into one stack, however long the first takes between its look at the stack and its import", async () => {
    const [state, shims] = [tempDir(), tempDir()];
    const [first, second] = ["first", "second"].map((name) => ({ ...source, out: join(source.root, name) }));
    const flags = ["--no-verify", "--backend", `file://${state}`];
    const wait = `touch "${shims}/waiting"; until [ -e "${shims}/go" ]; do sleep 0.1; done`;
    const PATH = pathWithShims({ pulumi: `case "$*" in *"stack import"*) ${wait};; esac` });

    const winning = migrate(first, flags, { more: { ...token, PATH } });
    await expect.poll(() => existsSync(join(shims, "waiting")), { timeout: 120_000 }).toBe(true);
    const lost = await migrate(second, flags, { more: token }).finally(() => write(shims, { go: "" }));
    expect(lost.stderr).toMatch(/Another migration is writing to the stack dev .* --stack dev\.migrating/);
    expect([lost.status, existsSync(second.out), (await winning).status]).toEqual([1, false, 0]);
    expect([count(first.out), stacksIn(state)]).toEqual([10, ["dev.json"]]);
  });
});

test.each(["hosted", "bridge"])("a provider that hangs in both dry runs is ended, on %s", async (providers) => {
  // To read a named pipe that nobody writes to takes for ever.
  const [pipe, TMPDIR] = [join(tempDir(), "note.txt"), tempDir("t")];
  const project = deploy({
    "main.tf": `resource "local_sensitive_file" "note" {\n filename = ${JSON.stringify(pipe)}\n content = "marker-note"\n}`,
  });
  expect((await migrate(project, ["--providers", providers, "--no-verify"])).status).toBe(0);
  rmSync(pipe);
  execFileSync("mkfifo", [pipe]);

  const more = { TMPDIR, IAC_INTEROP_PROVIDER_TIMEOUT: "4" };
  const { status, report } = await cli(["verify", project.out, "--json"], { more });
  const problems = Object.fromEntries(report.checks.map(({ name, problems }) => [name, problems.join()]));
  expect(problems["source-clean"]).toMatch(/`tofu plan` got no further for 12 seconds.*IAC_INTEROP_PROVIDER_TIMEOUT/);
  expect(problems["no-changes"]).toMatch(/`pulumi preview` got no further for 12 seconds/);
  expect(status).toBe(2);
  const leftovers = () => [
    processesIn(project.root),
    readdirSync(TMPDIR).filter((name) => /^(iac-|plugin)/.test(name)),
  ];
  await expect.poll(leftovers, { timeout: 30_000 }).toEqual([[], []]);
});

test("data sources that write files do not write in the source or its modules", async () => {
  const archive = (name) => `data "archive_file" "${name}" {
  type        = "zip"
  source_dir  = "\${path.module}/code"
  output_path = "\${path.module}/build/${name}.zip"
}
resource "terraform_data" "${name}" { input = data.archive_file.${name}.output_sha256 }
`;
  const project = deploy({
    "main.tf": `${archive("app")}
module "inner" { source = "./inner" }
resource "terraform_data" "place" { input = "\${abspath(path.root)} \${path.cwd} \${var.word}" }
variable "word" {}`,
    "terraform.tfvars": 'word = "kept"',
    "code/a.js": "a",
    "inner/main.tf": archive("inner"),
    "inner/code/b.js": "b",
  });
  // One archive would be made anew, and the other written over, through a link.
  rmSync(join(project.dir, "inner/build"), { recursive: true });
  exec(project.dir, "mv", ["build", "real"]);
  symlinkSync(join(project.dir, "real"), join(project.dir, "build"));
  const before = stamps(project.dir);

  const { status, report } = await migrate(project, ["--json"]);
  expect([report.error, failedChecks(report), status]).toEqual([undefined, [], 0]);
  expect(report.notes.join()).not.toMatch(/terraform_data/);
  expect(stamps(project.dir)).toEqual(before);

  // The copy is planned in earnest: it shows a change to the source's code.
  write(project.dir, { "code/a.js": "changed" });
  const changed = stamps(project.dir);
  expect(failedChecks((await cli(["verify", project.out, "--json"])).report)).toContain("source-clean");
  expect(stamps(project.dir)).toEqual(changed);
  expect(readFileSync(join(project.out, "code/a.js"), "utf8")).toBe("a");
});
