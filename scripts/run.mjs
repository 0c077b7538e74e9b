// The entry point of every npm script. It has no dependencies, because installing them is its first job.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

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
  writeFileSync(stamp, lock);
}

const nx = (target, ...flags) => run("nx", "run-many", "--target", target, ...flags);

function build() {
  install();
  console.error("Building");
  nx("build");
}

function setup() {
  build();
  run("node", "tools/testbed/dist/setup.js");
}

const suites = readdirSync(join(root, "e2e"), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map((entry) => entry.name);

const commands = {
  build,
  setup,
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
    run("nx", "release", "--skip-publish", ...args);
  },
  test() {
    setup();
    run("vitest", "run", ...args);
  },
  e2e() {
    const stranger = args.find((name) => !suites.includes(name));
    if (stranger) {
      console.error(`There is no e2e workspace named "${stranger}". There are: ${suites.join(", ")}.`);
      process.exit(1);
    }
    setup();
    const projects = (args.length > 0 ? args : suites).map((name) => `@iac-interop/e2e-${name}`);
    nx("e2e", "--projects", projects.join(","), "--parallel=1", "--output-style=stream-without-prefixes");
  },
  demo() {
    setup();
    run("node", "--import", "tsx", "e2e/terraform-to-pulumi/src/demo.ts", ...args);
  },
  bench() {
    setup();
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

commands[command]();
