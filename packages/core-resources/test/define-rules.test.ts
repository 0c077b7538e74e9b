import { fromJs, t, unknown } from "@iac-interop/core-values";
import { describe, expect, it } from "vitest";
import {
  applyChange,
  checks,
  defineProvider,
  defineResource,
  planChange,
  testProvider,
  timeouts,
} from "../src/index.ts";

const create = () => ({ id: "one" });
const update = () => {};
const anyCase = (a, b) => a.toLowerCase() === b.toLowerCase();

async function open(definition, more) {
  const thing = defineResource({ inputs: {}, create, ...definition });
  const harness = await testProvider(defineProvider({ name: "acme", version: "1.0.0", resources: { thing }, ...more }));
  return Object.assign(harness.resource("thing"), { harness });
}

describe("by default", () => {
  it("a change that no handler takes is an error, unless the resource is replaced anyway", async () => {
    const thing = await open({ inputs: { name: t.string(), size: t.number() }, replaceOn: ["name"] });
    await thing.apply({ name: "a", size: 1 });
    await expect(thing.apply({ name: "a", size: 2 })).rejects.toThrow(/cannot change size in place/);
    expect(thing.state.size).toBe(1);
    expect((await thing.plan({ name: "b", size: 2 })).action).toBe("replace");
    expect((await thing.plan({ name: "a", size: unknown(t.number()) })).action).toBe("update");
  });

  it("another value for a plain input fails, and the object is not lost", async () => {
    const thing = await open({ inputs: { region: t.string().optional() }, create: () => ({ id: "1", region: "eu" }) });
    await expect(thing.apply({})).rejects.toThrow(/region: it differs from the planned value.*\.computed\(\)/);
    expect([thing.state, thing.tainted]).toEqual([{ id: "1", region: null }, true]);
  });

  it("a handler may return the inputs that it was given", async () => {
    const inputs = {
      any: t.dynamic(),
      box: t.block({ size: t.number().default(1) }).default({}),
      deep: t.map(t.list(t.object({ on: t.bool().default(true) }))),
      kind: t.string(),
      more: t.variants("kind", { a: { x: t.string().default("x") }, b: { y: t.number() } }),
    };
    const thing = await open({ inputs, create: (given) => ({ ...given, id: "1" }), read: (state) => state });
    const given = { any: new Set(["a"]), deep: { k: [{}] }, kind: "a", more: {} };
    expect(await thing.apply(given)).toMatchObject({ box: { size: 1 }, deep: { k: [{ on: true }] }, more: { x: "x" } });
  });

  it("a field that read gives as undefined is null, unless it is a required output", async () => {
    const thing = await open({
      inputs: { note: t.string().optional(), other: t.string() },
      outputs: { password: t.string() },
      create: () => ({ id: "1", password: "p" }),
      read: () => ({ note: undefined, password: undefined }),
    });
    await thing.apply({ note: "x", other: "y" }, { settles: false });
    expect(await thing.refresh()).toEqual({ id: "1", note: null, other: "y", password: "p" });
  });

  it("a new default replaces nothing", async () => {
    const inputs = { format: t.string().default("hex"), box: t.block({ size: t.number().default(1) }) };
    const thing = await open({ inputs });
    await thing.upgrade({ id: "1", box: {} }, 0);
    expect((await thing.plan({ box: {} })).action).toBe("no-op");
    expect((await thing.plan({ format: "text", box: {} })).action).toBe("replace");
  });

  it.each([
    [null, []],
    [[], null],
  ])("%j is no drift when read gives %j", async (given, found) => {
    const inputs = { box: t.object({ tags: t.list(t.string()).optional() }) };
    const thing = await open({ inputs, read: () => ({ box: { tags: found } }) });
    await thing.apply({ box: { tags: given } });
    expect((await thing.refresh()).box).toEqual({ tags: given });
  });

  it("an apply fails in a test if the next plan is not empty", async () => {
    const thing = await open({ inputs: { url: t.string() }, read: () => ({ url: "a/" }) });
    await expect(thing.apply({ url: "a" })).rejects.toThrow(
      /would replace it, because read returns another value for url/,
    );
  });

  it("a bug shows its file and line, and no secret that configure marked", async () => {
    const configure = (_, { secret }) => secret("t0ken-of-ours");
    const thing = await open({ create: (_, { config }) => ({}).missing[config] }, { configure });
    const { message } = await thing.apply({}).catch((error) => error);
    expect(message).toMatch(/Cannot read properties of undefined[^]*define-rules\.test\.ts:\d+:\d+/);
    expect(message).not.toContain("t0ken-of-ours");
  });
});

