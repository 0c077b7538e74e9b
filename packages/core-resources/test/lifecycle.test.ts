// The providers here break the rules on purpose. Real ones are tested with tf-bridge.
import * as v from "@iac-interop/core-values";
import * as internal from "@iac-interop/core-values/internal";
import { describe, expect, test } from "vitest";
import * as core from "../src/index.ts";
import { formatDiagnostic } from "../src/internal.ts";
import { conformConfig } from "../src/rules/config.ts";

const { fromJs, get, secret, secretPaths, unknown } = v;
const string = internal.stringType;
const blockOf = (attributes, blocks = {}) => ({
  attributes: new Map(Object.entries(attributes)),
  blocks: new Map(Object.entries(blocks)),
});
const rule = blockOf({ port: { type: internal.numberType, required: true }, id: { type: string, computed: true } });
const block = blockOf(
  {
    id: { type: string, computed: true },
    name: { type: string, required: true },
    size: { type: internal.numberType, optional: true, computed: true },
    tags: { type: internal.mapType(string), optional: true },
    token: { type: string, optional: true, writeOnly: true },
  },
  { listed: { nesting: "list", block: rule, maxItems: 2 }, grouped: { nesting: "set", block: rule } },
);
const type = "thing";
const amend = (value, changes) =>
  v.convert(
    internal.objectValue([...internal.asEntries(value), ...internal.asEntries(fromJs(changes))]),
    internal.impliedType(block),
  );
const stateOf = (fields) => ({ value: amend(internal.emptyBlock(block), fields), schemaVersion: 0, status: "ready" });
const plain = (value) => v.toJs(v.reveal(value));
const failed = { diagnostics: [{ severity: "error", summary: "boom" }] };

function providerOf({ plan = () => ({}), apply = () => ({}), read = () => ({}), shape = block } = {}) {
  const schemas = { ...builtIn, resources: new Map([[type, { version: 0, block: shape }]]) };
  const fresh = ({ prior, proposed }) =>
    proposed.isNull ? proposed : amend(proposed, { token: null, ...(prior.isNull && { id: unknown() }) });
  return {
    ...core.terraformProvider,
    schemas: async () => schemas,
    plan: async (request) => ({
      diagnostics: [],
      requiresReplace: [["name"], ["token"]],
      planned: fresh(request),
      ...plan(request, fresh(request)),
    }),
    apply: async (request) => ({
      diagnostics: [],
      state: request.planned.isNull ? request.planned : amend(request.planned, { id: "1" }),
      ...apply(request),
    }),
    read: async (request) => ({ diagnostics: [], state: request.state, ...read(request) }),
  };
}
const builtIn = await core.terraformProvider.schemas();
const plan = (config, more = {}, provider = providerOf()) =>
  core.planChange(provider, { type, config: fromJs(config), ...more });
const messages = ({ diagnostics }) => diagnostics.map(formatDiagnostic).join("\n");

describe("configuration", () => {
  test("is converted, normalised and filled", async () => {
    const { config } = await plan({ name: "e\u0301", size: "3", listed: [{ port: 1 }] });
    expect(plain(config)).toEqual({
      id: null,
      name: "é",
      size: 3,
      tags: null,
      token: null,
      listed: [{ port: 1, id: null }],
      grouped: [],
    });
  });

  test.each([
    [{}, "name: this attribute is required"],
    [{ name: "a", id: "1" }, "id: the provider sets"],
    [{ name: "a", typo: 1 }, "typo: the schema has no such"],
    [{ name: "a", listed: [{ port: "x" }] }, "listed[0].port: a number is needed"],
    [{ name: "a", listed: [null] }, "listed[0]: a block cannot be null"],
    [{ name: "a", listed: [{ port: 1 }, { port: 2 }, { port: 3 }] }, "listed: at most 2"],
  ])("%j is refused", (config, message) => expect(plan(config)).rejects.toThrow(message));

  test("blocks with a dynamic attribute make a tuple, and cannot make a set", async () => {
    const loose = blockOf({ any: { type: internal.dynamicType, optional: true } });
    const conformed = conformConfig(
      fromJs({ b: [{ any: 1 }, { any: "x" }] }),
      blockOf({}, { b: { nesting: "list", block: loose } }),
    );
    expect(get(conformed, "b").type.kind).toBe("tuple");
    await expect(
      plan({}, {}, providerOf({ shape: blockOf({}, { b: { nesting: "set", block: loose } }) })),
    ).rejects.toThrow(/^b: .*schema is invalid/);
  });
});

