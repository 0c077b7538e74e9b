import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { tempDir } from "@iac-interop/testbed";
import { packageProvider } from "@iac-interop/tf-bridge";
import { beforeAll, describe, expect, test } from "vitest";
import { libraries, newApp } from "./libraries.ts";
import provider from "./provider.ts";

const outDir = tempDir("mirror");
const env = { TF_CLI_CONFIG_FILE: join(outDir, "config.tfrc") };

beforeAll(async () => {
  const entry = fileURLToPath(new URL("provider.ts", import.meta.url));
  await packageProvider(provider, { entry, namespace: "example.com/acme", outDir });
  writeFileSync(
    env.TF_CLI_CONFIG_FILE,
    `provider_installation {\n filesystem_mirror { path = ${JSON.stringify(outDir)} }\n}\n`,
  );
});

describe.each(libraries)("$name under $cli", (library) => {
  const { constructClass, ref } = library.adapter;
  const Box = constructClass(provider, "storageBox");

  test("a definition's constructs apply through its provider", () => {
    const { app, apply, stack: newStack } = newApp(library, env);
    const stack = newStack();
    new (constructClass(provider))(stack, "depot", { source: "example.com/acme/depot", idPrefix: "box" });
    const shout = new (constructClass(provider, "shout"))(stack, "shout", { text: "${name}" });
    const inputs = { boxSize: 2, labels: { camelCase: [null, "%{x}"] }, accessRules: [{ fromPort: 80 }] };
    const first = new Box(stack, "first", { ...inputs, owners: { teamA: { fullName: shout.loudText } } });
    const second = new Box(stack, "second", { boxSize: first.doubled, dependsOn: [shout] });
    const value = [first.id, second.doubled, first.accessRules[0]!.from_port, ref(first).seen_inputs];
    new library.lib.TerraformOutput(stack, "all", { value });
    app.synth();

    const [id, doubled, port, seen] = apply(stack).outputs.all as [string, number, number, string];
    expect([id, doubled, port]).toEqual(["box-1", 8, 80]);
    expect(JSON.parse(seen)).toEqual({ ...inputs, owners: { teamA: { fullName: "${NAME}" } } });
  });
});