describe("a rule on an attribute", () => {
  it("keeps what the server chose, and takes it from an import", async () => {
    const inputs = { region: t.string().computed(), size: t.number() };
    const read = () => ({ region: "eu" });
    const thing = await open({
      inputs,
      replaceOn: ["region"],
      create: () => ({ id: "1", region: "eu" }),
      read,
      update,
    });
    await thing.apply({ size: 1 });
    expect(await thing.plan({ size: 2 })).toMatchObject({ action: "update", planned: { region: "eu" } });
    expect((await thing.plan({ size: 1, region: "us" })).action).toBe("replace");
    await thing.import("1");
    expect((await thing.plan({ size: 1, region: "eu" })).action).toBe("update");
  });

  it("keeps the stored spelling beside a part that has drifted", async () => {
    const inputs = {
      rule: t.set(t.object({ name: t.string().equalWhen(anyCase) })),
      box: t.object({ name: t.string().equalWhen(anyCase), size: t.number() }),
    };
    const thing = await open({
      inputs,
      read: () => ({ rule: [{ name: "a" }, { name: "b" }], box: { name: "a", size: 2 } }),
    });
    const rule = [{ name: "B" }, { name: "a" }];
    const before = await thing.apply({ rule, box: { name: "A", size: 1 } }, { settles: false });
    expect(await thing.refresh()).toEqual({ ...before, box: { name: "A", size: 2 } });
  });

  const disk = t.object({ size: t.number().replaceWhen((a, b) => b < a), zone: t.string().optional().replaceWhen() });
  it.each([
    [t.list(disk), [{ size: 2 }], [{ size: 3 }], "update"],
    [t.list(disk), [{ size: 2 }], [{ size: 1 }], "replace"],
    [t.list(disk), [{ size: 2 }], [{ size: unknown(t.number()) }], "replace"],
    [t.map(disk), { a: { size: 2 } }, { a: { size: 2 }, b: { size: 2 } }, "update"],
    [t.map(disk), { a: { size: 2 } }, { a: { size: 2 }, b: { size: 2, zone: "x" } }, "replace"],
    [t.set(disk), [{ size: 2, zone: "x" }], [{ size: 2, zone: "x" }, { size: 1 }], "update"],
    [t.set(disk), [{ size: 2, zone: "x" }], [{ size: 2, zone: "y" }], "replace"],
    [t.string().equalWhen(anyCase).replaceWhen(), "a", "A", "no-op"],
    [t.block({ name: t.string().equalWhen(anyCase) }).replaceWhen(), { name: "a" }, { name: "A" }, "no-op"],
  ])("decides what a change does: %#", async (field, before, after, action) => {
    const thing = await open({ inputs: { field }, update });
    await thing.apply({ field: before });
    expect((await thing.plan({ field: after })).action).toBe(action);
  });

  it("is checked with its path, once the value is known", async () => {
    const port = t.integer().validate((value) => value > 65535 && "it must be at most 65535");
    const thing = await open({
      inputs: { rule: t.blocks({ fromPort: port, mode: t.enum(["in", "out"]).default("in") }) },
    });
    const wrong = [{ fromPort: 1.5 }, { fromPort: 70000, mode: "up" }];
    await expect(thing.plan({ rule: wrong })).rejects.toThrow(
      /rule\[0\]\.from_port.*whole number[^]*rule\[1\]\.from_port.*at most[^]*rule\[1\]\.mode.*one of in, out/,
    );
    expect((await thing.plan({ rule: [{ fromPort: unknown(t.number()) }] })).action).toBe("create");
  });

  const chosen = t.object({ x: t.string().computed() });
  it.each([
    [t.set(chosen), "a.x"],
    [t.list(t.list(chosen)), "a.x"],
    [t.list(t.string().computed()), "a"],
    [t.block({}).computed(), "a"],
    [t.string().computed().default("x"), "a"],
  ])("is refused where nothing can be computed: %#", (a, path) => {
    expect(() => defineResource({ inputs: { a }, create })).toThrow(expect.objectContaining({ path }));
  });
});

