// Engines: pulumi
// Where Pulumi's engine cannot keep Terraform's order, a cloud that refuses must cost nothing but the way round.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorlds } from "./differential/worlds.ts";

const files = (key, version, protects = false) => ({
  "main.tf": `terraform {
  required_providers {
    ledger = { source = "example.com/acme/ledger" }
  }
}
resource "ledger_thing" "site" {
  for_each = { ${key} = "a-site" }
  name     = each.value
  block    = "site"
}
resource "ledger_thing" "network" {
  name  = "b-network-${version}"
  block = "network"
}
resource "ledger_thing" "server" {
  name   = "b-server"
  block  = "server"
  parent = "in \${ledger_thing.network.serial}"
  lifecycle { prevent_destroy = ${protects} }
}
# The server is deleted early and made again with the same name, so this stays.
resource "ledger_thing" "monitor" {
  name  = "b-monitor"
  block = "monitor"
  lifecycle { replace_triggered_by = [ledger_thing.server.name] }
}
`,
});

test("a protected dependent stops a replacement, a name that is taken gets advice, and a dependent goes first", async () => {
  const { clouds, pulumi, change } = await openWorlds(files("old", 1));
  writeFileSync(join(clouds.pulumi.dir, "strict"), "");
  const up = () => pulumi("up", "--yes", "--skip-preview");
  const history = () => clouds.pulumi.history().events.map(({ op, name }) => `${op} ${name}`);

  await change(files("old", 2, true));
  expect((await up()).all).toContain("server is protected, and this update would replace it");
  expect(history()).toEqual([]);

  await change(files("new", 1));
  const { all } = await up();
  expect(all).toMatch(/a-site already exists\s+Pulumi deletes last, so site\["old"\] may still hold/);
  expect(history()).toEqual([]);
  const [, urn] = /pulumi destroy --target '(.*)'/.exec(all);
  await pulumi("destroy", "--yes", "--skip-preview", "--target", urn);

  await change(files("new", 2));
  expect((await pulumi("up", "--yes", "--skip-preview", "--refresh=false")).failed).toBe(false);
  const events = history();
  expect(events.filter((each) => each.endsWith("a-site"))).toEqual(["delete a-site", "create a-site"]);
  expect(events.filter((each) => !each.endsWith("a-site"))).toEqual([
    ...["delete b-server", "delete b-network-1"],
    ...["create b-network-2", "create b-server"],
  ]);
});
