// Engines: pulumi, bridge, depot
// What each earlier release wrote, against this one.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { upgrade, verify } from "@iac-interop/migrate";
import { engineEnv, mirror, startDepot, startLanguageHost, tempDir, withBridge } from "@iac-interop/testbed";
import { packageHash, PLATFORM } from "@iac-interop/tf-bridge/internal";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { linkModules } from "./yard.ts";

const releases = fileURLToPath(new URL("fixtures/releases", import.meta.url));
let depot, host;
beforeAll(async () => {
  depot = await startDepot(withBridge(engineEnv()));
  host = await startLanguageHost({ ...depot.env, IAC_INTEROP_CACHE_DIR: tempDir("cache") });
});
afterAll(() => Promise.all([depot?.stop(), host?.stop()]));

describe.each(readdirSync(releases))("release %s", (version) => {
  const dir = tempDir("release");
  const [migrated, provider] = [join(dir, "migrated"), join(dir, "provider")];
  const app = ["app", "app-pulumi/base", "app-pulumi/web"].map((folder) => join(dir, folder));
  const inside = (cwd) => execa({ cwd, env: host.env, extendEnv: false });
  beforeAll(async () => {
    cpSync(join(releases, version), dir, { recursive: true });
    // Each machine builds the testbed's provider itself, so its hash is not the recorded one.
    const hash = await packageHash(join(mirror, "registry.opentofu.org/example/depot/1.2.0", PLATFORM), host.env);
    for (const lock of ["store", "official"].map((folder) => join(dir, folder, ".terraform.lock.hcl")))
      writeFileSync(lock, readFileSync(lock, "utf8").replace(/(example\/depot"[^]*?")h1:[^"]+/, `$1${hash}`));
    for (const each of [migrated, provider, ...app]) linkModules(each);
  });

  async function expectVerified(folder, count) {
    const { verified, checks, resources } = await verify({ out: join(dir, folder), env: host.env });
    expect(checks.flatMap(({ problems }) => problems)).toEqual([]);
    expect([verified, resources.length]).toEqual([true, count]);
  }

  it("its migrated project and checkpoint type-check and verify on today's packages", async () => {
    await inside(migrated)`npm run check`;
    await expectVerified("migrated", 5);
  });

  it("the project that it moved back to Terraform verifies", () => expectVerified("returned", 5));

  it("its cdktf app verifies against both of its migrations, and the Pulumi projects type-check", async () => {
    await expectVerified("app-terraform", 3);
    await expectVerified("app-pulumi", 3);
    for (const project of app.slice(1)) await inside(project)`npm run check`;
  });

  it("its project on an official package and the bridge takes today's packages, type-checks and verifies", async () => {
    await upgrade({ dir: join(dir, "official"), providers: [], env: host.env });
    await inside(join(dir, "official"))`npm run check`;
    await expectVerified("official", 2);
  });

  it("its migrated project upgrades, and then plans no change to a resource", async () => {
    rmSync(join(migrated, "node_modules"));
    expect(await upgrade({ dir: migrated, providers: [], env: host.env })).toMatchObject({ vendor: { from: version } });
    const { steps } = JSON.parse((await inside(migrated)`pulumi preview --stack dev --json --show-sames`).stdout);
    const own = steps.filter(({ op, urn }) => op !== "refresh" && /\b(random|terraform):index/.test(urn));
    expect(own.map(({ op }) => op)).toEqual(Array(5).fill("same"));
  });

  it("a provider's state from it plans no change, under OpenTofu and under Pulumi", async () => {
    await inside(provider)`node build.js`;
    await inside(provider)`tofu init -plugin-dir=mirror`;
    expect((await inside(provider)`tofu plan -no-color -detailed-exitcode`).stdout).toContain(
      "depot_crate.a: Refreshing state",
    );
    expect((await inside(provider)`pulumi preview --stack dev --refresh --expect-no-changes`).stdout).toContain(
      "2 unchanged",
    );
  });
});
