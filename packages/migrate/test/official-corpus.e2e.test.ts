// Engines: aws
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { upgradeObject } from "@iac-interop/core-resources";
import { impliedType, objectValue } from "@iac-interop/core-values/internal";
import {
  objectToBridged,
  pluginLayout,
  readPluginMapping,
  withoutSecrets,
} from "@iac-interop/pulumi-adapter/internal/state";
import { corpusDir, engineEnv, providerBinary } from "@iac-interop/testbed";
import { decodeJson, launchProvider, readState } from "@iac-interop/tf-bridge";
import { describe, expect, onTestFinished, test } from "vitest";

const text = (...path) => readFileSync(join(corpusDir, ...path), "utf8");

describe.skipIf(!corpusDir)("states that Pulumi's own migration tool translated", () => {
  /** The entry that we write for an object, on a plugin that renames none of its fields. */
  async function entryOf(name, type, tok, read) {
    const provider = await launchProvider(providerBinary(name), { env: engineEnv() });
    onTestFinished(() => provider.close());
    const schemas = await provider.schemas();
    const mapping = readPluginMapping(JSON.stringify({ name, resources: { [type]: { tok } } }));
    const layout = pluginLayout(name, schemas, { kind: "official", mapping }).resources.byType(type);
    const { id, outputs } = objectToBridged(await read(provider, layout), objectValue([]), layout, { kept: [] });
    const { __meta, __pulumi_raw_state_delta: delta, ...shown } = withoutSecrets(outputs);
    expect(delta).toBeDefined();
    return { id, type: layout.token, outputs: shown, meta: JSON.parse(__meta) };
  }
  const recorded = (pair) => JSON.parse(text("pairs", pair, "expected.json"), (_, item) => item ?? undefined)[0];

  test.each(["random-string-v1", "random-string-v2"])("%s", async (pair) => {
    const { id, type, outputs } = recorded(pair);
    const [prior] = readState(text("pairs", pair, "input.tfstate")).instances;
    const read = async (provider) => (await upgradeObject(provider, { type: "random_string", prior })).object;
    // That tool leaves an old state as it is, without its version. Ours has been through the provider's upgrade.
    expect(await entryOf("random", "random_string", type, read)).toEqual({
      id,
      type,
      outputs: { ...outputs, numeric: true },
      meta: expect.objectContaining({ schema_version: "2" }),
    });
  });

  test("s3-bucket", async () => {
    const { id, type, outputs } = recorded("s3-bucket");
    const [{ values }] = JSON.parse(text("pairs/s3-bucket/input.show.json")).values.root_module.resources;
    const read = (_, { schema }) => ({
      value: decodeJson(JSON.stringify(values), impliedType(schema.block)),
      schemaVersion: 0,
    });
    expect(await entryOf("aws", "aws_s3_bucket", type, read)).toEqual({
      id,
      type,
      outputs,
      meta: { schema_version: "0" },
    });
  });
});