describe("a ready-made check", () => {
  const text = () => t.string().optional();
  it.each([
    [
      { a: t.number().validate(checks.range({ min: 1, max: 5 })) },
      { a: 5 },
      { a: 2n ** 70n },
      /^a: it must be at most 5/,
    ],
    [{ a: t.string().validate(checks.length({ max: 2 })) }, { a: "😀😀" }, { a: "abc" }, /length must be at most 2/],
    [{ a: t.set(t.string()).validate(checks.length({ min: 1 })) }, { a: [""] }, { a: [] }, /length must be at least 1/],
    [
      { a: t.list(t.string().validate(checks.pattern(/^x/g))) },
      { a: ["x", "x"] },
      { a: ["x", "y"] },
      /^a\[1\]: it must match/,
    ],
    [
      { a: text().conflictsWith("bC"), bC: text() },
      { a: "", bC: unknown(t.string()) },
      { a: "", bC: "" },
      /together with b_c/,
    ],
    [{ a: text().alsoRequires("b"), b: text() }, { b: "" }, { a: "" }, /only be set together with b/],
    [{ a: text().atLeastOneOf("b"), b: text() }, { a: "", b: "" }, {}, /at least one/],
    [
      { in: t.block({ a: text().exactlyOneOf("b"), b: t.blocks({}) }) },
      { in: { b: [{}] } },
      { in: { b: [] } },
      /^in\.a: exactly one/,
    ],
  ])("takes one value and refuses another: %#", async (inputs, right, wrong, message) => {
    const thing = await open({ inputs });
    expect((await thing.plan(right)).action).toBe("create");
    await expect(thing.plan(wrong)).rejects.toThrow(message);
  });
});

