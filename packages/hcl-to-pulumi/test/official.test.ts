import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isCollectionType } from "@iac-interop/core-values/internal";
import { readPluginMapping } from "@iac-interop/pulumi-adapter/internal/state";
import { corpusDir } from "@iac-interop/testbed";
import { describe, expect, test } from "vitest";
import { compileText } from "./compile-text.ts";

/** A Terraform schema with a mapping's fields, in which each object is a block. */
function blockOf({ attributes }) {
  const block = { attributes: new Map(), blocks: new Map() };
  for (const [name, type] of attributes) {
    const inner = isCollectionType(type) ? type.element : type;
    if (inner.kind !== "object") block.attributes.set(name, { type, optional: true, computed: name === "result" });
    else block.blocks.set(name, { nesting: inner === type ? "single" : type.kind, block: blockOf(inner) });
  }
  return block;
}

async function programOf(file, source) {
  const mapping = readPluginMapping(readFileSync(join(corpusDir, "mapping", file), "utf8"));
  const catalog = (find) => ({
    has: (type) => Boolean(find(type)),
    get: (type) => find(type) && { version: 0, block: blockOf(find(type).type) },
  });
  const schemas = {
    provider: { block: blockOf({ attributes: [] }) },
    resources: catalog(mapping.resource),
    dataSources: catalog(mapping.dataSource),
  };
  const [type] = [...mapping.types.values()][0].toLowerCase().split("_");
  const providers = new Map([[type, { address: `example.test/acme/${type}`, version: "1.0.0", schemas }]]);
  const plugins = new Map([[type, { kind: "official", version: "1.0.0", npm: `@pulumi/${type}`, mapping }]]);
  const { files } = await compileText({ "main.tf": source(mapping) }, { providers, plugins });
  return files.get("index.ts").replace(/\s+/g, " ").replaceAll(", }", " }").replaceAll(", ]", " ]");
}

describe.skipIf(!corpusDir)("recorded mappings", () => {
  test.each([
    [
      "synthetic-renames.json",
      `data "renames_data_source" "d" {}
      resource "renames_resource" "r" {
        a_number = 1
        a_resource { inner_string = data.renames_data_source.d.result }
        a_list { inner_number = 2 }
      }`,
      /new renames\.Resource\("r", \{ theNumber: 1, theResource: \{ theInnerString: \w+\.myResult \}, theList: \[ \{ number: 2 \} \] \}/,
    ],
    [
      "synthetic-assets.json",
      'resource "assets_resource" "r" { source = "a.txt" }',
      /new assets\.Resource\("r", \{ source: new pulumi\.asset\.FileAsset\("a\.txt"\) \}/,
    ],
    [
      "synthetic-maxitemsone.json",
      `resource "maxItemsOne_resource" "r" {
        provider = maxitemsone
        aliases { ensureHealth = true }
        innerResource { someInput = false }
      }`,
      /aliases: \[ \{ ensureHealth: true \} \], innerResource: \{ someInput: false \}/,
    ],
    [
      "synthetic-complex.json",
      `variable "n" { default = 1.5 }
      resource "complex_resource" "r" {
        a_number      = var.n
        a_map_of_bool = { Keep_Case = true }
        inner_list_object { inner_string = null }
      }`,
      /complexExact\.Resource\.args\(\{ aNumber: n, aMapOfBool: \{ Keep_Case: true \}, innerListObject: \{ innerString: null \} \}\), \{/,
    ],
  ])("%s gives the program its names and shapes", async (file, source, expected) => {
    expect(await programOf(file, () => source)).toMatch(expected);
  });

  test("each type of the others gets its token's class", async () => {
    for (const file of readdirSync(join(corpusDir, "mapping")).filter((name) => !name.startsWith("synthetic"))) {
      let tokens;
      const program = await programOf(file, ({ types }) => {
        tokens = [...types.keys()];
        return [...types.values()].map((type) => `resource "${type}" "r" {}`).join("\n");
      });
      expect(Array.from(program.matchAll(/new \w+\.(\w+)\("r"/g), ([, name]) => name)).toEqual(
        tokens.map((token) => token.split(":")[2]),
      );
    }
  });
});
