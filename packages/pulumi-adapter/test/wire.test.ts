import * as core from "@iac-interop/core-values";
import * as internal from "@iac-interop/core-values/internal";
import * as pulumi from "@pulumi/pulumi";
import { serializeProperties } from "@pulumi/pulumi/runtime/rpc.js";
import structProto from "google-protobuf/google/protobuf/struct_pb.js";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fromInput, known, stackOutput, toOutput } from "../src/index.ts";
import { fromStruct, toStruct } from "../src/plugin/messages.ts";
import { readOutput } from "../src/program/outputs.ts";
import { blockMapping, fromProperties, fromWire, toProperties, toWire } from "../src/state/internal.ts";
import { SIGNATURE_KEY, UNKNOWN, wireSecret } from "../src/wire/wire.ts";
import { server } from "./schemas.ts";
import { facts, types, valuesOf } from "./values.ts";

const { fromJs, t, toJs } = core;

/** Through the SDK's serializer, and protobuf's bytes. */
async function travel(wire) {
  const sent = toStruct(await serializeProperties("test", { wire }));
  return fromStruct(structProto.Struct.deserializeBinary(sent.serializeBinary())).wire;
}

describe("the wire", () => {
  it("carries any value exactly, with or without its type", () =>
    fc.assert(
      fc.asyncProperty(types.chain(valuesOf), async (value) => {
        expect(facts(fromWire(await travel(toWire(value))))).toEqual(facts(value));
        expect(facts(fromWire(await travel(toWire(value, value.type)), value.type))).toEqual(facts(value));
      }),
      { numRuns: 500 },
    ));

  it("wraps only what JSON cannot imply", () => {
    expect(toWire(fromJs({ a: [1, "x", null], b: core.secret(true) }))).toEqual({
      a: [1, "x", null],
      b: wireSecret(true),
    });
    expect(toWire(fromJs({ n: 2n ** 53n + 1n }))).toEqual({ n: { __type: '"number"', value: "9007199254740993" } });
    expect(toWire(fromJs([], t.set(t.bool())))).toEqual({ __type: '["set","bool"]', value: [] });
    expect(toWire(fromJs(Infinity), internal.numberType)).toBe("+Inf");
  });

  it("reads each of the engine's unknowns, and refuses an asset", () => {
    expect(fromWire("1c4a061d-8072-4f0a-a4cb-0ff528b18fe7").known).toBe(false);
    expect(() => fromWire({ a: [{ [SIGNATURE_KEY]: "c44067f5952c0a294b673a41bacd8c17" }] })).toThrow(
      /^a\[0\]: an asset/,
    );
  });
});

describe("properties", () => {
  const mapping = blockMapping(server);

  it("are renamed, flattened and converted, and map keys are not", () => {
    const given = { serial: "12", tags: { snake_case: 1 }, rootDisk: { sizeGb: 8 }, routes: [{ cidrBlock: "x" }] };
    const value = fromProperties(given, mapping);
    expect(toJs(value)).toMatchObject({
      serial: 12,
      tags: { snake_case: "1" },
      root_disk: [{ size_gb: 8 }],
      route: [{ cidr_block: "x", hop: null }],
      rule: [],
      timeouts: null,
    });
    expect(toProperties(value, mapping)).toEqual({
      ...given,
      serial: 12,
      tags: { snake_case: "1" },
      rules: [],
      steps: [],
    });
  });

  it("let blocks with a dynamic attribute differ in type", () => {
    const steps = core.get(fromProperties({ steps: [{ withArgs: 1 }, { withArgs: ["a"] }] }, mapping), "step");
    expect(internal.formatType(steps.type)).toBe(
      "tuple([object({ with_args = number }), object({ with_args = tuple([string]) })])",
    );
  });

  it("are refused with their path, but for the keys inside a secret", () => {
    expect(() => fromProperties({ rules: [{ fromPrt: 1 }] }, mapping)).toThrow(
      "rules[0].fromPrt: there is no such property",
    );
    expect(() => fromProperties({ tags: wireSecret({ hidden: [] }) }, mapping)).toThrow(/^tags: a string is needed/);
  });
});

describe("Inputs and Outputs", () => {
  const later = toOutput(core.unknown());

  it("keeps secrets and unknowns leaf by leaf", async () => {
    const value = await fromInput({ a: [1, later, pulumi.secret(2)], b: Promise.resolve({ c: pulumi.secret(later) }) });
    expect(toWire(value)).toEqual({ a: [1, UNKNOWN, wireSecret(2)], b: { c: wireSecret(UNKNOWN) } });
  });

  it("looks inside an Output for more Outputs and for Values", async () => {
    const outer = pulumi
      .output(0)
      .apply(() => ({ a: later, b: pulumi.output("x"), c: internal.nullValue(internal.boolType) }));
    expect(facts(await fromInput(outer)).slice(0, 2)).toEqual([
      '{"a" = [unknown], "b" = "x", "c" = null}',
      "object({ a = any, b = string, c = bool })",
    ]);
  });

  it("keeps a collection's type and its known leaves through an Output", async () => {
    const value = fromJs({ a: 2n ** 70n, b: core.unknown(internal.numberType) }, t.map(t.number()));
    expect(facts(await fromInput(toOutput(value)))).toEqual(facts(value));
  });

  it.each([
    ["a Date", new Date()],
    ["a Buffer", Buffer.from("a")],
    ["NaN", NaN],
    ["a lone surrogate", "a\ud800b"],
    ["a function", () => 1],
    ["undefined in an array", [undefined]],
  ])("refuses %s with its path", async (_, bad) => {
    await expect(fromInput({ a: [pulumi.output(0).apply(() => bad)] })).rejects.toMatchObject({
      path: expect.stringMatching(/^a\[0\]/),
    });
  });

  it("takes a bigint, a Map and -0 as they are", async () => {
    expect(toJs(await fromInput([2n ** 64n, new Map([["k", pulumi.output(-0)]]), { gone: undefined }]))).toEqual([
      2n ** 64n,
      { k: -0 },
      {},
    ]);
  });

  it("gives what is known, with its type", async () => {
    const set = await known(toOutput(core.secret(fromJs(["b", "a"], t.set(t.string())))));
    expect([set, internal.formatType(fromJs(set).type)]).toEqual([["a", "b"], "set(string)"]);
    await expect(known({ a: [later] }, "count")).rejects.toThrow("count (at a[0]) is needed now");
  });

  it("makes a stack output that the SDK cannot spoil", async () => {
    const { js, secret } = await readOutput(stackOutput({ n: 2n ** 64n, s: pulumi.secret("x") }));
    expect([js, secret]).toEqual([{ n: "18446744073709551616", s: wireSecret("x") }, false]);
  });
});
