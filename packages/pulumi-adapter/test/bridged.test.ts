import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { get, reveal, secretPaths, toJs } from "@iac-interop/core-values";
import {
  dynamicType,
  formatType,
  listType,
  mapType,
  numberType,
  objectType,
  stringType,
} from "@iac-interop/core-values/internal";
import { corpusDir } from "@iac-interop/testbed";
import { expect, test } from "vitest";
import {
  argumentsFromBridged,
  mappedLayout,
  objectFromBridged,
  packageLayout,
  readPluginMapping,
} from "../src/state/internal.ts";
import { SECRET_SIGNATURE, SIGNATURE_KEY, wireSecret } from "../src/wire/wire.ts";
import { block } from "./schemas.ts";

const box = block(
  {
    id: { type: stringType, optional: true, computed: true },
    function_name: stringType,
    filename: stringType,
    size: numberType,
    document: dynamicType,
    tags: mapType(stringType),
    status: { type: listType(objectType([["last_seen", stringType]])), computed: true },
  },
  { disk: { nesting: "list", maxItems: 1, block: block({ pass_word: stringType }) } },
);
const schemas = { provider: { block: block({}) }, resources: new Map([["toy_box", { version: 1, block: box }]]) };
const dynamic = packageLayout("toy", schemas).resources.byType("toy_box");
const plugin = readPluginMapping(
  JSON.stringify({
    name: "toy",
    provider: {
      resources: {
        toy_box: {
          function_name: { type: 4 },
          old_name: { type: 4 },
          status: { type: 5, maxItems: 1, element: { resource: { last_seen: { type: 4 } } } },
        },
      },
    },
    resources: {
      toy_box: {
        tok: "toys:store/box:Box",
        fields: {
          function_name: { name: "name" },
          filename: { name: "code", asset: { Kind: 2 } },
          status: { element: { fields: { last_seen: { name: "seen" } } } },
        },
      },
    },
  }),
);
const fixed = mappedLayout(plugin, schemas, "toy_box");
const current = '{"schema_version":"1"}';
const js = (value) => toJs(reveal(value));
const read = (outputs, layout = fixed) =>
  objectFromBridged({ id: "b-1", outputs: { __meta: current, ...outputs } }, layout);

test("a delta gives the attributes, and a replaced node is secret only if its output is", () => {
  const raw = (value) => wireSecret({ replace: { raw: value } });
  const ps = {
    disk: { plu: { i: { obj: {} } } },
    tags: { map: {} },
    size: { num: {} },
    filename: raw(null),
    document: raw({ value: ["a"], type: ["set", "string"] }),
  };
  const { value, ...rest } = read(
    {
      __meta: '{"private_state":"AAEC","schema_version":"1"}',
      __pulumi_raw_state_delta: { obj: { ps, renamed: { boxId: "id" }, ignored: ["id"] } },
      ...{ id: "other", boxId: "b-1", size: "9007199254740993", document: ["a"], tags: { camelKey: "v" } },
      disk: { passWord: wireSecret("hush") },
    },
    dynamic,
  );
  expect(rest).toMatchObject({ schemaVersion: 1, private: new Uint8Array([0, 1, 2]) });
  expect(js(value)).toMatchObject({ id: "b-1", size: 9007199254740993n, tags: { camelKey: "v" }, filename: null });
  expect(formatType(get(value, "document").type)).toBe("set(string)");
  expect(secretPaths(value)).toEqual(["disk[0].pass_word"]);
});

test("without a delta, the plugin's mapping gives names, flattened lists and assets", () => {
  const meta = '{"e2bfb730-ecaa-11e6-8f88-34363bc7c4c0":{"create":600},"schema_version":"1"}';
  const code = { [SIGNATURE_KEY]: "0def7320c3a5731c473e5ecbe6d01bc7", path: "app.zip" };
  const object = read({ __meta: meta, name: "f", code, status: { seen: "today" }, document: 1 });
  expect(js(object.value)).toEqual({
    ...{ id: "b-1", function_name: "f", filename: "app.zip", status: [{ last_seen: "today" }] },
    ...{ document: 1, disk: [], size: null, tags: null },
  });
  expect(new TextDecoder().decode(object.private)).toBe(meta);
  expect(plugin.package).toBe("toys");
});