describe("planning", () => {
  const prior = stateOf({
    id: "1",
    name: "a",
    size: 5,
    tags: { x: "1", y: "2" },
    listed: [{ port: 1, id: "l" }],
    grouped: [
      { port: 1, id: "p" },
      { port: 2, id: "q" },
    ],
  });
  const same = { name: "a", tags: { x: "1", y: "2" }, listed: [{ port: 1 }], grouped: [{ port: 2 }, { port: 1 }] };

  test("computed values carry over: in a list by index, in a set by the rest of the element", async () => {
    expect((await plan(same, { prior })).action).toBe("no-op");
    const { action, planned } = await plan(
      { ...same, listed: [{ port: 9 }], grouped: [{ port: 2 }, { port: 3 }] },
      { prior },
    );
    expect(action).toBe("update");
    expect(plain(planned)).toMatchObject({
      size: 5,
      listed: [{ port: 9, id: "l" }],
      grouped: [
        { port: 2, id: "q" },
        { port: 3, id: null },
      ],
    });
  });

  test("a replacement is planned again from nothing, with no change ignored", async () => {
    const change = await plan({ ...same, name: "b", tags: {} }, { prior, ignoreChanges: [["tags"]] });
    expect([change.action, change.replacePaths]).toEqual(["replace", [["name"]]]);
    expect([
      get(change.planned, "id").known,
      get(change.planned, "size").isNull,
      plain(get(change.planned, "tags")),
    ]).toEqual([false, true, {}]);
  });

  test.each([
    ["an unknown", { name: unknown() }, {}],
    ["a write-only value", { token: "t" }, {}],
    ["a taint", {}, { prior: { ...prior, status: "tainted" } }],
    ["the caller", {}, { forceReplace: true }],
  ])("%s forces a replacement", async (_, config, more) => {
    expect((await plan({ ...same, ...config }, { prior, ...more })).action).toBe("replace");
  });

  test("an ignored map key stays as it was, present or absent", async () => {
    const ignoreChanges = [
      ["tags", { key: "x" }],
      ["tags", "z"],
      ["listed", 0, "port"],
      ["listed", 7],
    ];
    const { planned } = await plan(
      { ...same, tags: { y: "3", z: "4" }, listed: [{ port: 2 }] },
      { prior, ignoreChanges },
    );
    expect([plain(planned).tags, plain(planned).listed]).toEqual([{ x: "1", y: "3" }, [{ port: 1, id: "l" }]]);
    expect((await plan({ name: "b" }, { prior, ignoreChanges: "all" })).action).toBe("no-op");
  });

  test.each([
    [{ name: "other" }, /^name: .*neither the configured one nor the prior/],
    [{ tags: {} }, /^tags: .*not computed/],
    [{ listed: [{ port: 1, id: null }] }, /^listed: .*1 elements are planned, and 0/],
    [{ listed: null }, /^listed: /],
  ])("a plan of %j is invalid, but for the old SDK", async (changes, message) => {
    const provider = (legacyTypeSystem) =>
      providerOf({ plan: (_, planned) => ({ planned: amend(planned, changes), legacyTypeSystem }) });
    await expect(plan({ name: "a" }, {}, provider(false))).rejects.toThrow(message);
    expect((await plan({ name: "a" }, {}, provider(true))).action).toBe("create");
  });

  test("not even the old SDK may plan a write-only value, or the wrong type", async () => {
    const planning = (make) =>
      plan(
        { name: "a", token: "t" },
        {},
        providerOf({ plan: ({ proposed }) => ({ planned: make(proposed), legacyTypeSystem: true }) }),
      );
    await expect(planning((proposed) => proposed)).rejects.toThrow(/^token: .*write-only/);
    await expect(planning(() => fromJs({ id: 1 }))).rejects.toThrow(/schema's type/);
  });

  test("a replacement path must exist", async () => {
    await expect(
      plan(same, { prior }, providerOf({ plan: () => ({ requiresReplace: [["nowhere"]] }) })),
    ).rejects.toThrow(/^nowhere: /);
  });

  test("the plan at apply must keep the first plan's promises", async () => {
    const first = await plan({ name: unknown(string, { prefix: "a-" }) });
    expect(plain(get((await core.confirmChange(providerOf(), first, fromJs({ name: "a-1" }))).planned, "name"))).toBe(
      "a-1",
    );
    await expect(core.confirmChange(providerOf(), first, fromJs({ name: "b" }))).rejects.toThrow(
      /^name: The provider changed its plan/,
    );
  });
});

describe("applying", () => {
  const applying = async (apply, more = {}, config = { name: "a" }) =>
    core.applyChange(providerOf({ apply }), await plan(config, more));
  const prior = stateOf({ id: "1", name: "a", size: 1 });

  test("a create that fails halfway is kept, tainted, with its unknowns null", async () => {
    const { object, diagnostics } = await applying(({ planned }) => ({
      ...failed,
      state: planned,
      private: Uint8Array.of(1),
    }));
    expect([object.status, plain(object.value).id, object.private, diagnostics]).toEqual([
      "tainted",
      null,
      Uint8Array.of(1),
      failed.diagnostics,
    ]);
  });

  test("a failed update or delete with no state keeps the prior one", async () => {
    const lose = () => ({ ...failed, state: internal.nullValue() });
    expect((await applying(lose, { prior }, { name: "a", size: 2 })).object).toBe(prior);
    expect((await core.destroyObject(providerOf({ apply: lose }), { type, prior })).object).toBe(prior);
  });

  test.each([
    [{ id: "1", name: "b" }, /^name: .*not the planned one/],
    [{ id: "1", grouped: [{ port: 1, id: "x" }] }, /^grouped: .*set's elements/],
    [{}, /still holds an unknown/],
    [{ id: "1", token: "t" }, /^token: .*write-only/],
  ])("a result of %j is an error, and is kept", async (changes, message) => {
    const applied = await applying(({ planned }) => ({ state: amend(planned, changes) }));
    expect(messages(applied)).toMatch(message);
    expect([applied.object.status, plain(applied.object.value).token]).toEqual(["tainted", null]);
  });

  test("a result of the wrong type keeps what fits", async () => {
    const applied = await applying(() => ({ state: fromJs({ id: "1", name: 5 }) }));
    expect([messages(applied).includes("schema's type"), plain(applied.object.value).id]).toEqual([true, "1"]);
  });

  test("the old SDK may differ from its plan", async () => {
    const applied = await applying(({ planned }) => ({
      state: amend(planned, { id: "1", tags: {} }),
      legacyTypeSystem: true,
    }));
    expect([applied.diagnostics, applied.object.status]).toEqual([[], "ready"]);
  });

  test("a delete that leaves the object is an error", async () => {
    expect(
      messages(await core.destroyObject(providerOf({ apply: () => ({ state: prior.value }) }), { type, prior })),
    ).toMatch(/still there/);
  });

  test("a read's null blocks become empty, and a missing object is none", async () => {
    const reading = (state) => core.refreshObject(providerOf({ read: () => ({ state }) }), { type, prior });
    expect(plain((await reading(amend(prior.value, { listed: null }))).object.value).listed).toEqual([]);
    expect((await reading(internal.nullValue())).object).toBeUndefined();
  });
});

describe("secrets", () => {
  test("the provider sees no mark, and its copy of a secret gets one", async () => {
    const provider = providerOf({
      apply: ({ planned }) => ({ state: amend(planned, { id: `arn:${v.toJs(get(planned, "name"))}` }) }),
    });
    const { object } = await core.applyChange(provider, await plan({ name: secret("a long secret") }));
    expect(secretPaths(object.value)).toEqual(["id", "name"]);
  });

  test("becoming secret is an update with no call, and a secret stays one while it is unchanged", async () => {
    const change = await plan({ name: secret("a") }, { prior: stateOf({ id: "1", name: "a" }) });
    const { object, diagnostics } = await core.applyChange(providerOf({ apply: () => failed }), change);
    expect([change.action, diagnostics, secretPaths(object.value)]).toEqual(["update", [], ["name"]]);
    const later = await plan({ name: "a" }, { prior: object });
    expect([later.action, secretPaths(later.planned)]).toEqual(["no-op", ["name"]]);
  });

  test("diagnostics lose secrets and write-only values, quoted or not", async () => {
    const detail = 'pw is not "two\\nlines", nor a pwd';
    const provider = providerOf({ plan: () => ({ diagnostics: [{ severity: "error", summary: "bad", detail }] }) });
    await expect(plan({ name: secret("pw"), token: "two\nlines" }, {}, provider)).rejects.toThrow(
      'bad: [secret] is not "[secret]", nor a pwd',
    );
  });
});

test("terraform_data", async () => {
  const provider = core.terraformProvider;
  const change = (config, prior) =>
    core.planChange(provider, { type: "terraform_data", config: fromJs(config), prior });
  const input = { open: [1n << 63n], hush: secret("s") };
  const { object } = await core.applyChange(provider, await change({ input }));
  expect(secretPaths(object.value)).toEqual(["input.hush", "output.hush"]);
  expect(internal.equals(get(object.value, "output"), fromJs(input))).toBe(true);
  expect((await change({ input }, object)).action).toBe("no-op");
  expect((await change({ input, triggers_replace: 1 }, object)).action).toBe("replace");

  const update = await change({ input: "new" }, object);
  expect([update.action, get(update.planned, "output").known]).toEqual(["update", false]);
  const updated = plain((await core.applyChange(provider, update)).object.value);
  expect(updated).toEqual({ id: plain(object.value).id, input: "new", output: "new", triggers_replace: null });
  expect(plain((await core.importObject(provider, { type: "terraform_data", id: "7" })).object.value).id).toBe("7");
});
