import { setTimeout as sleep } from "node:timers/promises";
import { fromJs, isValue, secret, t, unknown } from "@iac-interop/core-values";
import { formatType, impliedType } from "@iac-interop/core-values/internal";
import { afterEach, describe, expect, it, vi } from "vitest";
import { defineDataSource, defineFunction, defineProvider, defineResource, testProvider } from "../src/index.ts";

const create = () => ({ id: "one" });
const providerOf = (thing, more) => defineProvider({ name: "acme", version: "1.0.0", resources: { thing }, ...more });

async function open(definition, more, settings) {
  const harness = await testProvider(providerOf(defineResource({ inputs: {}, create, ...definition }), more), settings);
  return { harness, thing: harness.resource("thing") };
}

afterEach(() => vi.useRealTimers());

describe("a definition", () => {
  it.each([
    [{ inputs: { rules: t.set(t.object({ extra: t.dynamic() })) } }, "rules.extra", /dynamic value in a set/],
    [{ inputs: { a: t.block({ b: t.set(t.dynamic()) }) } }, "a.b", /dynamic value in a set/],
    [{ inputs: { count: t.number() } }, "count", /reserved/],
    [{ inputs: { dependsOn: t.string() } }, "dependsOn", /reserved/],
    [{ inputs: { id: t.string() } }, "id", /reserved/],
    [{ outputs: { urn: t.string() } }, "urn", /reserved/],
    [{ inputs: { a: t.block({ dynamic: t.block({}) }) } }, "a.dynamic", /reserved/],
    [{ inputs: { fooBar: t.string(), foo_bar: t.string() } }, "foo_bar", /both be foo_bar/],
    [{ inputs: { "a b": t.string() } }, '["a b"]', /letters/],
    [{ inputs: { a: "string" } }, "a", /builder/],
    [{ inputs: { a: t.string() }, outputs: { a: t.string() } }, "a", /an input has this name/],
    [{ inputs: { a: t.block({ b: t.variants("kind", { x: {} }) }) } }, "a.b", /sibling string named kind/],
    [{ replaceOn: ["nothing"] }, "replaceOn[0]", /no input named nothing/],
    [{ inputs: { a: t.string() }, writeOnly: ["a"], replaceOn: ["a"] }, "a", /not stored/],
    [{ create: undefined }, "create", /required/],
  ])("is refused with its path: %#", (wrong, path, message) => {
    expect(() => defineResource({ inputs: {}, create, ...wrong })).toThrow(
      expect.objectContaining({ path, message: expect.stringMatching(message) }),
    );
  });

  it("needs a name, a version and settings that both tools accept", () => {
    expect(() => defineProvider({ name: "My_Cloud", version: "1.0.0" })).toThrow(/^name: /);
    expect(() => defineProvider({ name: "a", version: "v1" })).toThrow(/^version: /);
    expect(() => defineProvider({ name: "a", version: "1.0.0", config: { alias: t.string() } })).toThrow(
      /^config.alias/,
    );
  });

  it("has Terraform's names at every depth, and keeps the keys of maps and dynamic values", async () => {
    const inputs = {
      bucketARN: t.string(),
      s3Rules: t.map(t.list(t.object({ fromPort: t.number() }))),
      any: t.dynamic(),
    };
    const { block } = (await providerOf({ inputs, create }).schemas()).resources.get("acme_thing");
    expect(formatType(impliedType(block))).toBe(
      "object({ any = any, bucket_arn = string, id = string, s3_rules = map(list(object({ from_port = number }))) })",
    );
    const given = { bucketARN: "b", s3Rules: { myKey: [{ fromPort: 1 }] }, any: { someKey: 2n ** 64n } };
    expect(await (await open({ inputs })).thing.apply(given)).toEqual({ id: "one", ...given });
  });
});

describe("a plan", () => {
  const inputs = { name: t.string(), size: t.number().default(1) };
  const outputs = { arn: t.string(), etag: t.string() };
  const made = () => ({ id: "one", arn: "arn", etag: "first" });

  it("keeps stable outputs through an update, and replaces for replaceOn", async () => {
    const update = ({ size }, { prior }) => ({ etag: `${prior.size} to ${size}` });
    const { thing } = await open({ inputs, outputs, create: made, update, stable: ["arn"], replaceOn: ["name"] });
    expect(await thing.apply({ name: "a" })).toMatchObject({ size: 1 });
    expect((await thing.plan({ name: "a", size: 1 })).action).toBe("no-op");
    const { action, planned } = await thing.plan({ name: "a", size: 2 });
    expect([action, planned.id, planned.arn, isValue(planned.etag)]).toEqual(["update", "one", "arn", true]);
    expect((await thing.apply({ name: "a", size: 2 })).etag).toBe("1 to 2");
    expect((await thing.plan({ name: unknown() })).action).toBe("replace");
  });

  it("replaces for any change when nothing could carry it out", async () => {
    const { thing } = await open({ inputs });
    await thing.apply({ name: "a" });
    expect((await thing.plan({ name: "a", size: 2 })).action).toBe("replace");
  });

  it("holds create to the outputs that it told", async () => {
    const plan = ({ name }) => ({ arn: isValue(name) ? name : `arn:${name}` });
    const { thing } = await open({ inputs, outputs, plan, create: made });
    expect(formatType((await thing.plan({ name: unknown() })).planned.arn.type)).toBe("string");
    expect((await thing.plan({ name: "a" })).planned.arn).toBe("arn:a");
    await expect(thing.apply({ name: "a" })).rejects.toThrow(/^arn: .*not the planned one/);
  });
});

