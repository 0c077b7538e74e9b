// Engines: pulumi, aws
// The examples of the manual, as they are printed. Around a fragment stands only what it takes for granted.
import { examples } from "@iac-interop/testbed";
import { expect, test } from "vitest";
import { folder, pulumiYaml, runs, TSX, UP } from "./example-folder.ts";

const DEFINE = `import assert from "node:assert/strict";
import { defineDataSource, defineFunction, defineProvider, defineResource, testProvider } from "@iac-interop/core-resources";
import { isValue, t, unknown } from "@iac-interop/core-values";\n`;

const [vault, rules, saving, planning, upgrading, settings, using, testing, packaging] = examples(
  "docs/provider-reference.md",
  "ts",
);
const [forTerraform, forPulumi] = examples("docs/provider-reference.md", "js");
const [overrides] = examples("docs/provider-reference.md", "hcl");
const required = (name) =>
  `terraform {\n required_providers {\n ${name} = { source = "example.com/acme/${name}" }\n }\n}\n`;

/** Applies a configuration on a provider that runs from its source, and gives the output `result`. */
async function applied(name, provider, configuration) {
  const files = {
    "provider.ts": provider,
    [`bin/terraform-provider-${name}`]: forTerraform,
    "dev.tfrc": overrides.replace("vault", name),
    "main.tf": required(name) + configuration,
  };
  const run = folder(files, { TF_CLI_CONFIG_FILE: "dev.tfrc" });
  return JSON.parse(await run("tofu apply -auto-approve >&2; tofu output -json result"));
}

test.each(["core-values", "hcl", "tf-std"])("%s's example gives what its comments say", async (name) => {
  const [text] = examples(`packages/${name}/README.md`, "ts");
  const checked = text.replace(/^(\S.*); \/\/ (.*)$/gm, (_, code, said) =>
    code.startsWith("String(") ? `same(${code}, ${JSON.stringify(said)});` : `same(${code}, ${said});`,
  );
  expect(checked).toContain("same(");
  await runs(`import { deepEqual as same } from "node:assert/strict";\n${checked}`);
});

test("core-resources' example", async () => {
  const [text] = examples("packages/core-resources/README.md", "ts");
  expect(await runs(`${text}console.log(change.action, String(object.value));`)).toMatch(
    /^create .*"output" = \{"token" = \[secret\]\}/,
  );
});

test("a program's config", async () => {
  const run = folder({
    "Pulumi.yaml": pulumiYaml("configured"),
    "index.ts": `import { t, tf } from "@iac-interop/pulumi-tf-host/tf";
      export const zones = tf.variable("zone_count", t.number());
      export const services = tf.variable("services", t.map(t.object({ port: t.number() })));
      export const key = tf.secretVariable("payment_api_key");`,
  });
  const script = UP.replace(";", `; printf typed | {\n${examples("docs/program.md", "sh")[0]}};`);
  expect(JSON.parse(await run(script))).toEqual({ zones: 3, services: { web: { port: 443 } }, key: "typed" });
});

test("a provider runs from its source under OpenTofu and Pulumi, and packaged", async () => {
  const main =
    'resource "vault_hashed_password" "bot" { length = 30 }\noutput "result" { value = vault_hashed_password.bot.hash }';
  expect(await applied("vault", vault, main)).toMatch(/^[\da-f]{64}$/);

  const [defined] = examples("docs/pulumi-outputs.md", "ts").slice(1);
  const run = folder({
    "provider.ts": vault,
    "bin/pulumi-resource-vault": forPulumi,
    "Pulumi.yaml": pulumiYaml("vaulted", "plugins: { providers: [{ name: vault, path: ./bin }] }"),
    "index.ts": `import vault from "./provider.ts";\n${defined}export const { password } = bot;`,
    "package.ts": packaging,
    "main.tf": required("vault") + main,
  });
  expect(JSON.parse(await run(UP)).password).toHaveLength(30);
  const packaged = `${TSX} package.ts; ls out/plugins; tofu init -plugin-dir=out/mirror; tofu apply -auto-approve`;
  expect(await run(packaged)).toMatch(/^resource-vault-v1\.0\.0\n[^]*1 added/);
});

