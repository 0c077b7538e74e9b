// Engines: pulumi, bridge, depot
// The manual's commands, as they are printed.
import { examples, startDepot, tempDir } from "@iac-interop/testbed";
import { expect, onTestFinished, test } from "vitest";
import { folder, host, TSX } from "./example-folder.ts";

const DEPLOY = "tofu -chdir=infra init >&2; tofu -chdir=infra apply -auto-approve >&2";

test("leaving Terraform, by the command and by the libraries", async () => {
  const run = folder({
    "infra/main.tf": 'resource "random_password" "db" { length = 20 }\n',
    "library.ts": `${examples("packages/migrate/README.md", "ts")[0].replace('"infra-pulumi"', '"other", stack: "other"')}console.log(verified);`,
    "bridge.ts": `${examples("packages/tf-bridge/README.md", "ts")[0]}console.log(String(object.value));`,
  });
  await run(DEPLOY);
  expect(await run(examples("docs/leave-terraform.md", "sh")[0])).toMatch(/Verified[^]*Verified[^]*3 unchanged/);
  expect(await run(`${TSX} library.ts`)).toBe("true");
  expect(await run(`${TSX} bridge.ts`)).toContain('"result" = [secret]');
});

test("the command's own README", async () => {
  const run = folder({ "infra/main.tf": 'resource "random_pet" "name" {}\n' }, { PULUMI_BACKEND_URL: undefined });
  const said = await run(`${DEPLOY}\n${examples("packages/migrate/README.md", "sh")[0]}`);
  expect(said).toMatch(/random_pet\.name[^]*^Verified\.[^]*^Verified\./m);
});

test("onto an official package, with the testbed's in place of aws", async () => {
  const depot = await startDepot(host.env);
  onTestFinished(depot.stop);
  const main = `terraform {\n required_providers {\n depot = { source = "example/depot" }\n }\n}
    provider "depot" { root = ${JSON.stringify(tempDir("cloud"))} }
    resource "depot_bucket" "logs" { bucket_name = "logs" }`;
  const run = folder({ "infra/main.tf": main }, { ...depot.env, PULUMI_BACKEND_URL: undefined });
  // It is installed already. Pulumi wants to know a server for a plugin that is not its own.
  const plugin = "depot 3.0.0 --server http://127.0.0.1:1";
  const commands = examples("docs/pulumi-providers.md", "sh")[0].replace(/aws \S+/, plugin);
  expect(await run(`${DEPLOY}\n${commands}cat infra-pulumi/index.ts`)).toMatch(/^Verified\.[^]*"@depot\/pulumi"/m);
});

test("leaving cdktf", async () => {
  const run = folder({
    "shop/cdktf.json": '{ "app": "node main.js" }',
    "shop/main.js": `import { App, DataResource, TerraformStack } from "cdktf";
      const app = new App();
      new DataResource(new TerraformStack(app, "site"), "Greeting", { input: { text: "hello" } });
      app.synth();`,
  });
  await run("cd shop; node main.js; cd cdktf.out/stacks/site; tofu init; tofu apply -auto-approve");
  expect((await run(examples("docs/leave-cdktf.md", "sh")[0])).match(/^Verified\./gm)).toHaveLength(3);
});
