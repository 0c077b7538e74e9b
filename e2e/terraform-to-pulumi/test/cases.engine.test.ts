// Engines: pulumi, terraform, archive
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@iac-interop/testbed";
import { afterAll, expect, test } from "vitest";
import { parse } from "yaml";
import { copyExample, openWorkbench } from "../src/workbench.ts";
import { changed, comparePlans } from "./differential.ts";

const bench = await openWorkbench({ cloud: false });
afterAll(() => bench.stop());

async function migrated(name, engine) {
  const root = tempDir(name);
  const [source, out] = [await copyExample(name, root), join(root, "migrated")];
  await bench.run(source, engine, ["init"]);
  await bench.run(source, engine, ["apply", "-auto-approve"]);
  const args = ["migrate", source, "--to", "pulumi", "--out", out, "--json"];
  const report = JSON.parse(
    await bench.run(root, "iac-interop", args, { reject: false, env: { IAC_INTEROP_ENGINE: engine } }),
  );
  expect(report.error ?? report.checks.flatMap(({ problems }) => problems)).toEqual([]);
  return { source, out };
}

test("each small case is verified, and its next change is OpenTofu's", async () => {
  const { source, out } = await migrated("cases", "tofu");
  const { config } = parse(readFileSync(join(out, "Pulumi.dev.yaml"), "utf8"));
  expect(config).toMatchObject({ "iac-interop:null": ["prefix"], "cases:sites": { "a.b": { port: 443 } } });

  const plans = await comparePlans(bench, { source, out, variables: { n: 2 } });
  expect(plans.differences.join("\n")).toBe("");
  expect(changed(plans)).toEqual({
    "module.blocks.random_pet.verdict": "replace",
    "module.self.terraform_data.names": "replace",
  });
  await bench.run(out, "pulumi", ["up", "--yes", "--skip-preview", "--stack=dev"]);
  expect(readFileSync(join(out, "self.txt"), "utf8")).toBe("true\n");

  // From nothing, the modules that feed each other must not wait for each other.
  await bench.run(out, "pulumi", ["stack", "init", "fresh"]);
  expect(await bench.run(out, "pulumi", ["up", "--yes", "--stack=fresh", "--config=session=a"])).toMatch(
    /permission\["api"\] created/,
  );
});

test("Terraform 1.15's syntax is verified", () => migrated("newer-syntax", "terraform"));