test("the parts of a provider", async () => {
  await runs(`${DEFINE}import vault from "./provider.ts";\n${testing.replace(', { token: "test" }', "")}`, {
    "provider.ts": vault,
  });
  const disk = `${DEFINE}
    const api = { createDisk: async () => ({ id: "d-1" }), waitUntilReady: () => Promise.reject(new Error("not ready")) };
    const disk = defineResource({
      inputs: { name: t.string(), sizeGb: t.number().optional() },
      outputs: { address: t.string(), arn: t.string() },
      ${planning}${upgrading}${saving}
    });
    const one = (await testProvider(defineProvider({ name: "co", version: "1.0.0", resources: { disk } }))).resource("disk");
    await assert.rejects(one.apply({ name: "a" }), /not ready/);
    console.log(one.state.id, one.tainted, (await one.upgrade({ id: "d", name: "a", size_mb: 2048, address: "x", arn: "y" }, 0)).sizeGb);`;
  expect(await runs(disk)).toBe("d-1 true 2");
  const hook = `${DEFINE}
    const hook = defineResource({ ${rules} create: () => ({ id: "h", region: "eu", url: "http://a/" }), update() {} });
    const one = (await testProvider(defineProvider({ name: "co", version: "1.0.0", resources: { hook } }))).resource("hook");
    console.log((await one.apply({ url: "http://A", sizeGb: 2 })).region, (await one.plan({ url: "http://A", sizeGb: 1 })).action);`;
  expect(await runs(hook)).toBe("eu replace");

  const provider = `${DEFINE}class Client { constructor(token) { this.get = (name) => ({ name, token }); } }\n${settings}`;
  const main = `provider "vault" { token = "t" }\ndata "vault_entry" "a" { name = provider::vault::shout("a") }
    output "result" { value = data.vault_entry.a.data }`;
  expect(await applied("vault", provider, main)).toEqual({ name: "A", token: "t" });
  const run = folder({
    "provider.ts": provider,
    "bin/pulumi-resource-vault": forPulumi,
    "Pulumi.yaml": pulumiYaml("reading", "plugins: { providers: [{ name: vault, path: ./bin }] }"),
    "index.ts": `import { dataSourceFunction, providerClass } from "@iac-interop/pulumi-adapter";
      import vault from "./provider.ts";\nconst token = "t";\n${using}export const { data } = found;`,
  });
  expect(JSON.parse(await run(UP)).data).toEqual({ name: "database", token: "t" });
});

test("dynamic input", async () => {
  const [[policy, action], [policyUse, actionUse]] = ["ts", "hcl"].map((each) =>
    examples("docs/dynamic-input.md", each),
  );
  const provider = `${DEFINE}const createPolicy = (name, text) => text;\n${policy}${action}
    const pipeline = defineResource({ inputs: { action }, create: ({ action }) => ({ id: action[0].configuration.repo }) });
    export default defineProvider({ name: "cloud", version: "1.0.0", resources: { iamPolicy, pipeline } });`;
  const main = `variable "token" { default = "t" }\nresource "cloud_pipeline" "release" {\n${actionUse}}\n${policyUse}
    output "result" { value = jsondecode(cloud_iam_policy.deploy.id).Statement[*].Resource }`;
  expect(await applied("cloud", provider, main)).toEqual(["acme/shop", ["*"]]);
});

test("mixed data", async () => {
  const provider = `${DEFINE}const getSecret = () => '{"port": 5432, "tls": true}';\n${examples("docs/mixed-data.md", "ts")[0]}
    export default defineProvider({ name: "store", version: "1.0.0", dataSources: { entry } });`;
  const main = `${examples("docs/mixed-data.md", "hcl")[0]}output "result" { value = nonsensitive(local.next_port) }`;
  expect(await applied("store", provider, main)).toBe(5433);
});

test("a dynamic provider's outputs", async () => {
  const run = folder({
    "Pulumi.yaml": pulumiYaml("dynamic"),
    "index.ts": `const existingProvider = { create: async ({ length }) => ({ id: "a", outs: { password: "p".repeat(length), hash: "h" } }) };
      ${examples("docs/pulumi-outputs.md", "ts")[0]}export const { password } = admin;`,
  });
  expect(JSON.parse(await run(UP)).password).toHaveLength(40);
});

