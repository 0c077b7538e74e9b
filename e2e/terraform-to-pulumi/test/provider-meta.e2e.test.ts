// Engines: pulumi, aws
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { awsEnv, tempDir } from "@iac-interop/testbed";
import { expect, onTestFinished, test } from "vitest";
import { openWorkbench } from "../src/workbench.ts";

// The aws provider puts a module's `provider_meta` into its User-Agent, which a server of the test's own can see.

const group = (name) => `resource "aws_iam_group" "this" { name = "${name}" }`;
const root = `provider "aws" {
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}
${group("plain")}
module "team" {
  source   = "./team"
  for_each = toset(["a"])
}`;
const team = `terraform {
  provider_meta "aws" { user_agent = ["team-module/1.2"] }
}
${group("team")}`;

/** As much of IAM as a group needs. `calls` has each call's action, its group, and the module that it named. */
async function startIam() {
  const calls = new Set();
  const server = createServer(async (request, response) => {
    const { Action: action, GroupName: name } = Object.fromEntries(new URLSearchParams(await text(request)));
    calls.add(`${action} ${name} ${request.headers["user-agent"].match(/\w+-module\/[\d.]+/g) ?? "none"}`);
    const fields = `<GroupName>${name}</GroupName><Path>/</Path><GroupId>G${name}</GroupId><Arn>arn:aws:iam::000000000000:group/${name}</Arn>`;
    response.end(`<${action}Response><${action}Result><Group>${fields}</Group></${action}Result></${action}Response>`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { calls, endpoint: `http://127.0.0.1:${server.address().port}` };
}

test("a module's provider_meta goes with its own resources, as it does under OpenTofu", async () => {
  const [bench, { calls, endpoint }] = await Promise.all([openWorkbench({ cloud: false }), startIam()]);
  onTestFinished(() => bench.stop());
  const env = awsEnv(endpoint);
  const [source, out] = [tempDir("meta"), join(tempDir("meta"), "migrated")];
  mkdirSync(join(source, "team"));
  writeFileSync(join(source, "main.tf"), root);
  writeFileSync(join(source, "team", "main.tf"), team);
  await bench.run(source, "tofu", ["init"]);
  await bench.run(source, "tofu", ["apply", "-auto-approve"], { env });
  const underTofu = [...calls].sort();
  expect(underTofu).toEqual([
    "CreateGroup plain none",
    "CreateGroup team team-module/1.2",
    "GetGroup plain none",
    "GetGroup team team-module/1.2",
  ]);

  await bench.run(source, "iac-interop", ["migrate", source, "--to=pulumi", `--out=${out}`, "--no-verify"], { env });
  const pulumi = (...args) => bench.run(out, "pulumi", args, { env, reject: false });
  calls.clear();
  await pulumi("stack", "init", "fresh");
  await pulumi("up", "--yes", "--skip-preview");
  expect([...calls].sort()).toEqual(underTofu);
  calls.clear();
  await pulumi("preview", "--stack=dev");
  expect([...calls].sort()).toEqual(underTofu.slice(2));

  // In the file that each release wrote, the root module has an entry too.
  const releases = fileURLToPath(new URL("../../../tools/conformance/test/fixtures/releases", import.meta.url));
  for (const version of readdirSync(releases)) {
    cpSync(join(releases, version, "provider-meta.json"), join(out, "provider-meta.json"));
    calls.clear();
    await pulumi("preview", "--stack=dev");
    expect([...calls].sort()).toEqual(["GetGroup plain root-module/3.4", "GetGroup team team-module/1.2"]);
  }

  writeFileSync(join(out, "provider-meta.json"), '{ "format": 1, "providers": { "aws": { "team": { "agent": 1 } } } }');
  expect(await pulumi("preview", "--stack=dev")).toContain(
    `provider-meta.json, under "team": the provider's provider_meta has no agent`,
  );
});
