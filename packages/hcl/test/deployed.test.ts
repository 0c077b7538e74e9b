import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "@iac-interop/core-values";
import { beforeAll, describe, expect, test } from "vitest";
import {
  dependencyGraph,
  evaluateConfiguration,
  loadConfiguration,
  nodeFileSystem as fs,
  resolveVariables,
} from "../src/index.ts";
import { faults, project, tofu } from "./project.ts";

const registry = "registry.opentofu.org";

function typeOf(json) {
  if (typeof json === "string") return v[`${json}Type`];
  if (json[0] === "object") return v.objectType(Object.entries(json[1]).map(([name, type]) => [name, typeOf(type)]));
  return v.collectionType(json[0], typeOf(json[1]));
}

function blockOf({ attributes = {}, block_types = {} }: Record<string, Record<string, never>>): v.Block {
  const each = (members, change) => new Map(Object.entries(members).map(([name, member]) => [name, change(member)]));
  return {
    attributes: each(attributes, (attribute) => ({ ...attribute, type: typeOf(attribute.type) })),
    blocks: each(block_types, (nested) => ({ nesting: nested.nesting_mode, block: blockOf(nested.block) })),
  };
}

const key = (k) => (k === undefined ? "" : `[${JSON.stringify(k)}]`);
const addressOf = ({ module, mode, type, name, key: own }) =>
  `${module.map((step) => `module.${step.name}${key(step.key)}.`).join("")}${mode === "data" ? "data." : ""}${type}.${name}${key(own)}`;
const plain = (value) => JSON.parse(JSON.stringify(v.reveal(value)));

function evaluateIn(dir: string, options) {
  const configuration = loadConfiguration({ fs, dir });
  const variables = resolveVariables(configuration.root, { fs, dir });
  return evaluateConfiguration({
    configuration,
    variables,
    workspace: "default",
    dir,
    fs,
    registry,
    state: () => undefined,
    ...options,
  });
}

describe("a project that OpenTofu applied", () => {
  let dir, state, stored, result;
  const instance = (address) => result.instances.find((one) => addressOf(one.address) === address);

  beforeAll(() => {
    dir = project({});
    cpSync(new URL("fixtures/deployed", import.meta.url), dir, { recursive: true });
    tofu(dir, ["init"]);
    tofu(dir, ["apply", "-auto-approve"]);
    const schemas = JSON.parse(tofu(dir, ["providers", "schema", "-json"])).provider_schemas;
    state = JSON.parse(readFileSync(join(dir, "terraform.tfstate"), "utf8"));
    stored = new Map(
      state.resources.flatMap((block) =>
        block.instances.map((one) => {
          const own = addressOf({ ...block, module: [], key: one.index_key });
          return [block.module ? `${block.module}.${own}` : own, { provider: block.provider, ...one }];
        }),
      ),
    );
    const resourceSchema = (source, mode, type) =>
      blockOf(schemas[source][mode === "data" ? "data_source_schemas" : "resource_schemas"][type].block);
    result = evaluateIn(dir, {
      providerSchema: (source) => blockOf(schemas[source].provider?.block ?? {}),
      resourceSchema,
      state({ address, provider }) {
        const { attributes } = stored.get(addressOf(address));
        const untagged = Object.entries(attributes).map(([name, json]: [string, never]) => [
          name,
          json?.["type"] ? json["value"] : json,
        ]);
        const value = v.valueFromJson(v.parseJson(JSON.stringify(Object.fromEntries(untagged))));
        return v.convert(value, v.impliedType(resourceSchema(provider.source, address.mode, address.type)));
      },
    });
  });

  test("has the instances that state has, each with its provider", () => {
    const providers = result.instances.map(({ address, provider: { source, alias, key: own } }) => [
      addressOf(address),
      `provider["${source}"]${alias ? `.${alias}` : ""}${key(own)}`,
    ]);
    expect(Object.fromEntries(providers)).toEqual(
      Object.fromEntries([...stored].map(([address, one]) => [address, one.provider])),
    );
  });

  test("gives each argument the value that was applied", () => {
    const set = result.instances.flatMap(({ address, config, value }) =>
      [...v.asEntries(config)]
        .filter(([, item]) => item.known && !item.isNull)
        .map(([name, item]) => ({
          at: `${addressOf(address)}.${name}`,
          ours: plain(item),
          theirs: plain(v.get(value, name)),
        })),
    );
    expect(set).toHaveLength(30);
    for (const { at, ours, theirs } of set) expect(ours, at).toEqual(theirs);
    expect(v.get(instance("terraform_data.stamped").config, "input").known).toBe(false);
  });

  test("gives the outputs, through modules that feed each other", () => {
    expect(plain(v.objectValue(result.outputs))).toEqual(
      Object.fromEntries(
        Object.entries(state.outputs).map(([name, output]: [string, never]) => [name, output["value"]]),
      ),
    );
    expect(plain(result.outputs.get("crossed"))).toEqual(["r in echo\n", "l in echo\n"]);
  });

  test("marks all that OpenTofu marks, and what passes through terraform_data too", () => {
    for (const { address, value } of result.instances) {
      for (const path of stored.get(addressOf(address)).sensitive_attributes) {
        const steps = path.map((step) => step.value.value ?? step.value);
        expect(v.get(value, steps).secret, `${addressOf(address)} ${steps}`).toBe(true);
      }
    }
    expect(v.secretPaths(instance("random_password.db").config)).toEqual(["keepers.hidden"]);
    expect(v.secretPaths(instance("terraform_data.downstream").value)).toEqual(["input[1]", "output[1]"]);
    expect(v.secretPaths(result.outputs.get("leaked"))).toEqual(["[1]"]);
    expect(state.outputs.leaked.sensitive).toBeUndefined();
  });

  test("gives the providers' configurations, and the module instances", () => {
    expect(
      result.providers
        .map(({ address }) => `${address.source.split("/")[2]}.${address.alias}${key(address.key)}`)
        .sort(),
    ).toEqual(['random.each["x"]', 'random.each["y"]', "random.undefined", "terraform.undefined", "tls.proxied"]);
    expect(plain(result.providers[0].config).proxy).toMatchObject([
      { url: "http://127.0.0.1:9", username: "literal", password: null },
    ]);
    expect(result.providers[0].literals).toEqual(["proxy.username"]);
    expect(result.modules.map(({ path }) => path.map((step) => step.name + key(step.key)).join("."))).toEqual([
      ...["", "left", "right", "many[0]", "many[1]", 'keys["a.example"]', 'keys["b\\"c"]'],
      ...['keys["a.example"].inner', 'keys["b\\"c"].inner'],
    ]);
  });

  test("has the dependencies and the replacement order that state records", () => {
    const graph = dependencyGraph(loadConfiguration({ fs, dir }));
    for (const [address, { dependencies = [], create_before_destroy = false }] of stored) {
      const { all, createBeforeDestroy, resource } = graph.get(address.replace(/\[.*?\]/g, ""))!;
      if (resource.mode === "managed")
        expect([[...all].sort(), createBeforeDestroy], address).toEqual([dependencies, create_before_destroy]);
    }
    expect([...graph.get("terraform_data.downstream")!.direct]).toEqual(["terraform_data.carrier"]);
  });
});