describe("validation", () => {
  const action = t.blocks({
    provider: t.string(),
    configuration: t.variants("provider", {
      GitHub: { repo: t.string(), branch: t.string().default("main") },
      Build: { env: t.blocks({ name: t.string() }) },
    }),
  });

  it("gives a handler the chosen variant alone, with its defaults", async () => {
    const { thing } = await open({ inputs: { action } });
    const state = await thing.apply({
      action: [{ provider: "GitHub", configuration: { repo: "r" } }, { provider: "Build" }],
    });
    expect(state.action.map(({ configuration }) => configuration)).toEqual([
      { repo: "r", branch: "main" },
      { env: [] },
    ]);
  });

  it.each([
    [{ provider: "Other" }, "action[0].provider: it must be one of GitHub, Build"],
    [{ provider: "GitHub" }, "action[0].configuration.repo: a value is required"],
    [
      { provider: "Build", configuration: { repo: "r" } },
      'configuration.repo: it cannot be set when provider is "Build"',
    ],
    [{ provider: "Build", configuration: { env: [{}] } }, "action[0].configuration.env[0].name: a value is required"],
  ])("refuses %j", async (given, message) => {
    await expect((await open({ inputs: { action } })).thing.plan({ action: [given] })).rejects.toThrow(message);
  });

  it("waits for the inputs that a rule reads, and for no others", async () => {
    const { thing, harness } = await open({
      inputs: { portRanges: t.list(t.object({ fromPort: t.number() })), other: t.string() },
      validate({ portRanges }, report) {
        if (portRanges[0].fromPort < 0) report.error("portRanges[0].fromPort", "it cannot be negative");
        else report.warn("portRanges", "it is open");
      },
    });
    await expect(thing.plan({ portRanges: [{ fromPort: -1 }], other: unknown() })).rejects.toThrow(
      "port_ranges[0].from_port: it cannot be negative",
    );
    await thing.plan({ portRanges: [{ fromPort: unknown() }], other: "" });
    expect(harness.warnings).toEqual([]);
    await thing.plan({ portRanges: [{ fromPort: 1 }], other: "" });
    expect(harness.warnings).toEqual(["port_ranges: it is open"]);
  });
});

describe("a handler that fails", () => {
  const outputs = { good: t.string(), portList: t.list(t.object({ portNumber: t.number() })) };

  it.each([
    [{ portList: [{ portNumber: "80" }] }, "port_list[0].port_number: a number is needed, not a string"],
    [{ portList: undefined }, "port_list: a value is required"],
    [{ portList: [{ portNumber: secret(1) }] }, "add .secret() to the field"],
    [{ portList: unknown() }, "only plan can return an unknown"],
    [{ portList: [], portLsit: [] }, "portLsit: there is no such field"],
  ])("by its result leaves the resource in state: %#", async (result, message) => {
    const { thing } = await open({ outputs, create: () => ({ id: "one", good: "kept", ...result }) });
    await expect(thing.apply({})).rejects.toThrow(message);
    expect([thing.tainted, thing.state.id, thing.state.good]).toEqual([true, "one", "kept"]);
  });

  it("keeps what it saved, and nothing if it saved nothing", async () => {
    const { thing } = await open({
      inputs: { halfway: t.bool() },
      outputs,
      create({ halfway }, { save }) {
        if (halfway) save({ id: "half" });
        throw new Error("No room");
      },
    });
    await expect(thing.apply({ halfway: false })).rejects.toThrow("acme_thing: create failed: No room");
    expect(thing.state).toBeUndefined();
    await expect(thing.apply({ halfway: true })).rejects.toThrow("No room");
    expect([thing.tainted, thing.state.id]).toEqual([true, "half"]);
  });

  it("leaves the old state after an update or a delete, and after a read that returns nothing", async () => {
    const fail = () => Promise.reject(new Error("Busy"));
    const { thing } = await open({ inputs: { size: t.number() }, update: fail, delete: fail, read() {} });
    await thing.apply({ size: 1 }, { settles: false });
    await expect(thing.apply({ size: 2 })).rejects.toThrow("Busy");
    await expect(thing.destroy()).rejects.toThrow("Busy");
    await expect(thing.refresh()).rejects.toThrow("return null if the resource is gone");
    expect([thing.state, thing.tainted]).toEqual([{ id: "one", size: 1 }, false]);
  });

  it("shows no secret in its error or its log", async () => {
    const { thing, harness } = await open(
      {
        inputs: { pin: t.string() },
        writeOnly: ["pin"],
        create({ pin }, { config, log }) {
          log(`${config.key} and ${pin}`);
          throw new Error(`Refused ${config.key} and ${pin}`);
        },
      },
      { config: { token: t.string().secret() }, configure: ({ token }) => ({ key: token }) },
      { token: "hunter2" },
    );
    await expect(thing.apply({ pin: "4711" })).rejects.toThrow("Refused [secret] and [secret]");
    expect(harness.logs).toEqual(["acme_thing: [secret] and [secret]"]);
  });
});

