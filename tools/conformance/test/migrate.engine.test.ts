// Engines: pulumi
import { join } from "node:path";
import { migrate } from "@iac-interop/migrate";
import { startLanguageHost, tempDir } from "@iac-interop/testbed";
import { expect, it, onTestFinished } from "vitest";
import { terraformProject, withMirror } from "./yard.ts";

it("migrates a project that uses the provider to Pulumi, verified", async () => {
  const host = await startLanguageHost({ ...(await withMirror()), IAC_INTEROP_CACHE_DIR: tempDir("cache") });
  onTestFinished(() => host.stop());
  const project = await terraformProject("tofu", host.env);
  await project.apply(`
    resource "yard_box" "main" {
      name   = "first"
      labels = { costCenter = "7" }
      shelf { height_cm = 30 }
    }
    resource "yard_echo" "copy" { input = { arn = yard_box.main.arn, big = 9007199254740993, set = toset(["a"]) } }
    resource "yard_shapes" "all" {
      blk { bar = "hello" }
      basket = [{ fruit = "fig" }]
      deep   = { myKey = [{ from_port = 80 }] }
    }
    data "yard_box_list" "all" { depends_on = [yard_box.main] }
    output "files" { value = data.yard_box_list.all.file_names }`);

  const report = await migrate({ dir: project.dir, out: join(tempDir("target"), "site"), env: host.env });
  expect(report.checks.flatMap(({ problems }) => problems)).toEqual([]);
  expect(report.verified).toBe(true);
  expect(project.cloud.get("first").revision).toBe(1);
});
