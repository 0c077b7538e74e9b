import * as internal from "@iac-interop/core-values/internal";
import { describe, expect, test } from "vitest";
import { faults, project } from "./project.ts";
import { evaluateIn } from "./evaluate-in.ts";

describe("with a schema that has the rarer shapes", () => {
  const block = (attributes, blocks = {}) =>
    ({ attributes: new Map(Object.entries(attributes)), blocks: new Map(Object.entries(blocks)) }) as internal.Block;
  const pair = block({ a: { type: internal.stringType, required: true }, b: { type: internal.numberType } });
  const nested = { nesting: "list", block: pair } as const;
  const schema = block(
    {
      id: { type: internal.stringType },
      ingress: { type: internal.setType(internal.impliedType(pair)) },
      rules: { type: internal.nestedAttributeType(nested), nested },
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
    expect(internal.typeEquals(config.type, internal.impliedType(schema))).toBe(true);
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
