import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "@iac-interop/core-values";
import * as internal from "@iac-interop/core-values/internal";
import { beforeAll, describe, expect, test } from "vitest";
import { dependencyGraph, loadConfiguration, nodeFileSystem as fs } from "../src/index.ts";
import { project, tofu } from "./project.ts";
import { evaluateIn } from "./evaluate-in.ts";

function typeOf(json) {
  if (typeof json === "string") return internal[`${json}Type`];
  if (json[0] === "object")
    return internal.objectType(Object.entries(json[1]).map(([name, type]) => [name, typeOf(type)]));
  return internal.collectionType(json[0], typeOf(json[1]));
}

function blockOf({ attributes = {}, block_types = {} }: Record<string, Record<string, never>>): internal.Block {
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
        return v.convert(value, internal.impliedType(resourceSchema(provider.source, address.mode, address.type)));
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
      [...internal.asEntries(config)]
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
    expect(plain(internal.objectValue(result.outputs))).toEqual(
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
