// One configuration in two clouds: OpenTofu applies it to the first, and its migrated program to the second.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { loadConfiguration, nodeFileSystem } from "@iac-interop/hcl";
import { compileProgram } from "@iac-interop/hcl-to-pulumi";
import { migrate } from "@iac-interop/migrate";
import { engineEnv, readFiles, startLanguageHost, tempDir } from "@iac-interop/testbed";
import { packageProvider } from "@iac-interop/tf-bridge";
import { PLATFORM } from "@iac-interop/tf-bridge/internal";
import { execa } from "execa";
import { expect, onTestFinished } from "vitest";
import ledger from "../fixtures/ledger.js";

let packaged;
async function mirrorConfig() {
  const outDir = tempDir("mirror");
  const entry = fileURLToPath(new URL("../fixtures/ledger.js", import.meta.url));
  await packageProvider(ledger, { entry, namespace: "example.com/acme", outDir, platforms: [PLATFORM] });
  const config = join(outDir, "cli.tfrc");
  writeFileSync(config, `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(outDir)} }\n}\n`);
  return config;
}

function write(dir, files) {
  for (const [path, text] of files) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
}

function cloudIn(dir) {
  mkdirSync(dir);
  function take(name) {
    const lines = existsSync(join(dir, name)) ? readFileSync(join(dir, name), "utf8").match(/.+/g) : [];
    rmSync(join(dir, name), { force: true });
    return lines;
  }
  return {
    dir,
    objects: () => Object.values(readFiles(join(dir, "objects"))).map((text) => JSON.parse(text)),
    /** What has happened since the last call. */
    history: () => ({ events: take("log").map((line) => JSON.parse(line)), commands: take("commands") }),
    setBroken: (isBroken) =>
      isBroken ? writeFileSync(join(dir, "broken"), "") : rmSync(join(dir, "broken"), { force: true }),
  };
}

/** Applies these files with OpenTofu, migrates them, and copies the cloud for Pulumi. */
export async function openWorlds(files, { finish = onTestFinished } = {}) {
  const root = tempDir("worlds");
  const [source, out] = [join(root, "infra"), join(root, "migrated")];
  const clouds = { tofu: cloudIn(join(root, "tofu-cloud")), pulumi: cloudIn(join(root, "pulumi-cloud")) };
  const host = await startLanguageHost({
    ...engineEnv(),
    TF_CLI_CONFIG_FILE: await (packaged ??= mirrorConfig()),
  });
  finish(host.stop);
  const start = (program, cwd, args, env) =>
    execa(program, args, {
      cwd,
      env: { ...host.env, LEDGER: clouds[program].dir, ...env },
      extendEnv: false,
      reject: false,
      all: true,
    });
  const tofu = (...args) => start("tofu", source, [...args, "-no-color"]);
  // Writing the checkpoint after each step would take most of the time, and nothing here is killed.
  const pulumi = (...args) => start("pulumi", out, [...args, "--stack=dev"], { PULUMI_SKIP_CHECKPOINTS: "true" });

  async function configure(given) {
    write(source, Object.entries(given));
    const { all, failed } = await tofu("init");
    expect(failed && all).toBe(false);
  }
  await configure(files);
  const { all, failed } = await tofu("apply", "-auto-approve");
  expect(failed && all).toBe(false);
  clouds.tofu.history();
  cpSync(clouds.tofu.dir, clouds.pulumi.dir, { recursive: true });
  const report = await migrate({ dir: source, out, env: { ...host.env, LEDGER: clouds.pulumi.dir } });
  expect(report.checks.flatMap(({ problems }) => problems)).toEqual([]);

  const providers = new Map([
    ["ledger", { address: "example.com/acme/ledger", version: "1.0.0", schemas: await ledger.schemas() }],
  ]);
  return {
    ...{ clouds, tofu, pulumi, out },
    /** Gives both sides a new configuration. The program is what the compiler makes of it. */
    async change(given) {
      await configure(given);
      const configuration = loadConfiguration({ fs: nodeFileSystem, dir: source });
      const rest = {
        variables: new Map(),
        holdsSecret: () => false,
        workspace: "default",
        sourceDir: source,
        reads: [],
      };
      write(out, (await compileProgram({ configuration, providers, ...rest })).files);
    },
  };
}
