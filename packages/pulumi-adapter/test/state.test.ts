import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as core from "@iac-interop/core-values";
import * as internal from "@iac-interop/core-values/internal";
import { corpusDir } from "@iac-interop/testbed";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  fromProperties,
  objectFromOutputs,
  objectToOutputs,
  packageLayout,
  readCheckpoint,
  writeCheckpoint,
} from "../src/state/internal.ts";
import { SECRET_SIGNATURE, SIGNATURE_KEY, wireSecret } from "../src/wire/wire.ts";
import { block, server } from "./schemas.ts";
import { facts, valuesOf } from "./values.ts";

const { fromJs } = core;
const schemas = {
  provider: { block: block({}) },
  resources: new Map([["co_server", { version: 2, block: server }]]),
  identities: new Map(),
};
const layout = packageLayout("co", schemas).resources.byType("co_server");
const object = (properties, more = {}) => ({
  value: fromProperties(properties, layout.mapping),
  schemaVersion: 2,
  status: "ready",
  ...more,
});

const checkpointOf = (outputs) => ({ version: 3, deployment: { resources: [{ urn: "u", type: "t", outputs }] } });
const stored = (outputs) => readCheckpoint(writeCheckpoint(checkpointOf(outputs))).deployment.resources[0].outputs;

describe("objects", () => {
  const attributes = [...layout.mapping.type.attributes].map(([name, type]) =>
    (name === "step"
      ? fc.array(valuesOf(type.element, false), { maxLength: 2 }).map(internal.tupleValue)
      : valuesOf(type, false)
    ).map((value) => [name, value]),
  );

  it("come back from a checkpoint exactly, and at least as secret", () =>
    fc.assert(
      fc.property(
        fc.tuple(...attributes).map(internal.objectValue),
        valuesOf(internal.dynamicType, false),
        (value, identity) => {
          const before = {
            value,
            schemaVersion: 2,
            status: "tainted",
            private: Uint8Array.of(0, 200),
            identity: { value: identity, schemaVersion: 1 },
          };
          const after = objectFromOutputs(stored(objectToOutputs(before, layout, {}).outputs), layout);
          expect(after.raw).toBeUndefined();
          expect(after).toMatchObject({
            schemaVersion: 2,
            status: "tainted",
            private: before.private,
            identity: { schemaVersion: 1 },
          });
          expect(facts(after.value).slice(0, 2)).toEqual(facts(value).slice(0, 2));
          expect(internal.secretSteps(value).filter((path) => !core.get(after.value, path).secret)).toEqual([]);
          expect(facts(after.identity.value)).toEqual(facts(identity));
        },
      ),
      { numRuns: 300 },
    ));

  it("hold a dynamic value as plain JSON, and tell nothing of a secret one", () => {
    const document = wireSecret({ hidden_key: { __type: '["set","string"]', value: ["a"] } });
    const { outputs } = objectToOutputs(object({ document }), layout, {});
    expect(outputs.document).toEqual(wireSecret({ hidden_key: ["a"] }));
    expect(JSON.stringify(outputs, (_, item) => (item?.[SIGNATURE_KEY] ? "" : item))).not.toContain("hidden_key");
  });

  it("keep a document of an older schema as it is", () => {
    const value = fromJs({ old_name: [{ inner_key: null }], n: 2n ** 64n, nested: { a_b: 1, aB: 2 } });
    const after = objectFromOutputs(
      stored(objectToOutputs({ value, raw: "json", schemaVersion: 1, status: "ready" }, layout, {}).outputs),
      layout,
    );
    expect([after.raw, after.schemaVersion, facts(after.value)]).toEqual(["json", 1, facts(value)]);
  });

  it("have an ID that is never empty or secret", () => {
    const id = (properties, inputs = {}) => objectToOutputs(object(properties), layout, inputs).id;
    expect([id({ id: "i-1" }), id({ id: "" }), id({})]).toEqual(["i-1", "missing ID", "missing ID"]);
    expect(id({ id: "user:long-password" }, { password: wireSecret("long-password") })).toBe("secret ID");
  });

  it("are refused in a later format", () => {
    expect(() => objectFromOutputs({ __iacInterop: { version: 2 } }, layout)).toThrow(
      /format 2, which needs a later release/,
    );
  });
});

describe("checkpoints", () => {
  it("keep -0, odd keys and nested secrets", () => {
    const outputs = {
      zero: -0,
      ...JSON.parse('{"__proto__": 1}'),
      s: wireSecret({ zero: -0, inner: wireSecret("x") }),
    };
    expect(stored(outputs)).toEqual(outputs);
    expect(JSON.parse(writeCheckpoint(checkpointOf({ s: wireSecret("x") }))).deployment.resources[0].outputs.s).toEqual(
      {
        [SIGNATURE_KEY]: SECRET_SIGNATURE,
        plaintext: '"x"',
      },
    );
  });

  it("keep the features and fields of version 4", () => {
    const checkpoint = {
      version: 4,
      features: ["taint"],
      deployment: { snippets: [], resources: [{ urn: "u", type: "t", viewOf: "v" }] },
    };
    expect(readCheckpoint(`\uFEFF${writeCheckpoint(checkpoint).replaceAll("\n", "\r\n")}`)).toEqual(checkpoint);
  });

  it.each([
    [
      '{"version":3,"deployment":{"resources":[{"outputs":{"n":9007199254740993}}]}}',
      /resources\[0\]\.outputs\.n: Pulumi would round/,
    ],
    ['{"version":5,"deployment":{}}', /format version 5/],
    ['{"version":4,"serial":1}', /not a Pulumi checkpoint/],
    ['{"version":3,"deploy', /JSON/],
  ])("refuse %s", (text, reason) => expect(() => readCheckpoint(text)).toThrow(reason));

  if (corpusDir) {
    it.each(readdirSync(join(corpusDir, "pulumi")).filter((name) => name.endsWith(".json")))(
      "lose nothing of %s",
      (name) => {
        const text = readFileSync(join(corpusDir, "pulumi", name), "utf8");
        const opened = (json) => JSON.parse(json, (key, item) => (key === "plaintext" ? JSON.parse(item) : item));
        expect(opened(writeCheckpoint(readCheckpoint(text)))).toEqual(opened(text));
      },
    );
  }
});

it("loads none of Pulumi's SDK", () => {
  const script = `await import("@iac-interop/pulumi-adapter/state");
    await import("@iac-interop/pulumi-adapter/internal/state");
    const { createRequire } = await import("node:module");
    console.log(Object.keys(createRequire(import.meta.url).cache).filter((path) => path.includes("@pulumi")).length)`;
  expect(
    execFileSync(process.execPath, ["--input-type=module", "-e", script], {
      cwd: import.meta.dirname,
      encoding: "utf8",
    }),
  ).toBe("0\n");
});