test("a version alone is private bytes only under the old SDK", () => {
  expect(read({}).private).toBeDefined();
  expect(read({}, dynamic).private).toBeUndefined();
});

test("an older provider's state is left for the provider to upgrade", () => {
  expect(read({ oldName: "x" })).toMatchObject({ raw: "json", schemaVersion: 1 });
  const old = read({ __meta: null, name: "f" });
  expect([old.raw, old.schemaVersion, js(old.value)]).toEqual(["json", 0, { id: "b-1", function_name: "f" }]);
});

test("`__defaults` is taken out of inputs at every depth, in tags too", () => {
  const inputs = { __defaults: ["name"], name: "f", tags: { __defaults: [], Team: "a" }, disk: { __defaults: [] } };
  expect(js(argumentsFromBridged(inputs, fixed))).toMatchObject({ function_name: "f", disk: [{ pass_word: null }] });
  expect(js(argumentsFromBridged(inputs, fixed)).tags).toEqual({ Team: "a" });
});

test.each([
  [{ size: 2961068737224365600 }, /^size: Pulumi may have rounded/],
  [{ functionName: "f" }, /^functionName: neither the mapping nor the provider/],
  [{ name: { [SIGNATURE_KEY]: SECRET_SIGNATURE, ciphertext: "v1:x" } }, /^function_name: this secret is encrypted/],
  [{ name: "f", __pulumi_raw_state_delta: { obj: { ps: { name: { map: {} } } } } }, /^name: the value does not fit/],
  [{ __meta: '{"schema_version":"x"}' }, /^__meta: /],
])("%j is refused with its path", (outputs, message) => expect(() => read(outputs)).toThrow(message));

test.each([
  ["{", /not valid JSON/],
  ['{"resources":{}}', /lacks "name"/],
  ['{"name":"a","resources":{"a_b":{}}}', /no token for a_b/],
])("%s is not a mapping", (text, message) => expect(() => readPluginMapping(text)).toThrow(message));

const folder = corpusDir && join(corpusDir, "mapping");
test.runIf(folder && existsSync(folder))("each type of the recorded mappings is read", () => {
  for (const file of readdirSync(folder)) {
    const mapping = readPluginMapping(readFileSync(join(folder, file), "utf8"));
    for (const [token, type] of mapping.types)
      expect(mapping.resource(type)).toMatchObject({ token, type: { kind: "object" } });
  }
});

test.runIf(folder && existsSync(folder))(
  "the bridge's recorded answers give their attributes by the delta alone",
  () => {
    for (const [name, id] of [
      ["create", "example-id"],
      ["import", "imported"],
    ]) {
      const { properties } = JSON.parse(
        readFileSync(join(corpusDir, `pulumi/delta/dynamic-${name}-response.json`), "utf8"),
      );
      const { value } = objectFromBridged({ id, outputs: properties }, dynamic);
      expect(js(value)).toMatchObject({ id, attr_bool_required: true, attr_string_write_only: null });
    }
  },
);

test("a token from before a plugin renamed it is read, and one that two types share is not", () => {
  const resources = { toy_box_legacy: { tok: "toys:old:Box" }, toy_a: { tok: "toys:x:Y" }, toy_b: { tok: "toys:x:Y" } };
  const renamed = readPluginMapping(JSON.stringify({ name: "toy", resources }));
  expect([...renamed.types.keys()]).toEqual(["toys:old:Box"]);
  expect(mappedLayout(renamed, schemas, "toy_box_legacy")).toMatchObject({ type: "toy_box", token: "toys:old:Box" });
});

test.each(["toy_box_legacy", "toy_box_v2_compat"])(
  "a plugin's copy of a type, %s, is the provider's type",
  (listed) => {
    const mapping = readPluginMapping(
      JSON.stringify({ name: "toy", resources: { [listed]: { tok: "toy:a/old:Old" } } }),
    );
    expect(mappedLayout(mapping, schemas, listed)).toMatchObject({ type: "toy_box", token: "toy:a/old:Old" });
  },
);
