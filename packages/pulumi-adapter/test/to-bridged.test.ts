import * as core from "@iac-interop/core-values";
import * as internal from "@iac-interop/core-values/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  bridgedInputs,
  fromProperties,
  generatedNames,
  objectFromBridged,
  objectToBridged,
  packageLayout,
  readCheckpoint,
  writeCheckpoint,
} from "../src/state/internal.ts";
import { UNKNOWN } from "../src/wire/wire.ts";
import { block, server } from "./schemas.ts";
import { facts, valuesOf } from "./values.ts";

const { fromJs } = core;
const { dynamicType, stringType, numberType, tupleType, objectValue } = internal;
const layoutOf = (schema) =>
  packageLayout("co", {
    provider: { block: block({}) },
    resources: new Map([["co_server", { version: 2, block: schema }]]),
  }).resources.byType("co_server");
const stored = (entry) =>
  readCheckpoint(writeCheckpoint({ version: 3, deployment: { resources: [entry] } })).deployment.resources[0];
const write = (object, layout) => objectToBridged(object, objectValue([]), layout, { kept: [] });

test("an object comes back from the bridge's state exactly and at least as secret, or is refused", () => {
  const attributes = new Map(server.attributes).set("pair", { type: tupleType([stringType, numberType]) });
  const layout = layoutOf({ attributes, blocks: new Map([...server.blocks].filter(([name]) => name !== "step")) });
  const blank = fromProperties({}, layout.mapping);
  const one = fc.constantFrom(...layout.mapping.fields.values()).chain(({ terraform, type, block }) =>
    valuesOf(type, false)
      .filter((item) => !block || !item.isNull)
      .map((item) => objectValue(new Map(internal.asEntries(blank)).set(terraform, item))),
  );
  let carried = 0;
  fc.assert(
    fc.property(one, (value) => {
      const before = { value, schemaVersion: 2, status: "ready", private: Uint8Array.of(0, 200) };
      let entry;
      try {
        entry = write(before, layout);
      } catch (error) {
        return void expect(error).toMatchObject({ code: "inexact", path: expect.stringMatching(/^\w/) });
      }
      const after = objectFromBridged(stored(entry), layout);
      expect(after).toMatchObject({ schemaVersion: 2, private: before.private });
      expect(facts(after.value).slice(0, 2)).toEqual(facts(value).slice(0, 2));
      internal.walk(value, (node, path) => {
        if (node.secret && !node.isNull && internal.isPrimitiveType(node.type))
          expect(core.get(after.value, path).secret).toBe(true);
      });
      carried++;
    }),
    { numRuns: 1500 },
  );
  expect(carried).toBeGreaterThan(900);
});

test.each([
  [{ serial: 2961068737224365485n }, "serial"],
  [{ rule: [{ from_port: 2n ** 62n }] }, /^rule\[.*from_port$/],
  [{ tags: { a: UNKNOWN } }, "tags.a"],
  [{ tags: { __defaults: "x" } }, "tags.__defaults"],
  [{ document: { ports: [80, 443] } }, "document"],
])("an input that the bridge would change is refused with its path: %o", (config, path) => {
  expect(() => bridgedInputs(fromJs(config), server, layoutOf(server).mapping)).toThrow(
    expect.objectContaining({ code: "inexact", path: typeof path === "string" ? path : expect.stringMatching(path) }),
  );
});

test("a dynamic input whose type the bridge would give it too is taken", () => {
  const document = core.convert(
    fromJs({ ports: [80], mixed: [1, "a"] }),
    internal.objectType([
      ["ports", internal.listType(numberType)],
      ["mixed", dynamicType],
    ]),
  );
  expect(bridgedInputs(objectValue([["document", document]]), server, layoutOf(server).mapping)).toEqual({
    document: { ports: [80], mixed: [1, "a"] },
  });
});

test("only a name that could have been given, and was not, is kept for the bridge's auto-naming", () => {
  const kept = (attribute, config) =>
    generatedNames(fromJs({ name: "made" }), fromJs(config), layoutOf(block({ name: attribute })), false).length;
  expect(kept({ type: stringType, optional: true, computed: true }, {})).toBe(1);
  expect(kept({ type: stringType, optional: true, computed: true }, { name: "made" })).toBe(0);
  expect(kept({ type: stringType, computed: true }, {})).toBe(0);
});
