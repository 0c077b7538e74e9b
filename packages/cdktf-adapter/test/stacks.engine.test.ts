import { secret } from "@iac-interop/core-values";
import { describe, expect, test } from "vitest";
import { libraries, newApp } from "./libraries.ts";

describe.each(libraries)("$name under $cli", (library) => {
  const { Fn, TerraformLocal, TerraformOutput, TerraformResource, TerraformVariable } = library.lib;
  const { asString, dependsOn, expr, lit, ref } = library.adapter;

  test("values cross stacks exactly, and secrets stay secret", () => {
    const { app, apply, data, random, stack } = newApp(library);
    const [b, a, c] = [stack("b"), stack("a"), stack("c")];
    random(a);
    const password = new TerraformResource(a, "password", { terraformResourceType: "random_password" });
    password.addOverride("length", 20);
    password.addOverride("special", false);
    const token = new TerraformVariable(a, "token", { default: "variable-s3cret", sensitive: true });
    const local = new TerraformLocal(a, "local", { inner: lit(secret("local-s3cret")) });
    const source = data(a, "source", lit({ a: { bc: "ONE" }, ab: { c: "TWO" }, none: null, ip: "10.0.0.1", port: 80 }));
    const { output } = ref(source);
    const address = expr`"${output.ip}:${expr`${output.port} + 1`}"`;
    const key = new TerraformVariable(b, "key", { default: "bc" });

    const secrets = [
      ref(password).result,
      lit(token.stringValue),
      ref(local).inner,
      expr`${Fn.upper(token.stringValue)}`,
    ];
    secrets.forEach((value, i) => data(b, `holder${i}`, value));
    new TerraformOutput(b, "secrets", { value: secrets, sensitive: true });
    new TerraformOutput(b, "marked", { value: secrets.map((one) => expr`issensitive(${one})`) });
    const plain = [output.a.bc, output.ab.c, output.none, output.a[key.stringValue], Fn.lower(asString(output.a.bc))];
    new TerraformOutput(b, "plain", { value: plain });
    for (const one of [a, b, c]) new TerraformOutput(one, "address", { value: address });
    const waiting = stack("waiting");
    data(waiting, "late", 1).addOverride("depends_on", dependsOn(source));
    app.synth();

    expect([b, c, waiting].map(({ dependencies }) => dependencies.map(String))).toEqual([["a"], ["a"], ["a"]]);
    expect(waiting.toTerraform().resource.terraform_data.late.depends_on).toEqual([]);
    const [first, second, third] = [a, b, c].map(apply);
    expect([first, second, third].map((one) => one!.outputs.address)).toEqual(Array(3).fill("10.0.0.1:81"));
    expect(second!.outputs).toMatchObject({
      plain: ["ONE", "TWO", null, "ONE", "one"],
      secrets: [expect.stringMatching(/^\w{20}$/), "variable-s3cret", "local-s3cret", "VARIABLE-S3CRET"],
      marked: [true, true, true, true],
    });
    for (const text of second!.outputs.secrets as string[]) expect(second!.log).not.toContain(text);
  });
});
