// Each adapter, packed as for release, installed without the others, and used as its README says.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { engineEnv, startLanguageHost, tempDir } from "@iac-interop/testbed";
import { execa } from "execa";
import { expect, it, onTestFinished } from "vitest";

const packages = fileURLToPath(new URL("../../../packages", import.meta.url));

/** A new project with the README's examples that start with a file's name. */
async function project(adapter, ours, others) {
  const cwd = tempDir(adapter);
  const readme = readFileSync(join(packages, adapter, "README.md"), "utf8");
  for (const [, text, name] of readme.matchAll(/^```\w+\n((?:#!.*\n)?(?:\/\/|#) (\S+)\n[^]*?)^```/gm)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text, { mode: 0o755 });
  }
  writeFileSync(join(cwd, "package.json"), "{}");
  const folders = [adapter, "core-resources", "core-values", ...ours].map((name) => join(packages, name));
  const flags = ["--install-links", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"];
  await execa("npm", ["install", ...flags, ...folders, ...others], { cwd });
  return { cwd, installed: (name) => existsSync(join(cwd, "node_modules", name)) };
}

const { devDependencies } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));

it("tf-bridge", async () => {
  const { cwd, installed } = await project("tf-bridge", ["hcl"], [`esbuild@${devDependencies.esbuild}`]);
  expect(["@iac-interop/tf-bridge", "@pulumi", "cdktf", "constructs"].filter(installed)).toEqual([
    "@iac-interop/tf-bridge",
  ]);
  const run = execa({ cwd, env: engineEnv(), extendEnv: false });
  await run`node build.mjs`;
  await run`tofu init -plugin-dir=mirror`;
  await run`tofu apply -auto-approve`;
  expect((await run`tofu output -raw text`).stdout).toBe("Hello, world");
});

it("pulumi-adapter, from CommonJS", async () => {
  const { cwd, installed } = await project("pulumi-adapter", [], []);
  expect(["@pulumi/pulumi", "@iac-interop/tf-bridge", "cdktf", "esbuild"].filter(installed)).toEqual([
    "@pulumi/pulumi",
  ]);
  const host = await startLanguageHost({ ...engineEnv(), PULUMI_BACKEND_URL: `file://${tempDir("backend")}` });
  onTestFinished(() => host.stop());
  const run = execa({ cwd, env: host.env, extendEnv: false });
  await run`pulumi stack init dev`;
  await run`pulumi up --yes --skip-preview`;
  expect((await run`pulumi stack output text`).stdout).toBe("Hello, world");

  // Nothing of the provider is in state, so a destroy runs it as it is now.
  const file = join(cwd, "provider.js");
  const handler = 'delete: ({ text }) => require("node:fs/promises").writeFile("deleted", text), create:';
  writeFileSync(file, readFileSync(file, "utf8").replace("create:", handler));
  await run`pulumi destroy --yes --skip-preview`;
  expect(readFileSync(join(cwd, "deleted"), "utf8")).toBe("Hello, world");
});
