// Engines: pulumi
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { deployApp, textOf } from "./cdktf-app.ts";
import { cli, exec, migrate, stamps } from "./harness.ts";

test("a cdktn app becomes a verified Pulumi project for each stack", async () => {
  const { root, dir, password } = deployApp("cdktn", "tofu");
  const out = join(root, "new");
  const before = stamps(dir);
  const { status, report } = await migrate({ dir, out }, ["--json", "--var", "size=2"]);
  expect(report.error ?? report.checks.flatMap(({ problems }) => problems)).toEqual([]);
  expect([status, report.checks.length, report.notes]).toEqual([0, 9, []]);
  expect(stamps(dir)).toEqual(before);

  const urns = report.resources.map(({ target }) => target);
  expect(urns).toContainEqual(expect.stringMatching(/::shop-base::[^$]*:Module\$random:.*::database\.admin_password$/));
  expect(urns).toContainEqual(expect.stringMatching(/::shop-web::[^$]*:Module\$[^$]*:Module\$.*::site\.tag\.tag$/));
  const web = join(out, "web");
  const program = textOf(web, /\.ts$/);
  expect(program).toMatch(/new pulumi.StackReference\("base"/);
  expect(program).toContain('from "./modules/site-tag.ts"');
  expect(program).toContain("parent: components.site");
  expect(existsSync(join(web, "assets"))).toBe(true);

  // The secret that came from the other stack is still encrypted after the program's own first update.
  exec(web, "pulumi", ["up", "--yes", "--skip-preview", "--stack", "dev"]);
  expect(exec(web, "pulumi", ["stack", "export", "--stack", "dev"])).not.toContain(password);
  const again = await cli(["verify", out, "--json"]);
  expect([again.report.checks.flatMap(({ problems }) => problems), again.status]).toEqual([[], 0]);
});
