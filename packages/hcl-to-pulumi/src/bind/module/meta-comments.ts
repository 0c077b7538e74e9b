import { type Body, parseBody } from "@iac-interop/hcl";
import type { Block, Declaration, Module, SourceFile } from "@iac-interop/hcl/internal";

// `count`, `lifecycle` and their kin have no line of their own in the program. Their comments go above the declaration.

const META = new Set(["count", "for_each", "provider", "providers", "depends_on", "lifecycle", "source", "version"]);

const parsed = new WeakMap<SourceFile, ReadonlyMap<number, Block>>();

function blocksOf(file: SourceFile): ReadonlyMap<number, Block> {
  if (!parsed.has(file)) {
    const mayHaveComments = !file.name.endsWith(".json") && /#|\/[/*]/.test(file.text);
    const items = mayHaveComments ? parseBody(file.text, file.path).items : [];
    parsed.set(
      file,
      new Map(items.flatMap((item) => (item.kind === "block" ? [[item.range.line, item] as const] : []))),
    );
  }
  return parsed.get(file)!;
}

/** Conditions are statements, and keep their own comments. */
function linesIn(items: Body["items"]): string[] {
  return items.flatMap((item) => {
    const { detached, leading, trailing } = item.comments;
    const name = item.kind === "attribute" ? item.name : item.type;
    if (item.kind === "block" && name !== "lifecycle") return [];
    const inner = item.kind === "block" ? [...linesIn(item.body.items), ...item.body.closingComments] : [];
    const elements =
      item.kind === "attribute" && item.value.kind === "tuple" && name !== "value" && name !== "default"
        ? item.value.items
        : [];
    const own = [
      ...detached.flat(),
      ...leading,
      ...trailing,
      ...elements.flatMap(({ comments }) => [...comments.leading, ...comments.trailing]),
    ];
    return [...own.map((line, i) => (i === 0 ? `On ${name}: ${line.trim()}` : line)), ...inner];
  });
}

function metaComments(module: Module, { kind, range }: Declaration): string[] {
  const file = module.files.find(({ path }) => path === range.file);
  const block = kind !== "local" && file ? blocksOf(file).get(range.line) : undefined;
  const hasOnlyMeta = kind === "variable" || kind === "output";
  return linesIn(
    block?.body.items.filter((item) => hasOnlyMeta || META.has(item.kind === "attribute" ? item.name : item.type)) ??
      [],
  );
}

/** A declaration's comments, with those on its meta-arguments. */
export function commentsOf(module: Module, declaration: Declaration): Declaration["comments"] {
  const { comments } = declaration;
  return { ...comments, leading: [...comments.leading, ...metaComments(module, declaration)], blankBefore: false };
}
