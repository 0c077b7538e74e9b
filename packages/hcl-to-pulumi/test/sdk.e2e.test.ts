// Engines: aws
import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { providerBinary, tempDir } from "@iac-interop/testbed";
import { launchProvider } from "@iac-interop/tf-bridge";
import { expect, it } from "vitest";
import { generateSdk } from "../src/sdk/index.ts";
import { co, contents } from "./awkward-provider.ts";

const modules = fileURLToPath(new URL("../../../node_modules", import.meta.url));

function typeCheck(files) {
  const dir = tempDir("sdk");
  const options = {
    strict: true,
    module: "nodenext",
    noEmit: true,
    skipLibCheck: true,
    allowImportingTsExtensions: true,
  };
  const config = {
    compilerOptions: { ...options, erasableSyntaxOnly: true, verbatimModuleSyntax: true, noUnusedLocals: true },
  };
  for (const [path, text] of [
    ...files,
    ["package.json", '{"type":"module"}'],
    ["tsconfig.json", JSON.stringify(config)],
  ]) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  symlinkSync(modules, join(dir, "node_modules"), "junction");
  const { status, stdout } = spawnSync(process.execPath, [join(modules, "typescript/bin/tsc")], {
    cwd: dir,
    encoding: "utf8",
  });
  return { status, stdout };
}

it("types the real aws provider, and awkward names, strictly", async () => {
  const provider = await launchProvider(providerBinary("aws"));
  const schemas = await provider.schemas().finally(() => provider.close());
  const resources = ["aws_instance", "aws_security_group", "aws_subnet", "aws_wafv2_web_acl_rule"];
  const aws = generateSdk(
    { source: "a/b/aws", version: "6.46.0", resources, dataSources: ["aws_iam_policy_document"] },
    schemas,
  );
  // Its schema is 1.3 MB, nearly all of it repeats.
  expect(aws.get("sdks/aws/resources/aws_wafv2_web_acl_rule.ts").length).toBeLessThan(200_000);

  const program = `
    import * as pulumi from "@pulumi/pulumi";
    import * as aws from "./sdks/aws/index.ts";
    export * as co from "./sdks/co/index.ts";
    const provider = new aws.Provider("aws", { defaultTags: [{ tags: { a: pulumi.secret("b") } }] });
    const subnet = new aws.Subnet("a", { vpcId: null, cidrBlock: pulumi.output<string | null>("x") }, { provider });
    const ids: readonly string[] = [];
    const server = new aws.Instance("a", { subnetId: subnet.id, vpcSecurityGroupIds: ids, rootBlockDevice: { volumeSize: 8n } });
    new aws.Instance("b", { rootBlockDevice: server.rootBlockDevice, tags: server.tagsAll });
    new aws.SecurityGroup("a", { ingresses: [{ fromPort: server.rootBlockDevice.volumeSize, cidrBlocks: [subnet.cidrBlock] }] });
    export const json: string = (await aws.getIamPolicyDocument({ statements: [{ actions: ["a"] }] })).json;
    // @ts-expect-error a required argument
    new aws.Subnet("b", {});
    // @ts-expect-error only the provider sets it
    new aws.Subnet("c", { vpcId: "v", arn: "a" });
    // @ts-expect-error a nested field of another type
    new aws.Instance("c", { rootBlockDevice: { volumeSize: true } });
  `;
  expect(typeCheck([...aws, ...generateSdk(contents, co), ["index.ts", program]])).toEqual({ status: 0, stdout: "" });
});