describe("with a schema that has the rarer shapes", () => {
  const block = (attributes, blocks = {}) =>
    ({ attributes: new Map(Object.entries(attributes)), blocks: new Map(Object.entries(blocks)) }) as v.Block;
  const pair = block({ a: { type: v.stringType, required: true }, b: { type: v.numberType } });
  const nested = { nesting: "list", block: pair } as const;
  const schema = block(
    {
      id: { type: v.stringType },
      ingress: { type: v.setType(v.impliedType(pair)) },
      rules: { type: v.nestedAttributeType(nested), nested },
    },
    { timeouts: { nesting: "single", block: pair }, named: { nesting: "map", block: pair }, item: nested },
  );
  const run = (text) =>
    evaluateIn(project({ "main.tf": text }), { providerSchema: () => block({}), resourceSchema: () => schema });

  test("decodes attributes written as blocks, nested attributes, and labelled and dynamic blocks", () => {
    const { config } = run(`
      resource "x_y" "z" {
        rules = [{ a = 1 }]
        ingress { a = "in" }
        timeouts { b = "5" }
        dynamic "named" {
          for_each = { k = "v" }
          labels   = [named.key]
          content { a = named.value }
        }
        item { a = "first" }
        dynamic "item" {
          for_each = sensitive(["s"])
          content { a = item.value }
        }
      }`).instances[0]!;
    expect(JSON.parse(JSON.stringify(config))).toEqual({
      id: null,
      rules: [{ a: "1", b: null }],
      ingress: [{ a: "in", b: null }],
      timeouts: { a: null, b: 5 },
      named: { k: { a: "v", b: null } },
      item: [{ a: "first", b: null }, "[secret]"],
    });
    expect(v.typeEquals(config.type, v.impliedType(schema))).toBe(true);
  });

  test("follows a chain of references that is longer than the stack, and sees when it is a cycle", () => {
    const links = Array.from({ length: 5000 }, (_, i) => `l${i} = local.l${i + 1} + 1\n`).join("");
    const chain = (last) => `locals {\n${links}l5000 = ${last}\n}\noutput "o" { value = local.l0 }`;
    expect(String(run(chain("0")).outputs.get("o"))).toBe("5000");
    expect(faults(() => run(chain("local.l7")))).toEqual([
      expect.stringMatching(/^main.tf:\d+:1: "l\d+" depends on itself$/),
    ]);
  });

  test("lists every fault with its place", () => {
    const text = `locals {
        a = local.b
        b = try(local.a, 1)
      }
      resource "x_y" "typo" { nme = 1 }
      resource "x_y" "absent" {}
      resource "x_y" "late" { count = length(x_y.absent.id) }
      resource "x_y" "alias" { provider = x.west }
      output "o" { value = try(var.nope, 1) }`;
    expect(faults(() => run(text)).sort()).toEqual([
      'main.tf:2:9: "a" depends on itself',
      'main.tf:5:31: the provider\'s schema has no argument "nme" here',
      "main.tf:7:39: count depends on a value that is not in state; apply the configuration first",
      "main.tf:8:43: there is no provider configuration x.west here",
      "main.tf:9:32: var.nope is not declared in this module",
    ]);
  });
});
