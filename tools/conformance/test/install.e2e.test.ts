// Engines: pulumi
// Every way to install, outside the checkout: the git URL, the tarballs, and each adapter alone as its README says.
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { engineEnv, examples, startLanguageHost, tempDir, withRealInstalls } from "@iac-interop/testbed";
import { execa } from "execa";
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished } from "vitest";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const packages = join(root, "packages");
const tarballs = tempDir("tar balls");

// Our names on a real registry may be a stranger's. Here they belong to this one, which must never be asked.
const asked = [];
const registry = createServer((request, response) => {
  asked.push(request.url);
  response.writeHead(404).end();
});
let npmEnv;

beforeAll(async () => {
  await once(registry.listen(0, "127.0.0.1"), "listening");
  npmEnv = {
    ...Object.fromEntries(
      Object.entries(withRealInstalls(engineEnv())).filter(
        ([name]) => !/^npm_(config_(local_prefix|workspaces?)|package)/.test(name),
      ),
    ),
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
    TARBALLS: tarballs,
  };
  await execa("node", [join(root, "scripts", "pack.mjs"), tarballs]);
});
afterEach(() => expect(asked.splice(0)).toEqual([]));
afterAll(() => void registry.close());

const npmrc = () => `@iac-interop:registry=http://127.0.0.1:${registry.address().port}/\n`;

/** A new project, in which the first `npm install` of a page that has this text has been run. */
async function installedBy(page, text, env = {}) {
  const cwd = tempDir("project");
  writeFileSync(join(cwd, "package.json"), "{}");
  writeFileSync(join(cwd, ".npmrc"), npmrc());
  const command = readFileSync(page, "utf8")
    .split("\n")
    .find((line) => line.startsWith("npm install") && line.includes(text));
  await execa("bash", ["-ec", command], { cwd, env: { ...npmEnv, ...env }, extendEnv: false });
  return cwd;
}

/** A new project with the adapter, and the README's examples that start with a file's name. */
async function project(adapter) {
  const readme = join(packages, adapter, "README.md");
  const cwd = await installedBy(readme, adapter);
  for (const [, text, name] of readFileSync(readme, "utf8").matchAll(
    /^```\w+\n((?:#!.*\n)?(?:\/\/|#) (\S+)\n[^]*?)^```/gm,
  )) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text, { mode: 0o755 });
  }
  return { cwd, installed: (name) => existsSync(join(cwd, "node_modules", name)) };
}

async function expectToMigrate(cwd) {
  const host = await startLanguageHost({ ...npmEnv, IAC_INTEROP_CACHE_DIR: tempDir("cache") });
  onTestFinished(() => host.stop());
  const run = execa({ cwd, env: host.env, extendEnv: false });
  mkdirSync(join(cwd, "infra"));
  writeFileSync(join(cwd, "infra", "main.tf"), 'resource "random_pet" "a" { prefix = yamldecode("a: b").a }\n');
  await run`tofu -chdir=infra init`;
  await run`tofu -chdir=infra apply -auto-approve`;
  const { stdout } = await run`node_modules/.bin/iac-interop migrate infra --to pulumi --out ${tempDir("new")} --json`;
  expect(JSON.parse(stdout)).toMatchObject({ verified: true, resources: [{ address: "random_pet.a" }] });
}

/** The working tree as a repository, so that what is tested need not be committed. */
async function makeRepository() {
  const repository = tempDir("repository");
  const built = ["node_modules", "dist", "tarballs", ".git", ".nx", ".demo"];
  cpSync(root, repository, { recursive: true, filter: (path) => !built.includes(basename(path)) });
  writeFileSync(join(repository, ".npmrc"), npmrc(), { flag: "a" });
  const script =
    "git init; git config user.name test; git config user.email test@example.test; git add .; git commit -m All";
  await execa("sh", ["-ec", script], { cwd: repository });
  return repository;
}

it("the command, from the repository's git URL", async () => {
  const REPOSITORY = pathToFileURL(await makeRepository()).href;
  await expectToMigrate(await installedBy(join(root, "docs", "install.md"), "git+", { REPOSITORY }));
});

