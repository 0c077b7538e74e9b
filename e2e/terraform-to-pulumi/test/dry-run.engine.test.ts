// Engines: pulumi
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@iac-interop/testbed";
import { expect, onTestFinished, test } from "vitest";
import { openWorkbench } from "../src/workbench.ts";

const project = `variable "host" {
  type = string
}

resource "terraform_data" "setup" {
  count = length(var.host)

  provisioner "remote-exec" {
    inline = ["true"]
  }

  provisioner "file" {
    content     = "x"
    destination = "/x"
  }
}

resource "terraform_data" "fine" {
  input = nonesuch(var.host)
}
`;

test("with no state and no variable, inspect says what would move and all that would be refused", async () => {
  const bench = await openWorkbench({ cloud: false });
  onTestFinished(() => bench.stop());
  const dir = tempDir("dry-run");
  writeFileSync(join(dir, "main.tf"), project);
  const report = JSON.parse(await bench.run(dir, "iac-interop", ["inspect", ".", "--json"]));
  expect(report).toMatchObject({ resources: [], blocks: ["terraform_data.fine", "terraform_data.setup"] });
  expect(report.notes).toEqual([
    expect.stringMatching(/main\.tf:8: The remote-exec provisioner cannot be migrated\. Remove it/),
    expect.stringMatching(/main\.tf:12: The file provisioner cannot be migrated\. Remove it/),
    expect.stringMatching(/main\.tf:19: There is no function named nonesuch/),
    expect.stringContaining("has no state"),
  ]);
});
