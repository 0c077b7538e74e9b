import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expectedFiles } from "@iac-interop/testbed";
import { expect, test } from "vitest";
import { claims } from "../src/checks/check.ts";
import { markdownOf, withSwitchSections } from "../src/report/markdown.ts";
import { cdktfGuide, REMARKS } from "../src/sources/cdktf/guide.ts";
import { pulumiSourceGuide } from "../src/sources/pulumi/guide.ts";
import { terraformSourceGuide } from "../src/sources/terraform/guide.ts";
import { pulumiTargetGuide } from "../src/targets/pulumi/guide.ts";
import { terraformTargetGuide } from "../src/targets/terraform/guide.ts";

const urn = (rest) => `urn:pulumi:dev::shop::${rest}`;
const moved = [
  ["random_password.db", urn("random:index/password:Password::db"), ["bcrypt_hash", "result"]],
  ['module.site.random_pet.name["a|b"]', urn('iac-interop:index:Module$random:index/pet:Pet::site.name["a|b"]'), []],
];

const reportOf = (tool, resources, more = {}) => ({
  verified: true,
  checks: Object.keys(claims).map((name) => ({ name, ok: true, problems: [] })),
  notes: [],
  source: { path: "/work/shop", tool: "tofu", workspace: "default", serial: 7 },
  target: { path: "/work/new", tool, project: "shop", stack: "dev" },
  resources: moved.map(([address, urn, secrets]) => ({ secrets, ...resources(address, urn) })),
  outputs: [{ name: "url", secrets: [] }],
  ...more,
});

function written(report, source, flag) {
  const guide = report.target.tool === "pulumi" ? pulumiTargetGuide : terraformTargetGuide;
  return markdownOf(report, source, guide(report, source.remarks, flag));
}

function fromTerraform(more, hasLocalState = false) {
  const report = reportOf("pulumi", (address, target) => ({ address, target }), more);
  return written(report, terraformSourceGuide(report), hasLocalState);
}

function fromCdktf(tool) {
  const stacks = [{ name: "base" }, { name: "web" }];
  const resource = (address, urn) => ({
    stack: address.startsWith("module.") ? "web" : "base",
    address: address.replace(/\.(db|name)/, "$&_1A2B3C4D"),
    target: tool === "pulumi" ? urn : address,
  });
  const report = reportOf(tool, resource, { stacks });
  return written(report, cdktfGuide(report, REMARKS[tool === "pulumi" ? "configuration" : "hcl"]), true);
}

function fromPulumi() {
  const report = reportOf("tofu", (target, address) => ({ address, target, pinned: ["keepers"] }));
  return written(report, pulumiSourceGuide(report, { dir: "/work/shop", name: "dev" }), true);
}

test("each kind of MIGRATION.md is as expected", () => {
  const failed = {
    verified: false,
    checks: [
      { name: "state", ok: true, problems: [] },
      { name: "no-changes", ok: false, problems: ["The target would update random_password.db (length)."] },
    ],
    notes: ["main.tf:4: A note with <angles>, *stars*\nand a second line."],
  };
  const files = {
    "terraform-to-pulumi.md": fromTerraform({}, true),
    "terraform-to-pulumi-failed.md": fromTerraform(failed),
    "terraform-to-pulumi-unchecked.md": fromTerraform({ verified: false, checks: [] }),
    "cdktf-to-pulumi.md": fromCdktf("pulumi"),
    "cdktf-to-terraform.md": fromCdktf("terraform"),
    "pulumi-to-terraform.md": fromPulumi(),
  };
  expect(files).toEqual(expectedFiles(fileURLToPath(new URL("expected", import.meta.url)), files));
});

test.each(["migrated", "app-pulumi"])(
  "the MIGRATION.md of 0.1.0 in %s loses only its shell lines for the switch",
  (name) => {
    const url = new URL(
      `../../../tools/conformance/test/fixtures/releases/0.1.0/${name}/MIGRATION.md`,
      import.meta.url,
    );
    const old = readFileSync(url, "utf8");
    const text = withSwitchSections(old);
    expect(text).toMatch(/iac-interop retire \.[^]*iac-interop rollback \./);
    expect(text).not.toMatch(/state (rm|push|pull)|stack rm/);
    const rest = (whole) => whole.split(/## Retire the source[^]*(?=## What moved)/);
    expect(rest(text)).toEqual(rest(old));
    expect(withSwitchSections(old.replaceAll("\n", "\r\n"))).toBe(text.replaceAll("\n", "\r\n"));
  },
);
