// Engines: pulumi
import { join } from "node:path";
import { copyExample, openWorkbench } from "@iac-interop/e2e-terraform-to-pulumi/workbench";
import { migrate } from "@iac-interop/migrate";
import { tempDir } from "@iac-interop/testbed";
import { afterAll, expect, test } from "vitest";
import { edit, expectSameInstances, hclOf, instancesIn } from "./stack.ts";

const bench = await openWorkbench({ cloud: false });
afterAll(() => bench.stop());

const root = tempDir("awkward");
const pulumi = join(root, "pulumi");

test("huge numbers, dynamic types and hostile text come back from the host exactly, under Terraform too", async () => {
  const [source, back] = [await copyExample("awkward", root), join(root, "back")];
  const env = { ...bench.env, TF_VAR_token: "marker-t0ken" };
  await bench.run(source, "terraform", ["init"]);
  await bench.run(source, "terraform", ["apply", "-auto-approve"], { env });
  const there = await migrate({ env, dir: source, out: pulumi });
  expect(there.verified).toBe(true);

  const home = await migrate({ env: bench.env, dir: pulumi, out: back, to: "terraform", allowPlaintextState: true });
  expect(home.checks.filter(({ ok }) => !ok)).toEqual([]);
  expect(home).toMatchObject({ verified: true, target: { tool: "terraform" } });
  expectSameInstances(instancesIn(source), there, home);
  await bench.run(back, "terraform", ["plan", "-detailed-exitcode"]);
  await bench.run(back, "terraform", ["fmt", "-check"]);
  expect(hclOf(back)).toMatch(/min = 7227701560655103597/);
  expect(hclOf(back)).not.toContain("marker-");
});

test("a dynamic attribute that Pulumi changes from text to a number comes back as a number", async () => {
  edit(join(pulumi, "index.ts"), /input: tf.typed\(token.*\)/, "input: 1");
  await bench.run(pulumi, "pulumi", ["up", "--yes", "--skip-preview", "--stack", "dev"]);
  const out = join(root, "changed");
  await migrate({ env: bench.env, dir: pulumi, out, to: "terraform", allowPlaintextState: true, verify: false });
  expect(instancesIn(out)["terraform_data.carrier"].attributes.input).toEqual({ value: { text: "1" }, type: "number" });
  await bench.run(out, "terraform", ["plan", "-detailed-exitcode"]);
});
