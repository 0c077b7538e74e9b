// Engines: aws, localstack
import { join } from "node:path";
import { GetRoleCommand, IAMClient, ListRolesCommand } from "@aws-sdk/client-iam";
import * as forCdktf from "@iac-interop/cdktf-adapter";
import * as forCdktn from "@iac-interop/cdktf-adapter/cdktn";
import { awsClientConfig, engineEnv, providerVersions, startLocalStack, tempDir } from "@iac-interop/testbed";
import * as cdktf from "cdktf";
import * as cdktn from "cdktn";
import { execa } from "execa";
import { afterAll, expect, test } from "vitest";

const localStack = await startLocalStack();
afterAll(() => localStack.stop());
const iam = new IAMClient(awsClientConfig(localStack.endpoint));

const trust = JSON.stringify({
  Version: "2012-10-17",
  Statement: [{ Effect: "Allow", Action: "sts:AssumeRole", Principal: { Service: "ec2.amazonaws.com" } }],
});

interface Service {
  output: { status: { load_balancer: { ingress: { ip: string }[] }[] }[] };
}

test.each([
  { name: "cdktf", lib: cdktf, adapter: forCdktf, cli: "terraform" },
  {
    name: "cdktn",
    lib: cdktn as unknown as typeof cdktf,
    adapter: forCdktn as unknown as typeof forCdktf,
    cli: "tofu",
  },
])("the reported references deploy with $name and $cli", async ({ name, lib, adapter, cli }) => {
  const { asString, dependsOn, expr, ref, TokenCheck } = adapter;
  const dir = tempDir(name);
  const app = new lib.App({ outdir: dir });
  const stack = new lib.TerraformStack(app, "main");
  new lib.LocalBackend(stack, { path: join(dir, "main.tfstate") });
  lib.Aspects.of(stack).add(new TokenCheck());
  stack.addOverride("terraform.required_providers.aws.version", providerVersions.aws);
  function role(id: string, settings: Record<string, unknown>) {
    const made = new lib.TerraformResource(stack, id, { terraformResourceType: "aws_iam_role" });
    const all = { name: `${name}-${id}`, path: `/${name}/`, assume_role_policy: trust, ...settings };
    for (const [key, value] of Object.entries(all)) made.addOverride(key, value);
    return made;
  }

  // It stands in for a Kubernetes service, whose status is known only after it is made.
  const service = new lib.DataResource(stack, "service", {
    input: { status: [{ load_balancer: [{ ingress: [{ ip: "203.0.113.7" }] }] }] },
  });
  const ip = ref<Service>(service).output.status[0].load_balancer[0].ingress[0].ip;
  const ingress = role("ingress", { description: asString(ip) });

  const zones = new lib.TerraformDataSource(stack, "zones", { terraformResourceType: "aws_availability_zones" });
  const zone = expr`${ref(zones).names}[count.index]`;
  role("zone", { name: `${name}-zone-${zone}` }).addOverride("count", expr`length(${ref(zones).names})`);
  new lib.TerraformOutput(stack, "names", { value: ref(zones).names });

  const text = new lib.TerraformVariable(stack, "text", { default: "described" });
  for (const wanted of [true, false]) {
    const flag = new lib.TerraformVariable(stack, `flag-${wanted}`, { default: wanted });
    role(`optional-${wanted}`, { description: expr`${flag} ? ${text} : null` });
  }
  role("appended", { description: `${ref(ingress).arn}/suffix` });
  role("waiting", {}).addOverride("depends_on", dependsOn(ingress));
  app.synth();

  const run = execa({ cwd: join(dir, "stacks", "main"), env: { ...engineEnv(), ...localStack.env }, extendEnv: false });
  await run(cli, ["init"]);
  await run(cli, ["apply", "-auto-approve"]);
  const { resources, outputs } = JSON.parse((await run(cli, ["state", "pull"])).stdout);

  const read = async (id: string) => (await iam.send(new GetRoleCommand({ RoleName: `${name}-${id}` }))).Role!;
  const [first, described, bare, appended] = await Promise.all(
    ["ingress", "optional-true", "optional-false", "appended"].map(read),
  );
  expect(first.Description).toBe("203.0.113.7");
  expect([described.Description, bare.Description || null]).toEqual(["described", null]);
  expect(appended.Description).toBe(`${first.Arn}/suffix`);
  const { Roles = [] } = await iam.send(new ListRolesCommand({ PathPrefix: `/${name}/` }));
  const zoned = Roles.flatMap(({ RoleName }) => RoleName!.split("-zone-").slice(1));
  expect(zoned.length).toBeGreaterThan(1);
  expect(zoned.sort()).toEqual(outputs.names.value);
  expect(resources.find((one: { name: string }) => one.name === "waiting").instances[0].dependencies).toContain(
    "aws_iam_role.ingress",
  );
});
