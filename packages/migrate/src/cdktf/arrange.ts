import { printBody, type Attribute, type Block, type Body } from "@iac-interop/hcl";
import { body, nameOf } from "./syntax.ts";

// cdktf sorts every key. People put what selects the instances first, and what steers their life cycle last.

const FIRST = ["source", "version", "alias", "count", "for_each", "iterator", "provider", "providers"];
const LEADING = ["name", "description", "type", "value", "default"];
const LAST = ["connection", "provisioner", "depends_on", "lifecycle"];

function group(item: Attribute | Block, isTop: boolean): number {
  const name = nameOf(item);
  if (isTop && FIRST.includes(name)) return 0;
  if (isTop && LAST.includes(name)) return 4 + LAST.indexOf(name);
  if (item.kind === "block") return 3;
  return printBody(body([item]))
    .trimEnd()
    .includes("\n")
    ? 2
    : 1;
}

function arranged({ items }: Body, isTop: boolean): Body {
  const order = (item: Attribute | Block): number => {
    const index = (isTop ? [...FIRST, ...LEADING] : LEADING).indexOf(nameOf(item));
    return item.kind === "block" || index < 0 ? Number.MAX_SAFE_INTEGER : index;
  };
  const ranked = items.map((item) => ({ item, group: group(item, isTop) }));
  ranked.sort((a, b) => a.group - b.group || order(a.item) - order(b.item));
  return body(
    ranked.map(({ item, group }, i) => ({
      ...(item.kind === "block" ? { ...item, body: arranged(item.body, false) } : item),
      comments: { ...item.comments, blankBefore: group === 2 || group !== ranked[i - 1]?.group },
    })),
  );
}

/** A file's text, with the insides of its blocks in the usual order. */
export function fileText(blocks: readonly Block[]): string {
  return printBody(body(blocks.map((block) => ({ ...block, body: arranged(block.body, block.type !== "locals") }))));
}
