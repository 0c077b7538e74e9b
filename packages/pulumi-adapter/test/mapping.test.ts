import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fromJs } from "@iac-interop/core-values";
import { listType, numberType, objectType, stringType } from "@iac-interop/core-values/internal";
import { corpusDir } from "@iac-interop/testbed";
import { describe, expect, it } from "vitest";
import { resourceMapping } from "../src/state/index.ts";
import {
  blockMapping,
  camelCase,
  dataSourceToken,
  mappingOfShape,
  propertyPath,
  providerMapping,
  resourceToken,
  shapeOf,
} from "../src/state/internal.ts";
import { pluralize } from "../src/state/plural.ts";
import { terraformPaths } from "../src/state/property-path.ts";
import { block, server } from "./schemas.ts";

const names = (mapping) => Object.fromEntries([...mapping.fields].map(([name, field]) => [name, field.name]));

describe("names", () => {
  it.each(
    `rule:rules policy:policies key:keys address:addresses status:statuses global_secondary_index:global_secondary_indices
    alias:aliases tags:tags ingress:ingresses prefix:prefixes match:matches analysis:analyses axis:axes datum:data
    child:children grand_child:grand_children foot:feet club_foot:club_foots media:media information:information
    contact_information:contact_informations half:halves life:lives radius:radii bus:buses archive:arc`
      .split(/\s+/)
      .map((pair) => pair.split(":")),
  )("the bridge's plural of %s is %s", (name, plural) => expect(pluralize(name)).toBe(plural));

  it("keeps outer underscores", () => {
    expect(["foo_bar", "foo_1", "_a_b", "a__b_", "__"].map(camelCase)).toEqual(["fooBar", "foo1", "_aB", "aB_", "__"]);
  });

  it("pluralises lists, flattens single blocks, and leaves a sibling's name alone", () => {
    expect(names(blockMapping(server))).toMatchObject({
      rule: "rules",
      root_disk: "rootDisk",
      tag: "tag",
      tags: "tags",
    });
    expect(blockMapping(server).fields.get("root_disk")).toMatchObject({ flattened: true, block: "list" });
    expect(names(blockMapping(server).fields.get("route")!.nested)).toEqual({ cidr_block: "cidrBlock", hop: "hops" });
  });

  it("keeps apart two fields with one camelCase name", () => {
    expect(names(blockMapping(block({ a_1: stringType, a1: stringType })))).toEqual({ a1: "a1", a_1: "a_1" });
  });

  it("takes overrides in the form of get-mapping", () => {
    const overrides = { root_disk: { maxItemsOne: false, element: { fields: { size_gb: { name: "size" } } } } };
    const field = blockMapping(server, overrides).fields.get("root_disk")!;
    expect([field.name, field.flattened, field.nested!.fields.get("size_gb")!.name]).toEqual([
      "rootDisks",
      false,
      "size",
    ]);
  });

  it("renames what Pulumi reserves", () => {
    const reserved = block({
      id: numberType,
      thing_id: stringType,
      urn: stringType,
      pulumi: stringType,
      version: stringType,
    });
    expect(names(resourceMapping("my-co", "my_co_thing", reserved))).toMatchObject({
      id: "myCoThingId",
      urn: "myCoUrn",
      pulumi: "pulumiInfo",
      version: "version",
    });
    expect(names(providerMapping("co", reserved))).toMatchObject({ id: "coId", version: "coVersion" });
  });

  it("makes tokens", () => {
    expect(resourceToken("aws", "aws_s3_bucket")).toBe("aws:index/s3Bucket:S3Bucket");
    expect(resourceToken("co", "co_provider")).toBe("co:index/coProvider:CoProvider");
    expect(resourceToken("google-beta", "google_project")).toBe("google-beta:index/project:Project");
    expect(dataSourceToken("external", "external")).toBe("external:index/getExternal:getExternal");
  });

  it("survives being written as a shape", () => {
    const mapping = resourceMapping("co", "co_server", server);
    expect(mappingOfShape(JSON.parse(JSON.stringify(shapeOf(mapping))))).toEqual(mapping);
  });
});

describe("property paths", () => {
  const mapping = blockMapping(server);

  it.each([
    [["root_disk", 0, "size_gb"], "rootDisk.sizeGb"],
    [["root_disk"], "rootDisk"],
    [["tags", { key: 'a."b' }], 'tags["a.\\"b"]'],
    [["tags", { key: "cidr_block" }], "tags.cidr_block"],
    [["route", 1, "cidr_block"], "routes[1].cidrBlock"],
    [["document", "a_b", 0], "document.a_b[0]"],
  ])("%j is %s", (path, text) => {
    expect(propertyPath(path, mapping)).toBe(text);
    expect(terraformPaths(text, mapping, [])).toEqual([path]);
  });

  it("expands a wildcard over the elements there are", () => {
    const value = fromJs({ route: [{}, {}] }, objectType([["route", listType(objectType([]))]]));
    expect(terraformPaths("routes[*].cidrBlock", mapping, [value])).toEqual([
      ["route", 0, "cidr_block"],
      ["route", 1, "cidr_block"],
    ]);
  });

  it("refuses a property that does not exist", () => {
    expect(() => terraformPaths("rootDisk.sise", mapping, [])).toThrow(/sise, and there is no such property/);
  });
});

for (const file of ["tfe", "dynamic-random", "dynamic-tls"].map((name) =>
  join(corpusDir ?? "", "mapping", `${name}.json`),
)) {
  if (!existsSync(file)) continue;
  const recorded = JSON.parse(readFileSync(file, "utf8"));
  // Two were recorded under the name of their binary.
  const pkg = recorded.name.replace(/_v.*/, "");

  it(`agrees with the real bridge's mapping of ${pkg}`, () => {
    for (const [type, { tok, fields }] of Object.entries(recorded.resources)) {
      expect(resourceToken(pkg, type)).toBe(tok.replace(recorded.name, pkg));
      const attributes = Object.entries(recorded.provider.resources[type]).map(
        ([name, { type, optional, required }]) => [
          name,
          { type: type === 4 ? stringType : numberType, optional, required },
        ],
      );
      const mapping = resourceMapping(pkg, type, { attributes: new Map(attributes), blocks: new Map() });
      if (mapping.fields.has("id")) expect(mapping.fields.get("id")!.name, type).toBe(fields.id?.name ?? "id");
    }
    for (const [type, { tok }] of Object.entries(recorded.dataSources ?? {})) {
      expect(dataSourceToken(pkg, type)).toBe(tok.replace(recorded.name, pkg));
    }
  });
}
