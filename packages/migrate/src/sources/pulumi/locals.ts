// State has a value once for each resource that was given it. The HCL has it once.
import { asReference, parseExpression, printExpression, references } from "@iac-interop/hcl";
import type { Attribute, Block } from "@iac-interop/hcl/internal";
import { attribute, block, body, nameOf } from "@iac-interop/hcl/internal/build";
import type { PlacedBlock } from "../../model/estate.ts";
import { claim } from "./names.ts";

/** Shorter values are equal by chance, and read better where they are used. */
const LEAST_LENGTH = 12;

const META = /^(provider|depends_on|lifecycle)$/;

/** Gives `change` each argument of a resource that refers to no other, with its text. */
function mapConstants(old: Block, change: (item: Attribute, text: string) => Attribute): Block {
  const items = old.body.items.map((item) => {
    if (META.test(nameOf(item))) return item;
    if (item.kind === "block") return mapConstants(item, change);
    const text = printExpression(item.value);
    const isConstant = references(item.value).every(({ root }) => root === "var") && !asReference(item.value);
    return isConstant && text.length >= LEAST_LENGTH && item.comments.leading.length === 0 ? change(item, text) : item;
  });
  return { ...old, body: body(items) };
}

/** Makes a local of each value that several resources have, named after its first argument. */
export function withLocals(placed: readonly PlacedBlock[]): PlacedBlock[] {
  const holders = new Map<string, Set<Block>>();
  const isResource = ({ block: { type } }: PlacedBlock): boolean => type === "resource";
  for (const each of placed.filter(isResource))
    mapConstants(
      each.block,
      (item, text) => (holders.set(text, (holders.get(text) ?? new Set<Block>()).add(each.block)), item),
    );

  const [locals, taken] = [new Map<string, Attribute>(), new Set<string>()];
  function refer(item: Attribute, text: string): Attribute {
    if (holders.get(text)!.size < 2) return item;
    if (!locals.has(text)) locals.set(text, attribute(claim(taken, item.name), item.value));
    return { ...item, value: parseExpression(`local.${locals.get(text)!.name}`) };
  }
  const changed = placed.map((each) => (isResource(each) ? { ...each, block: mapConstants(each.block, refer) } : each));
  return locals.size > 0
    ? [...changed, { file: "locals.tf", block: block("locals", [], [...locals.values()]) }]
    : changed;
}
