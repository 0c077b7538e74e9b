import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@iac-interop/testbed";
import { expect, test } from "vitest";
import { routeOf } from "../src/commands/routes.ts";
import { compareVersions } from "../src/engines/pulumi/packages.ts";
import { cachedPlugins } from "../src/engines/pulumi/plugins.ts";
import { migrate } from "../src/index.ts";

const OPTIONS = {
  ...{ workspace: "w", flags: [{ var: "a=b" }], state: "s", only: ["a"], stack: "dev", backend: "s3://b" },
  ...{ secretsProvider: "p", providers: "hosted", mappings: ["m"], providerSources: ["p"], allowPlaintextState: true },
};

test.each([
  ["terraform", "pulumi", "workspace flags state stack backend secretsProvider providers mappings"],
  ["cdktf", "pulumi", "workspace flags only stack backend secretsProvider providers mappings"],
  ["cdktf", "terraform", "workspace flags only allowPlaintextState"],
  ["pulumi", "terraform", "state stack backend mappings providerSources allowPlaintextState"],
])("from %s to %s takes its own options and no others", (from, to, expected) => {
  function fits(name) {
    try {
      return routeOf(from, to, { [name]: OPTIONS[name], only: name === "only" ? ["a"] : [] });
    } catch (error) {
      expect(error.diagnostics).toMatchObject([{ code: "unfit-flag" }]);
    }
  }
  expect(Object.keys(OPTIONS).filter(fits).join(" ")).toBe(expected);
});

test("a refusal has every unfit flag, each with a code and advice", async () => {
  const error = await migrate({ dir: tempDir(), out: "new", only: ["a"], allowPlaintextState: true }).catch((e) => e);
  const route = "a migration from a Terraform project to Pulumi";
  expect(error.diagnostics).toEqual(
    [
      ["--only", "from a cdktf app, or of a repository"],
      ["--allow-plaintext-state", "to Terraform"],
    ].map(([flag, use]) => ({
      severity: "error",
      code: "unfit-flag",
      summary: `${flag} does not apply to ${route}.`,
      advice: `It is for a migration ${use}. Leave it out.`,
    })),
  );
});

test("a release comes after its pre-releases, and a plugin that is half installed does not count", () => {
  const versions = ["6.9.0", "6.10.0", "7.0.0-alpha.1", "7.0.0", "7.1"];
  expect(versions.toReversed().sort(compareVersions)).toEqual(versions);
  const PULUMI_HOME = tempDir();
  const place = (name) => join(PULUMI_HOME, "plugins", `resource-${name}`);
  for (const name of ["aws-v7.0.0-alpha.1", "aws-v7.0.0", "aws-v6.10.0", "aws-v8.0.0", "aws-vault-v9.0.0"])
    mkdirSync(place(name), { recursive: true });
  writeFileSync(place("aws-v8.0.0.partial"), "");
  expect(cachedPlugins({ PULUMI_HOME }, "aws").map(({ version }) => version)).toEqual([
    "7.0.0",
    "7.0.0-alpha.1",
    "6.10.0",
  ]);
});
