import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatAddress, parseAddress } from "@iac-interop/core-resources/internal";
import { fromJs, get, secret, secretPaths, t, unknown } from "@iac-interop/core-values";
import { equals } from "@iac-interop/core-values/internal";
import { fromProperties, packageLayout } from "@iac-interop/pulumi-adapter/internal/state";
import { tempDir } from "@iac-interop/testbed";
import { packageHash } from "@iac-interop/tf-bridge/internal";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  cacheProvider,
  fromCheckpointResources,
  moduleUrn,
  parseUrn,
  providerUrn,
  resourceUrn,
  toCheckpointResources,
} from "../src/state/index.ts";
import { providerInfo, stack } from "./project.ts";

const PREFIX = "urn:pulumi:dev::test::";
const MODULE = "iac-interop:index:Module";

describe("URNs", () => {
  it("follow the documented scheme", () => {
    const address = parseAddress('module.net["a"].module.subnets.aws_subnet.public["x::y:z"]');
    expect(resourceUrn(stack, "aws", address)).toBe(
      `${PREFIX}${MODULE}$${MODULE}$aws:index/subnet:Subnet::net["a"].subnets.public["x\\u003a\\u003ay:z"]`,
    );
    expect(moduleUrn(stack, address.module)).toBe(`${PREFIX}${MODULE}$${MODULE}::net["a"].subnets`);
    expect(providerUrn(stack, { package: "aws", module: [], alias: "west" })).toBe(
      `${PREFIX}pulumi:providers:aws::aws.west`,
    );
    expect(providerUrn(stack, { package: "aws", module: [{ name: "net" }] })).toBe(
      `${PREFIX}${MODULE}$pulumi:providers:aws::net.aws`,
    );
  });

  it("give back every address", () => {
    const text = fc.string({
      unit: fc.oneof(fc.constantFrom(...':."[]\\$\n', "\\u003a"), fc.string({ unit: "binary", maxLength: 1 })),
    });
    const step = fc.record(
      { name: fc.stringMatching(/^[a-zé_][\w-]{0,4}$/), key: fc.oneof(fc.nat(), text) },
      { requiredKeys: ["name"] },
    );
    fc.assert(
      fc.property(fc.array(step, { maxLength: 3 }), step, (module, own) => {
        const urn = resourceUrn(stack, "aws", { module, mode: "managed", type: "aws_vpc", ...own });
        expect(urn.split("::")).toHaveLength(4);
        expect(parseUrn(urn)).toEqual({ token: "aws:index/vpc:Vpc", module, own: [own] });
      }),
    );
  });

  it.each([
    "aws:index/vpc:Vpc::my vpc",
    "aws:index/vpc:Vpc::a[01]",
    `${MODULE}$aws:index/vpc:Vpc::a`,
    "my:Component$aws:index/vpc:Vpc::a.b",
  ])("do not claim %s", (rest) => expect(parseUrn(PREFIX + rest)).toBeUndefined());
});

describe("a snapshot", async () => {
  const provider = { ...(await providerInfo("terraform")), module: [], config: fromJs({}) };
  const { mapping } = packageLayout("terraform", provider.schemas).resources.byType("terraform_data");
  function entry(address, input, more = {}) {
    const instance = {
      address: parseAddress(address),
      value: fromProperties({ id: "1", input, output: input }, mapping),
      schemaVersion: 0,
      status: "ready",
    };
    return { instance, provider, config: fromJs({ input }), ...more };
  }
  const translate = (resources) =>
    toCheckpointResources({ ...stack, providers: [provider], resources, outputs: new Map([["n", fromJs(2n ** 64n)]]) });

  it("becomes entries in the order that Pulumi needs, with their options", () => {
    const first = entry("module.m[0].terraform_data.first", "a");
    const options = {
      argumentDependencies: new Map([["triggers_replace", [first]]]),
      protect: true,
      ignoreChanges: [["triggers_replace"]],
    };
    const second = entry("terraform_data.second", "b", options);
    second.instance.status = "tainted";
    const entries = translate([second, first]);
    expect(entries.map(({ urn }) => urn.split("::").at(-1))).toEqual([
      "test-dev",
      "terraform",
      "m[0]",
      "m[0].first",
      "second",
    ]);
    expect(entries[0].outputs).toEqual({ n: "18446744073709551616" });
    expect(entries[4]).toMatchObject({
      dependencies: [entries[3].urn],
      propertyDependencies: { triggersReplace: [entries[3].urn] },
      protect: true,
      taint: true,
      ignoreChanges: ["triggersReplace"],
    });

    const { instances, others } = fromCheckpointResources(
      [...entries, { urn: "other", type: "x:y:Z", custom: true }],
      () => provider.schemas,
    );
    expect(
      instances.map(({ address, status, dependencies }) => [formatAddress(address), status, dependencies]),
    ).toEqual([
      ["module.m[0].terraform_data.first", "ready", []],
      ["terraform_data.second", "tainted", ["module.m.terraform_data.first"]],
    ]);
    expect(equals(instances[1].value, second.instance.value)).toBe(true);
    expect(others.map(({ urn }) => urn)).toEqual(["other"]);
  });

  it("gains the marks that its configuration has, on copies too", () => {
    const entries = translate([entry("terraform_data.a", 7, { config: fromJs({ input: secret(7) }) })]);
    expect(secretPaths(fromCheckpointResources(entries, () => provider.schemas).instances[0].value)).toEqual([
      "input",
      "output",
    ]);
  });

  it("stores state's value for an argument that is unknown", () => {
    const [, , stored] = translate([
      entry("terraform_data.a", "then", { config: fromJs({ input: unknown(t.string()) }) }),
    ]);
    expect(get(fromProperties(stored.inputs, mapping), "input").data).toBe("then");
  });

  it("is refused with a deposed object, or two of one URN", () => {
    const deposed = entry("terraform_data.a", 1);
    deposed.instance.deposed = "00000001";
    expect(() => translate([deposed])).toThrow(/terraform_data.a has a deposed object/);
    expect(() => translate([entry("terraform_data.a", 1), entry("terraform_data.a", 2)])).toThrow(
      /Two objects would have the URN/,
    );
  });
});

it("keeps a provider after its source is gone, and mends a damaged copy", async () => {
  const env = { IAC_INTEROP_CACHE_DIR: tempDir("cache") };
  const dir = tempDir("package");
  mkdirSync(join(dir, "docs"));
  writeFileSync(join(dir, "terraform-provider-x"), "binary");
  writeFileSync(join(dir, "docs", "LICENSE"), "terms");
  const found = { dir, binary: join(dir, "terraform-provider-x"), hash: await packageHash(dir, env) };
  const id = { source: "example.test/co/x", version: "1.0.0" };

  const cached = await cacheProvider(id, found, env);
  rmSync(join(cached, "docs"), { recursive: true });
  await cacheProvider(id, found, env);
  rmSync(dir, { recursive: true });
  expect(readFileSync(join(cached, "terraform-provider-x"), "utf8")).toBe("binary");
  expect(await packageHash(cached, env)).toBe(found.hash);
});
