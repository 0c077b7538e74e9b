import { cpSync, linkSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { catalog, folderOf, stampOf, type EngineName } from "./catalog.js";
import { buildDepot } from "./depot-build.ts";
import { goBuild, run } from "./installers.ts";
import {
  bridgePluginVersion,
  mirror,
  olderRandomVersion,
  providerPath,
  providerVersions,
  registryHosts,
  versions,
  type ProviderName,
} from "./layout.js";

/** A recipe fetches all that it needs. What is then left for the compiler, it gives as a function. */
type Recipe = (dir: string) => Promise<void | (() => Promise<void>)>;

const CONDA = ["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"];
const conda =
  (...packages: string[]) =>
  (dir: string): Promise<void> =>
    run("micromamba", [...CONDA, "--prefix", dir, ...packages]);

const provider =
  (name: ProviderName): Recipe =>
  async (dir) => {
    await conda("--no-deps", `terraform-provider-${name}=${providerVersions[name]}`)(dir);
    // A mirror follows no symbolic link, and each CLI looks under its own registry's name.
    for (const host of registryHosts) {
      const link = join(mirror, providerPath(host, name));
      mkdirSync(dirname(link), { recursive: true });
      rmSync(link, { force: true });
      linkSync(join(dir, "plugins", providerPath("registry.terraform.io", name)), link);
    }
  };

/** `go install` refuses Pulumi's module, so it is built as a tool of an empty one. */
const pulumi: Recipe = async (dir) => {
  const command = "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi";
  const version = `github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=v${versions.pulumi}`;
  await run("go", ["mod", "init", "pulumi-build"], dir);
  await run("go", ["get", "-tool", `${command}@v${versions.pulumi}`], dir);
  return () => goBuild(dir, command, "pulumi", version);
};

/** The bridge compiles only against Pulumi's fork of the plugin SDK. */
const bridge: Recipe = async (dir) => {
  const command = "github.com/pulumi/pulumi-terraform-bridge/v3/dynamic";
  const sdk = "terraform-plugin-sdk/v2";
  const fork = `github.com/hashicorp/${sdk}=github.com/pulumi/${sdk}@v2.0.0-20260318212141-5525259d096b`;
  const version = `${command}/version.version=${bridgePluginVersion}`;
  await run("go", ["mod", "init", "bridge-build"], dir);
  await run("go", ["mod", "edit", "-replace", fork], dir);
  await run("go", ["get", "-tool", `${command}@v${versions.bridge}`], dir);
  return () => goBuild(dir, command, "pulumi-resource-terraform-provider", version);
};

/** It shares the bridge's Go module, and so all that has been compiled for that. */
const sdkGenerator: Recipe = async (dir) => () => {
  cpSync(fileURLToPath(new URL("../sdk-generator", import.meta.url)), dir, { recursive: true });
  for (const name of ["go.mod", "go.sum"]) cpSync(join(folderOf("bridge"), name), join(dir, name));
  return goBuild(dir, ".", "sdk-generator");
};

const fromPypi =
  (...requirements: string[]): Recipe =>
  async (dir) => {
    await conda("python=3.13", "uv")(dir);
    const flags = ["--native-tls", "--compile-bytecode", "--python", join(dir, "bin", "python"), ...requirements];
    await run(join(dir, "bin", "uv"), ["pip", "install", ...flags]);
  };

/** The newest releases of LocalStack's dependencies break it, so all of them are pinned. */
const localstack = fromPypi("-r", fileURLToPath(new URL("../localstack-requirements.txt", import.meta.url)));

const providers = Object.keys(providerVersions) as ProviderName[];
const RECIPES: Record<EngineName, Recipe> = {
  ...(Object.fromEntries(providers.map((name) => [name, provider(name)])) as Record<ProviderName, Recipe>),
  opentofu: conda(`opentofu=${versions.opentofu}`),
  terraform: conda(`terraform=${versions.terraform}`),
  terragrunt: conda("--no-deps", `terragrunt=${versions.terragrunt}`),
  "older-random": conda("--no-deps", `terraform-provider-random=${olderRandomVersion}`),
  node20: conda("nodejs=20"),
  node24: conda("nodejs=24"),
  localstack,
  pulumi,
  bridge,
  "sdk-generator": sdkGenerator,
  mypy: fromPypi(`mypy==${versions.mypy}`, `pulumi==${versions.pulumiPython}`),
  depot: async (dir) => () => buildDepot(dir),
};

/** Gives a function that runs each piece of work once the one before has ended, and none after a failure. */
function queue(): <T>(work: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => (last = last.then(work)) as ReturnType<typeof work>;
}

/** Installs these engines, with progress on stderr. Conda's downloads, Go's downloads and Go's builds run side by side. */
export async function installEngines(names: readonly EngineName[]): Promise<void> {
  const [fetching, compiling] = [{ micromamba: queue(), go: queue() }, queue()];
  const pending = new Set(names.map((name) => catalog[name].title));
  const started = Date.now();
  const progress = (): void =>
    console.error(`  ${Math.round((Date.now() - started) / 1000)} s: still installing ${[...pending].join(", ")}`);
  const ticker = setInterval(progress, 30_000);
  const outcomes = await Promise.allSettled(
    names.map(async (name) => {
      const [dir, { installer, title }] = [folderOf(name), catalog[name]];
      const compile = await fetching[installer](() => {
        rmSync(dir, { recursive: true, force: true });
        if (installer === "go") mkdirSync(dir, { recursive: true });
        return RECIPES[name](dir);
      });
      if (compile) await compiling(compile);
      writeFileSync(stampOf(name), "");
      pending.delete(title);
    }),
  );
  clearInterval(ticker);
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
}