describe("a resource", () => {
  it("gets a write-only value at any depth, and never stores it, even if a handler returns it", async () => {
    const seen = [];
    const echo = (given) => (seen.push(given.user[0].password), { ...given, id: "1" });
    const inputs = { user: t.blocks({ name: t.string(), password: t.string().writeOnly() }) };
    const read = () => ({ user: [{ name: seen.length === 1 ? "a" : "b", password: "leaked" }] });
    const thing = await open({ inputs, create: echo, update: echo, read });
    expect(await thing.apply({ user: [{ name: "a", password: "one" }] })).toEqual({
      id: "1",
      user: [{ name: "a", password: null }],
    });
    expect((await thing.plan({ user: [{ name: "a", password: "two" }] })).action).toBe("no-op");
    await thing.apply({ user: [{ name: "b", password: "two" }] });
    expect([seen, (await thing.refresh()).user[0].password]).toEqual([["one", "two"], null]);
  });

  const hidden = { x: t.string().writeOnly() };
  it.each([
    [{ inputs: { a: t.blockSet(hidden) } }, "a.x"],
    [{ inputs: { a: t.object(hidden).computed() } }, "a.x"],
    [{ inputs: { a: t.list(hidden.x) } }, "a"],
    [{ inputs: { a: hidden.x.replaceWhen() } }, "a"],
    [{ inputs: {}, outputs: hidden }, "x"],
    [{ inputs: { a: t.blockSet({ x: t.dynamic() }) } }, "a.x"],
    [{ inputs: { a: t.string().conflictsWith("b") } }, "a"],
    [{ inputs: { a: t.string() }, identity: ["a"], update }, "a"],
    [{ inputs: { a: t.string().secret() }, identity: ["a"] }, "a"],
  ])("is refused if Terraform could not keep to its definition: %#", (definition, path) => {
    expect(() => defineResource({ ...definition, create })).toThrow(expect.objectContaining({ path }));
  });

  it("keeps its private state through an update and a failure, and not through a replacement", async () => {
    const seen = [];
    const count = (name) => (given, context) => {
      seen.push(`${name} ${context.private.calls}`);
      context.private.calls = (context.private.calls ?? 0) + 1;
      if (given.size === 0) throw new Error("too small");
      return { id: "1" };
    };
    const inputs = { size: t.number(), zone: t.string().default("a").replaceWhen() };
    const thing = await open({ inputs, create: count("create"), update: count("update"), delete: count("delete") });
    await thing.apply({ size: 1 });
    await expect(thing.apply({ size: 0 })).rejects.toThrow("too small");
    await thing.apply({ size: 1, zone: "b" });
    expect(seen).toEqual(["create undefined", "update 1", "delete 2", "create undefined"]);
  });

  it("takes its user's time limit, whose change neither replaces it nor calls a handler", async () => {
    const remove = (_, { signal }) =>
      new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    const thing = await open({
      inputs: { timeouts: timeouts("delete") },
      timeouts: { delete: 60_000 },
      delete: remove,
    });
    await thing.apply({});
    await expect(thing.plan({ timeouts: { delete: "5" } })).rejects.toThrow(/timeouts.delete: it must be a duration/);
    expect((await thing.plan({ timeouts: { delete: "1h30m" } })).action).toBe("update");
    await thing.apply({ timeouts: { delete: "0.001s1ms" } });
    await expect(thing.destroy()).rejects.toThrow("did not finish within 2 ms");
  });

  it("is imported in a test, by id and by identity, and compared with its state", async () => {
    const inputs = { zone: t.string(), size: t.number(), note: t.string() };
    const read = ({ id, zone }) => ({ zone: zone ?? id.split("/")[0], size: 1 });
    const thing = await open({ inputs, identity: ["zone"], create: () => ({ id: "a/1" }), read });
    await thing.apply({ zone: "a", size: 1, note: "x" });
    await expect(thing.checkImport()).rejects.toThrow(/by its id differs from the state in note\./);
    await expect(thing.checkImport({ ignore: ["note"] })).rejects.toThrow(
      /by its identity differs from the state in id\./,
    );
    await thing.checkImport({ ignore: ["note", "id"] });
  });

  it("is moved only from a type that it names", async () => {
    const thing = await open({
      inputs: { sizeGb: t.number() },
      moveFrom: { old_disk: (old) => ({ sizeGb: old.mb / 1024 }) },
    });
    expect(await thing.moveFrom("old_disk", { id: "d", mb: 2048 })).toEqual({ id: "d", sizeGb: 2 });
    await expect(thing.moveFrom("constructor", {})).rejects.toThrow("It can be moved from old_disk.");
  });

  it("logs at the level that its handler gives", async () => {
    const lines = [];
    const thing = defineResource({ inputs: {}, create: (_, { log }) => (log("a"), log("b", "debug"), { id: "1" }) });
    const provider = defineProvider({ name: "acme", version: "1.0.0", resources: { thing } }).open((...line) =>
      lines.push(line),
    );
    await applyChange(provider, await planChange(provider, { type: "acme_thing", config: fromJs({}) }));
    expect(lines).toEqual([
      ["acme_thing: a", "info"],
      ["acme_thing: b", "debug"],
    ]);
  });
});
