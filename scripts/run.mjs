// The entry point of every npm script. It has no dependencies, because installing them is its first job.
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { catalog, enginesNamed } from "../tools/testbed/src/catalog.js";
import { announcement, missing } from "../tools/testbed/src/preflight.js";
import { enginesOf } from "../tools/testbed/src/test-files.js";
import { chooseTests } from "./choose-tests.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const [command, ...args] = process.argv.slice(2);
const env = {
  ...process.env,
  PATH: join(root, "node_modules", ".bin") + delimiter + process.env.PATH,
  NX_NO_CLOUD: "true",
  NX_DAEMON: "false",
};

function run(program, ...words) {
  const { status, error } = spawnSync(program, words, {
    cwd: root,
    env,
    stdio: "inherit",
    shell: process.platform === "win32",
  });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

function install() {
  const stamp = join(root, "node_modules", ".installed-lock");
  const lock = createHash("sha256")
    .update(readFileSync(join(root, "package-lock.json")))
    .digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === lock) return;
  console.error("Installing dependencies");
  env.IAC_INTEROP_INSTALLING = "1";
  run("npm", existsSync(join(root, "node_modules")) ? "install" : "ci", "--include=dev");
  delete env.IAC_INTEROP_INSTALLING;
  writeFileSync(stamp, lock);
}

const nx = (target, ...flags) => run("nx", "run-many", "--target", target, ...flags);

function build() {
  install();
  console.error("Building");
  nx("build");
}

/** Builds the packages, and meanwhile installs those of these engines that are missing. */
async function prepare(names) {
  const wanted = enginesNamed(names);
  const lacking = missing(wanted);
  env.TESTBED_ENGINES = wanted.join();
  if (lacking.length === 0) return build();
  console.error(announcement(lacking));
  install();
  const setup = ["--import", "tsx", "tools/testbed/src/setup.ts", ...lacking];
  const installer = spawn(process.execPath, setup, { cwd: root, env, stdio: "inherit" });
  process.once("exit", () => installer.kill());
  build();
  const [status] = await once(installer, "exit");
  if (status !== 0) process.exit(status ?? 1);
}

async function test(...tiers) {
  const { files, flags } = chooseTests(root, tiers, args);
  const engines = files.flatMap((file) => enginesOf(join(root, file)));
  if (engines.length > 0) await prepare(engines);
  else install();
  if (flags.includes("--update") || flags.includes("-u")) env.UPDATE_EXPECTED = "1";
  run("vitest", flags.includes("--watch") ? "watch" : "run", ...files, ...flags);
}

const commands = {
  build,
  setup: () => prepare(args.length > 0 ? args : Object.keys(catalog)),
  // npm runs this after it has installed a checkout's dependencies, which is how an install by git URL gets built.
  prepare() {
    // `npx iac-interop` in a checkout runs it too, and should not wait for a build.
    if (!env.IAC_INTEROP_INSTALLING && env.npm_command !== "exec") nx("build", "--projects", "@iac-interop/migrate");
  },
  pack() {
    build();
    run("node", "scripts/pack.mjs", resolve(env.INIT_CWD ?? root, args[0] ?? join(root, "tarballs")));
  },
  release() {
    install();
    run("node", "scripts/release.mjs", ...args);
  },
  async "record-release"() {
    await prepare(["opentofu", "aws", "random", "time", "pulumi", "depot"]);
    run("node", "tools/conformance/record-release.mjs", resolve(env.INIT_CWD ?? root, args[0] ?? root));
  },
  "test:unit": () => test("unit"),
  test: () => test("unit", "engine"),
  e2e: () => test("e2e"),
  async demo() {
    const stranger = args.find((word) => word !== "--keep");
    if (stranger) throw new Error(`The demo takes no ${stranger}. Its one flag is --keep.`);
    await prepare(["opentofu", "aws", "random", "tls", "localstack", "pulumi"]);
    // Ctrl-C reaches the demo too, and this waits for it to stop what it started.
    process.on("SIGINT", () => {});
    run("node", "--import", "tsx", "e2e/terraform-to-pulumi/src/demo.ts", ...args);
  },
  async bench() {
    await prepare(["opentofu", "terraform", "aws", "null", "random", "tls", "localstack", "pulumi", "bridge"]);
    run("npm", "run", "--silent", "--workspace", "tools/bench", "bench", "--", ...args);
  },
  lint() {
    install();
    // The boundary rule reads the project graph, and is silently skipped when Nx has not yet worked that out.
    run("nx", "show", "projects", "--sep", " ");
    run("eslint", "--max-warnings", "0", ".");
    run("prettier", "--check", ".");
  },
  typecheck() {
    install();
    nx("typecheck");
  },
};

try {
  await commands[command]();
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
