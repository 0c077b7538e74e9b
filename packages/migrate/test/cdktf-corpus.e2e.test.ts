// Engines: aws
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseBody, parseJsonBody, printBody } from "@iac-interop/hcl";
import { corpusDir, engineEnv, providerBinary } from "@iac-interop/testbed";
import { launchProvider } from "@iac-interop/tf-bridge";
import { expect, test } from "vitest";
import { meaning } from "../../hcl/test/meaning.ts";
import { fileText } from "../src/engines/terraform/hcl/arrange.ts";
import { schemasForJson } from "../src/engines/terraform/providers.ts";
import { withJsonencode } from "../src/engines/terraform/hcl/policies.ts";

const folder = corpusDir && join(corpusDir, "cdktf");
const names = folder ? readdirSync(folder).filter((name) => name.endsWith(".tf.json")) : [];

const providers = new Map();
for (const name of ["aws", "archive", "random", "null"] as const) {
  const provider = await launchProvider(providerBinary(name), { env: engineEnv() });
  providers.set(name, { schemas: await provider.schemas() });
  await provider.close();
}
const parse = (text: string) => parseJsonBody(text, "cdk.tf.json", schemasForJson(providers));
const formatted = (input: string) => execFileSync("tofu", ["fmt", "-"], { input, env: engineEnv(), encoding: "utf8" });

test.each(names)("%s prints as HCL that fmt leaves alone, and that means the same", (name) => {
  const body = parse(readFileSync(join(folder!, name), "utf8"));
  const printed = printBody(body);
  expect(meaning(parseBody(printed))).toEqual(meaning(body));
  const idiomatic = fileText(body.items.map((block) => withJsonencode(block)));
  expect([formatted(printed), formatted(idiomatic)]).toEqual([printed, idiomatic]);
});

test("JSON text becomes jsonencode only where the bytes, or the policy, stay the same", () => {
  const policy = JSON.stringify({ b: "${aws_iam_role.a.arn}", a: ["${var.n}", "${var.n}/*"] });
  const resource = {
    aws_iam_policy: { a: { policy, description: '{"b":1,"a":2}', path: '{"a":"<"}', name: '{"a":2}' } },
  };
  expect(fileText(parse(JSON.stringify({ resource })).items.map((block) => withJsonencode(block))))
    .toBe(`resource "aws_iam_policy" "a" {
  description = "{\\"b\\":1,\\"a\\":2}"
  path        = "{\\"a\\":\\"<\\"}"

  name = jsonencode({
    a = 2
  })

  policy = jsonencode({
    b = aws_iam_role.a.arn
    a = [tostring(var.n), "\${var.n}/*"]
  })
}
`);
});