it("in a clone, the README's commands migrate a project, and the manual's make a release", async () => {
  const [cwd, home] = [await makeRepository(), tempDir("home")];
  const host = await startLanguageHost({ ...npmEnv, IAC_INTEROP_CACHE_DIR: tempDir("cache") });
  onTestFinished(() => host.stop());
  const run = async (script) => (await execa("bash", ["-ec", script], { cwd, env: host.env, extendEnv: false })).stdout;
  mkdirSync(join(home, "infra"));
  writeFileSync(join(home, "infra", "main.tf"), 'resource "random_pet" "a" {}\n');
  await run(`cd ${home}/infra; tofu init; tofu apply -auto-approve`);
  expect(await run(examples("README.md", "sh")[0].replaceAll("~", home))).toMatch(/^Verified\./m);

  const origin = join(home, "origin.git");
  await run(`git init --bare ${origin}; git remote add origin ${origin}; git push -u origin HEAD`);
  await run(examples("docs/install.md", "sh").at(-1));
  const [major, minor] = JSON.parse(readFileSync(join(packages, "migrate/package.json"), "utf8")).version.split(".");
  const version = `${major}.${Number(minor) + 1}.0`;
  const released = (file) => run(`git -C ${origin} show v${version}:${file}`);
  expect(await released("CHANGELOG.md")).toContain(`## Unreleased\n\n## ${version}\n`);
  expect(JSON.parse(await released("packages/migrate/package.json"))).toMatchObject({
    version,
    dependencies: { "@iac-interop/core-values": version },
  });
  expect(JSON.parse(await released("package.json")).dependencies["@iac-interop/migrate"]).toBe(version);
  expect(await run("git status --short")).toBe("");
});

it("the git URL's bundle can hold every dependency", () => {
  // npm bundles only what is at the top of node_modules. To put one there, add it to the root's `dependencies`.
  const locked = Object.entries(JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8")).packages);
  expect(
    locked.filter(([path, { dev }]) => /^packages\/.*node_modules/.test(path) && !dev).map(([path]) => path),
  ).toEqual([]);
});

it("the command, from the tarballs", async () => {
  await expectToMigrate(await installedBy(join(root, "docs", "install.md"), "*.tgz"));
});

it.each(readdirSync(packages))("%s passes publint and attw", async (name) => {
  const [run, file] = [
    execa({ preferLocal: true, localDir: root, all: true, reject: false }),
    join(tarballs, `${name}.tgz`),
  ];
  // Node 20.19 can `require` these ES modules, which attw's profiles for CommonJS do not know.
  const checks = [run`publint run --strict ${file}`, run`attw --profile esm-only --no-definitely-typed ${file}`];
  for (const { exitCode, all } of await Promise.all(checks)) expect(exitCode, all).toBe(0);
});

it("cdktf-adapter", async () => {
  const { cwd, installed } = await project("cdktf-adapter");
  expect(["cdktf", "cdktn", "@pulumi", "@iac-interop/tf-bridge"].filter(installed)).toEqual(["cdktf"]);
  writeFileSync(
    join(cwd, "main.mjs"),
    `import { expr, lit } from "@iac-interop/cdktf-adapter";
    import { App, TerraformOutput, TerraformStack } from "cdktf";
    const app = new App({ outdir: "out" });
    new TerraformOutput(new TerraformStack(app, "site"), "text", { value: expr\`upper(\${lit("echo \${home}")})\` });
    app.synth();`,
  );
  const run = execa({ cwd, env: engineEnv(), extendEnv: false });
  await run`node main.mjs`;
  await run`tofu -chdir=out/stacks/site init`;
  await run`tofu -chdir=out/stacks/site apply -auto-approve`;
  expect((await run`tofu -chdir=out/stacks/site output -raw text`).stdout).toBe("ECHO ${HOME}");

  // cdktf's templates test with ts-jest, in its default set-up.
  const jest = ["jest@29", "ts-jest@29", "@types/jest@29", "typescript@5"];
  await execa("npm", ["install", "--@iac-interop:registry=none", ...jest], { cwd, env: npmEnv, extendEnv: false });
  writeFileSync(
    join(cwd, "tsconfig.json"),
    '{ "compilerOptions": { "strict": true, "module": "commonjs", "target": "es2018" } }',
  );
  writeFileSync(
    join(cwd, "main.test.ts"),
    `import { lit } from "@iac-interop/cdktf-adapter";
    import { TerraformOutput, Testing } from "cdktf";
    it("synthesizes", () => expect(Testing.synthScope((scope) => void new TerraformOutput(scope, "a", { value: lit("mine") }))).toContain("mine"));`,
  );
  expect((await run`npx jest --preset ts-jest`).stderr).toContain("1 passed");
});

it("tf-bridge", async () => {
  const { cwd, installed } = await project("tf-bridge");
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
  const { cwd, installed } = await project("pulumi-adapter");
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