test("references in cdktf", async () => {
  const [references, constructs] = examples("docs/cdktf.md", "ts");
  const app = `import { App, Aspects, TerraformOutput, TerraformResource, TerraformStack } from "cdktf";
    import { constructClass } from "@iac-interop/cdktf-adapter";
    import provider from "./provider.ts";
    const stack = new TerraformStack(new App(), "site");
    const [service, subnet, role, zones] = ["service", "subnet", "role", "zones"].map(
      (name) => new TerraformResource(stack, name, { terraformResourceType: "thing" }),
    );
    const [enabled, text] = [true, "a \${b}"];
    function DnsRecord(scope, name, value) { new TerraformOutput(scope, name, { value }); }
    ${references}${constructs}console.log(JSON.stringify(stack.toTerraform()));`;
  const { resource, output } = JSON.parse(await runs(app, { "provider.ts": vault }));
  expect(output.url.value).toBe("http://${thing.service.status[0].load_balancer[0].ingress[0].ip}:8080");
  expect(resource.thing.subnet.count).toBe("${length(thing.zones.names)}");
  expect(resource.thing.role).toMatchObject({
    description: '${true ? "a \\u0024{b}" : null}',
    depends_on: ["thing.service"],
  });
  expect(resource.vault_hashed_password.bot.length).toBe(30);
});

test("cdktf-adapter's example", async () => {
  const app = `import { App, TerraformOutput, TerraformResource, TerraformStack } from "cdktf";
    const stack = new TerraformStack(new App(), "site");
    const [service, target, zones] = ["service", "target", "zones"].map(
      (name) => new TerraformResource(stack, name, { terraformResourceType: "thing" }),
    );
    ${examples("packages/cdktf-adapter/README.md", "ts")[0]}console.log(JSON.stringify(stack.toTerraform()));`;
  const { resource, output } = JSON.parse(await runs(app));
  expect([resource.thing.target.count, output.ip.value, output.script.value]).toEqual([
    "${length(thing.zones.names)}",
    "${thing.service.status[0].load_balancer[0].ingress[0].ip}",
    '${"echo \\u0024{HOME}"}',
  ]);
});

test("pulumi-adapter's examples of values, a plugin, and the CLI", async () => {
  const [values, plugin, state] = examples("packages/pulumi-adapter/README.md", "ts");
  const run = folder({
    "provider.ts": vault.replace('name: "vault"', 'name: "depot"'),
    "plugin.ts": `import provider from "./provider.ts";\n${plugin}`,
    "bin/pulumi-resource-depot": `#!/bin/sh\nexec ${TSX} plugin.ts`,
    "Pulumi.yaml": pulumiYaml("valued", "plugins: { providers: [{ name: depot, path: ./bin }] }"),
    "index.ts": `import * as pulumi from "@pulumi/pulumi";
      import { resourceClass } from "@iac-interop/pulumi-adapter";
      import provider from "./provider.ts";
      const bucket = new (resourceClass(provider, "hashedPassword"))("bucket", {});
      [bucket.arn, globalThis.network] = [bucket.hash, { zones: pulumi.output(["a"]) }];
      ${values}export const said = [String(value), zones, await pulumi.isSecret(output)];`,
    "state.ts": `import { launchProvider } from "@iac-interop/tf-bridge";
      import { providerBinary } from "@iac-interop/testbed";
      const aws = await launchProvider(providerBinary("aws"));
      const [{ block }, cwd, signal] = [(await aws.schemas()).resources.get("aws_instance"), ".", undefined];
      await aws.close();
      ${state.replace(/^resourceMapping/m, "const { name, flattened } = $&")}
      console.log(JSON.stringify([name, flattened, checkpoint.version, preview.steps.at(-1).op, [...plan.values()].flatMap(({ outputs }) => outputs.said ?? [])]));`,
  });
  expect(JSON.parse(await run(`pulumi stack init dev >&2; ${TSX} state.ts`))).toEqual([
    ...["rootBlockDevice", true, 3, "create"],
    [/In a preview: (.*)/.exec(values)[1], ["a"], true],
  ]);
});
