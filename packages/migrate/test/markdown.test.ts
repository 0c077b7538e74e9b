import { fileURLToPath } from "node:url";
import { parseAddress } from "@iac-interop/core-resources/internal";
import { expectedFiles } from "@iac-interop/testbed";
import { expect, test } from "vitest";
import { claims } from "../src/checks/check.ts";
import { appMarkdown } from "../src/report/app-markdown.ts";
import { markdownOf } from "../src/report/markdown.ts";
import { stackMarkdown } from "../src/report/stack-markdown.ts";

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

function fromTerraform(more, localState) {
  const report = reportOf("pulumi", (address, target) => ({ address, target }), more);
  return markdownOf(report, { sourceDir: "../shop", localState, rootAddresses: ["random_password.db", "module.site"] });
}

function fromCdktf(tool) {
  const names = ["base", "web"];
  const stacks = moved.map(([address], index) => ({
    name: names[index],
    originalDir: `/work/shop/cdktf.out/stacks/${names[index]}`,
    source: {
      engine: { name: "terraform" },
      workspace: "default",
      snapshot: { instances: [{ address: parseAddress(address) }] },
    },
  }));
  const report = reportOf(tool, (address, urn) => ({
    stack: address.startsWith("module.") ? "web" : "base",
    address: address.replace(/\.(db|name)/, "$&_1A2B3C4D"),
    target: tool === "pulumi" ? urn : address,
  }));
  return appMarkdown(report, stacks, true);
}

function fromPulumi() {
  const report = reportOf("tofu", (target, address) => ({ address, target, pinned: ["keepers"] }));
  const source = { dir: "../shop", stack: "dev", backend: "s3://state bucket" };
  return stackMarkdown(report, { source, target: { tool: "tofu" }, plaintext: true });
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
    "terraform-to-pulumi.md": fromTerraform({}, ".pulumi-state"),
    "terraform-to-pulumi-failed.md": fromTerraform(failed),
    "terraform-to-pulumi-unchecked.md": fromTerraform({ verified: false, checks: [] }),
    "cdktf-to-pulumi.md": fromCdktf("pulumi"),
    "cdktf-to-terraform.md": fromCdktf("terraform"),
    "pulumi-to-terraform.md": fromPulumi(),
  };
  expect(files).toEqual(expectedFiles(fileURLToPath(new URL("expected", import.meta.url)), files));
});
