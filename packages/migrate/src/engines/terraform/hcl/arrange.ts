import { type Body, printBody } from "@iac-interop/hcl";
import type { Attribute, Block } from "@iac-interop/hcl/internal";
import { body, nameOf } from "@iac-interop/hcl/internal/build";
import type { PlacedBlock } from "../../../model/estate.ts";

// cdktf sorts every key. People put what selects the instances first, and what steers their life cycle last.

const FIRST = ["alias", "count", "for_each", "iterator", "provider", "providers"];
const LEADING = ["name", "description", "type", "value", "default"];
const LAST = ["connection", "provisioner", "depends_on", "lifecycle"];

function group(item: Attribute | Block, first: readonly string[]): number {
  const name = nameOf(item);
  if (item.kind === "attribute" && first.includes(name)) return 0;
  if (first.length > 0 && LAST.includes(name)) return 4 + LAST.indexOf(name);
  if (item.kind === "block") return 3;
  return printBody(body([item]))
    .trimEnd()
    .includes("\n")
    ? 2
    : 1;
}

/** `type` is that of the block, if it is at the top of its file. */
function arranged({ items }: Body, type?: string): Body {
  const first = !type || type === "locals" ? [] : type === "module" ? ["source", "version", ...FIRST] : FIRST;
  const order = (item: Attribute | Block): number => {
    const index = [...first, ...LEADING].indexOf(nameOf(item));
    return item.kind === "block" || index < 0 ? Number.MAX_SAFE_INTEGER : index;
  };
  const ranked = items.map((item) => ({ item, group: group(item, first) }));
  ranked.sort((a, b) => a.group - b.group || order(a.item) - order(b.item));
  return body(
    ranked.map(({ item, group }, i) => ({
      ...(item.kind === "block" ? { ...item, body: arranged(item.body) } : item),
      comments: { ...item.comments, blankBefore: group === 2 || group !== ranked[i - 1]?.group },
    })),
  );
}

/** A file's text, with the insides of its blocks in the usual order. */
export function fileText(blocks: readonly Block[]): string {
  return printBody(body(blocks.map((block) => ({ ...block, body: arranged(block.body, block.type) }))));
}

/** The text of each file. */
export function printFiles(placed: readonly PlacedBlock[]): Map<string, string> {
  const order = ["locals", "data", "resource", "module"];
  const sorted = placed.toSorted((a, b) => order.indexOf(a.block.type) - order.indexOf(b.block.type));
  const files = [...new Set(sorted.map(({ file }) => file))].sort();
  return new Map(
    files.map((file) => [file, fileText(sorted.filter((each) => each.file === file).map(({ block }) => block))]),
  );
}
