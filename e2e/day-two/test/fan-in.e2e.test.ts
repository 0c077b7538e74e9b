// Engines: pulumi
import { openWorkbench } from "@iac-interop/e2e-terraform-to-pulumi/workbench";
import { expect, onTestFinished, test } from "vitest";
import { migrated } from "./migrated.ts";

test("ten times the instances on both sides of a depends_on give at most twelve times the state", async () => {
  const bench = await openWorkbench({ cloud: false });
  onTestFinished(() => bench.stop());
  const sizes = [];
  for (const size of [15, 150]) {
    const it = await migrated(bench, "fan-in", { variables: { size } });
    const imported = JSON.stringify(await it.state()).length;
    await it.up({}, { env: { PULUMI_SKIP_CHECKPOINTS: "true" } });
    sizes.push([imported, JSON.stringify(await it.state()).length]);
  }
  for (const when of [0, 1]) expect(sizes[1][when] / sizes[0][when]).toBeLessThanOrEqual(12);
});