describe("a slow handler", () => {
  it("is signalled by an interrupt", async () => {
    const { thing, harness } = await open({
      async create(_, { save, signal }) {
        save({ id: "half" });
        void harness.interrupt();
        await sleep(1e6, undefined, { signal });
      },
    });
    await expect(thing.apply({})).rejects.toThrow("It was interrupted");
    expect(thing.state.id).toBe("half");
  });

  it("is signalled when its time is up, and then given up on", async () => {
    vi.useFakeTimers();
    let signal;
    const { thing } = await open({
      timeouts: { create: 1000 },
      create(_, context) {
        context.save({ id: "half" });
        signal = context.signal;
        return new Promise(() => {});
      },
    });
    const failed = expect(thing.apply({})).rejects.toThrow("did not finish within 1000 ms");
    await vi.advanceTimersByTimeAsync(999);
    expect(signal.aborted).toBe(false);
    await vi.advanceTimersByTimeAsync(1);
    expect(signal.aborted).toBe(true);
    await vi.runAllTimersAsync();
    await failed;
    expect(thing.tainted).toBe(true);
  });
});

describe("stored state", () => {
  it("does not drift for a type that was lost in JSON", async () => {
    let remote = { ports: [1, 2] };
    const { thing } = await open({ inputs: { policy: t.dynamic() }, read: () => remote && { policy: remote } });
    const inputs = { policy: { ports: fromJs([1, 2], t.list(t.number())) } };
    await thing.apply(inputs);
    await thing.refresh();
    expect((await thing.plan(inputs)).action).toBe("no-op");
    remote = { ports: [3] };
    expect((await thing.refresh()).policy).toEqual(remote);
    remote = null;
    expect(await thing.refresh()).toBeUndefined();
  });

  it("is imported through import and then read", async () => {
    const { thing } = await open({
      inputs: { zone: t.string(), size: t.number() },
      import: (text) => ({ zone: text.split("/")[0], id: text.split("/")[1] }),
      read: ({ zone }) => ({ size: zone.length }),
    });
    expect(await thing.import("north/7")).toEqual({ id: "7", zone: "north", size: 5 });
    await expect((await open({})).thing.import("7")).rejects.toThrow("no read handler");
  });

  it("is upgraded, and carries over what upgrade leaves out", async () => {
    const inputs = { sizeGb: t.number(), note: t.dynamic(), added: t.blocks({}) };
    const upgrade = (stored, version) => (version === 0 ? { sizeGb: stored.size_mb / 1024 } : {});
    const { thing } = await open({ inputs, version: 2, upgrade });
    const note = { type: ["set", "string"], value: ["b", "a"] };
    expect(await thing.upgrade({ id: "7", size_mb: 2048, note }, 0)).toEqual({
      id: "7",
      sizeGb: 2,
      note: ["a", "b"],
      added: [],
    });
    await expect(thing.upgrade({ id: "7", size_gb: "many" }, 1)).rejects.toThrow(/size_gb: a number is needed/);
  });
});

it("reads data sources and calls functions", async () => {
  const entry = defineDataSource({
    inputs: { key: t.string() },
    outputs: { data: t.dynamic() },
    read: () => ({ data: [1, null] }),
  });
  const join = defineFunction({
    parameters: { parts: t.list(t.string()), by: t.string().default("-") },
    returns: t.string(),
    call: ({ parts, by }) => parts.join(by),
  });
  const { harness } = await open({}, { dataSources: { entry }, functions: { join } });
  expect(await harness.read("entry", { key: "k" })).toEqual({ key: "k", data: [1, null] });
  expect(await harness.call("join", ["a", "b"], null)).toBe("a-b");
  await expect(harness.call("join", ["a", null], null)).rejects.toThrow("parts[1]: a value is required");
});
