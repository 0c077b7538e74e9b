import { t } from "@iac-interop/core-values";
import type { Block } from "@iac-interop/core-values/internal";
import { expect, test } from "vitest";
import { parseJsonBody, printBody } from "../src/index.ts";
import type { Schemas } from "../src/internal.ts";
import { faults, load } from "./project.ts";

const leaf: Block = { attributes: new Map([["port", { type: t.number() }]]), blocks: new Map() };
const server: Block = {
  attributes: new Map([["tags", { type: t.map(t.string()) }]]),
  blocks: new Map([
    ["rule", { nesting: "list", block: leaf }],
    ["named", { nesting: "map", block: leaf }],
  ]),
};
const schemas: Schemas = ({ type: provider }, kind, type) =>
  provider === "cloud" && kind === "managed" && type === "cloud_server" ? server : undefined;

test("the schema tells blocks from arguments, and each argument says how its strings are read", () => {
  const json = `{
    "//": { "metadata": {} },
    "terraform": { "required_providers": { "mine": { "source": "acme/cloud" } } },
    "variable": { "v": { "type": "list(string)", "default": ["\${text}"] } },
    "resource": { "cloud_server": { "web": {
      "//": "The front end.",
      "provider": "mine.west",
      "tags": { "//": "kept", "\${var.k}": "a-\${var.v[0]}", "n": -9007199254740993 },
      "rule": [{ "port": 1 }, { "port": "\${var.p}" }],
      "rule": null,
      "named": { "a": { "port": 3 } },
      "dynamic": { "rule": { "for_each": "\${var.v}", "iterator": "it", "content": { "port": "\${it.value}" } } },
      "depends_on": ["module.a"],
      "lifecycle": { "ignore_changes": ["tags[\\"a\\"]"] },
      "provisioner": [{ "local-exec": { "when": "destroy", "command": "a\\nb\\n" } }]
    } } }
  }`;
  expect(printBody(parseJsonBody(json, "main.tf.json", schemas))).toBe(`terraform {
  required_providers {
    mine = {
      source = "acme/cloud"
    }
  }
}

variable "v" {
  type    = list(string)
  default = ["$\${text}"]
}

# The front end.
resource "cloud_server" "web" {
  provider = mine.west
  tags = {
    "//"    = "kept"
    (var.k) = "a-\${var.v[0]}"
    n       = -9007199254740993
  }

  rule {
    port = 1
  }

  rule {
    port = var.p
  }

  named "a" {
    port = 3
  }

  dynamic "rule" {
    for_each = var.v
    iterator = it

    content {
      port = it.value
    }
  }

  depends_on = [module.a]

  lifecycle {
    ignore_changes = [tags["a"]]
  }

  provisioner "local-exec" {
    when    = destroy
    command = <<-EOT
      a
      b
    EOT
  }
}
`);
});

test("the providers of a module call print as names", () => {
  const json = JSON.stringify({ module: { a: { providers: { aws: "aws.east", "aws.west": "aws.west" } } } });
  expect(printBody(parseJsonBody(json, "main.tf.json", schemas))).toBe(
    'module "a" {\n  providers = {\n    aws      = aws.east\n    aws.west = aws.west\n  }\n}\n',
  );
});

test("JSON files load beside native ones, with overrides, a byte-order mark and CRLF", () => {
  const { root } = load(
    {
      "versions.tf": 'terraform {\n required_providers {\n  mine = { source = "acme/cloud" }\n }\n}',
      "a.tofu.json": '\ufeff{\r\n"resource": {"cloud_server": {"web": {"provider": "mine", "rule": {"port": 1}}}}}',
      "a.tf.json": "hidden",
      "override.tf.json": '{"resource": {"cloud_server": {"web": {"count": 2}}}}',
    },
    { schemas },
  );
  const web = root.resources.get("cloud_server.web")!;
  expect(web.body.items).toMatchObject([{ kind: "block", type: "rule", range: { file: "a.tofu.json", line: 2 } }]);
  expect(web.count).toMatchObject({ kind: "number", text: "2" });
});

test.each([
  ['{\n  "locals": }', /^main.tf.json:2:13: not valid JSON/],
  ['{"locals": {"a": "${1 +}"}}', /^main.tf.json:1:18: at character 6 of this string: Expected an expression/],
  ['{"locals": {"a": "\\r${1}"}}', /after a carriage return with no line feed/],
  ['{"locals": {"a": 1, "a": 2}}', /"a" is already set/],
  ['{"resource": {"cloud_server": {"a": {"rule": "${x}"}}}}', /a rule block must be a JSON object/],
  ['{"resource": {"cloud_server": {"a": {"rules": {}}}}}', /has no argument or block "rules"/],
  ['{"resource": {"other_thing": {"a": {"rule": {}}}}}', /only the schema of other_thing can tell/],
])("%s is refused with its place and cause", (json, message) => {
  expect(faults(() => load({ "main.tf.json": json }, { schemas }))).toEqual([expect.stringMatching(message)]);
});
