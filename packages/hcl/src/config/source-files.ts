import { posix, resolve } from "node:path";
import { compareText, type Block as Schema } from "@iac-interop/core-values/internal";
import type { FileSystem } from "../file-system.ts";
import { jsonBody, jsonSettings } from "../json/body.ts";
import type { LocalSchemas } from "../json/layout.ts";
import { parseJsonTree, type JsonNode } from "../json/tree.ts";
import type { Attribute, Block, Body } from "../syntax/ast.ts";
import { HclError, type Problems } from "../syntax/error.ts";
import { parseBody } from "../syntax/parse.ts";
import { providerSources } from "./decode-settings.ts";
import type { ProviderSource, ResourceMode } from "./model.ts";

/** The schema of a provider's own block, or of one of its types. */
export type Schemas = (provider: ProviderSource, kind: "provider" | ResourceMode, type: string) => Schema | undefined;

export interface ParsedFile {
  readonly name: string;
  readonly path: string;
  readonly text: string;
  readonly blocks: readonly Block[];
  readonly closingComments: readonly string[];
}

export interface Folder {
  /** With the overrides merged in. */
  readonly files: readonly ParsedFile[];
  /** What is left of the override files: their `terraform` blocks, and default providers that nothing else declares. */
  readonly overrides: readonly ParsedFile[];
}

/** `shown` is the path for messages. */
export function readText(fs: FileSystem, path: string, shown: string): string {
  const start = { file: shown, line: 1, column: 1 };
  if (fs.kind(path) !== "file") throw new HclError("there is no such file", start);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(fs.read(path));
  } catch (error) {
    const reason =
      error instanceof TypeError
        ? "is not UTF-8 text; save it as UTF-8"
        : `cannot be read: ${(error as Error).message}`;
    throw new HclError(`the file ${reason}`, start, { cause: error });
  }
}

/** The names of a folder's configuration files, in Terraform's order. For OpenTofu, `a.tofu` hides `a.tf`. */
export function configFileNames(fs: FileSystem, path: string, tofu: boolean): string[] {
  const pattern = tofu ? /^[^.].*\.(tf|tofu)(\.json)?$/s : /^[^.].*\.tf(\.json)?$/s;
  const names = fs.list(path).filter((name) => pattern.test(name) && fs.kind(resolve(path, name)) !== "directory");
  const isHidden = (name: string): boolean =>
    /\.tf(\.json)?$/.test(name) && names.includes(name.replace(/\.tf(?=(\.json)?$)/, ".tofu"));
  return names.filter((name) => !isHidden(name)).sort(compareText);
}

/** Undefined when a file does not parse: what the others refer to might be in it. */
export function readFolder(
  fs: FileSystem,
  root: string,
  dir: string,
  names: readonly string[],
  schemas: Schemas | undefined,
  problems: Problems,
): Folder | undefined {
  const read = names.map((name) => problems.attempt(() => readFile(fs, root, posix.join(dir, name))));
  if (!read.every((file) => file !== undefined)) return undefined;
  const local = localSchemas(
    read.flatMap((file) => file.settings),
    schemas,
  );
  const parsed = read.map((file) => problems.attempt(() => fileBlocks(file, local, problems)));
  if (!parsed.every((file) => file !== undefined)) return undefined;
  const isOverride = ({ name }: ParsedFile): boolean => /(^|_)override\.(tf|tofu)(\.json)?$/.test(name);
  const files = parsed.filter((file) => !isOverride(file)).map((file) => ({ ...file, blocks: [...file.blocks] }));
  const lists = files.map((file) => file.blocks);
  const overrides = parsed.filter(isOverride).map((file) => {
    const blocks: Block[] = [];
    for (const block of file.blocks) if (!applyOverride(block, lists, problems)) blocks.push(block);
    lists.push(blocks);
    return { ...file, blocks };
  });
  return { files, overrides };
}

interface ReadFile {
  readonly path: string;
  readonly text: string;
  readonly syntax: Body | JsonNode;
  readonly settings: readonly Block[];
}

function readFile(fs: FileSystem, root: string, path: string): ReadFile {
  const text = readText(fs, resolve(root, path), path);
  const syntax = path.endsWith(".json") ? parseJsonTree(text, path) : parseBody(text, path);
  const settings =
    "kind" in syntax
      ? jsonSettings(syntax)
      : syntax.items.filter((item): item is Block => item.kind === "block" && item.type === "terraform");
  return { path, text, syntax, settings };
}

function localSchemas(settings: readonly Block[], schemas: Schemas | undefined): LocalSchemas {
  const sourceOf = providerSources(settings);
  return (name, kind, type) => schemas?.(sourceOf(name), kind, type);
}

/** Parses a `.tf.json` file that declares its own providers, and gives what native syntax would for the same file. */
export function parseJsonBody(text: string, file: string, schemas: Schemas): Body {
  const tree = parseJsonTree(text, file);
  return jsonBody(tree, localSchemas(jsonSettings(tree), schemas));
}

function fileBlocks({ path, text, syntax }: ReadFile, schemas: LocalSchemas, problems: Problems): ParsedFile {
  const { items, closingComments } = "kind" in syntax ? jsonBody(syntax, schemas) : syntax;
  for (const item of items) {
    if (item.kind === "attribute") problems.add(`the argument "${item.name}" must be inside a block`, item.range);
  }
  return {
    name: posix.basename(path),
    path,
    text,
    blocks: items.filter((item) => item.kind === "block"),
    closingComments,
  };
}

function identity({ type, labels, body }: Block): string {
  const alias = type === "provider" ? body.items.find((item) => slot(item) === "alias") : undefined;
  return JSON.stringify([
    type,
    labels,
    alias?.kind === "attribute" && alias.value.kind === "string" && alias.value.value,
  ]);
}

/** Merges a block into the one that it overrides. False when it stands on its own. */
function applyOverride(override: Block, lists: readonly Block[][], problems: Problems): boolean {
  if (override.type === "terraform") return false;
  const merge = (body: Body, matches: (block: Block) => boolean): boolean => {
    const list = lists.find((blocks) => blocks.some(matches));
    const index = list?.findIndex(matches) ?? -1;
    if (list) list[index] = { ...list[index]!, body: mergeBodies(list[index]!.body, body) };
    return list !== undefined;
  };
  if (override.type === "locals") {
    for (const item of override.body.items) {
      const holds = (block: Block): boolean =>
        block.type === "locals" && block.body.items.some((old) => slot(old) === slot(item));
      if (!merge({ ...override.body, items: [item] }, holds))
        problems.add(`there is no local "${slot(item)}" to override`, item.range);
    }
  } else if (
    !merge(
      override.type === "provider" ? withoutForEach(override.body) : override.body,
      (block) => identity(block) === identity(override),
    )
  ) {
    if (override.type === "provider" && !override.body.items.some((item) => slot(item) === "alias")) return false;
    problems.add(`there is no ${[override.type, ...override.labels].join(" ")} to override`, override.range);
  }
  return true;
}

/** OpenTofu does not take a provider's `for_each` from an override file. */
const withoutForEach = (body: Body): Body => ({
  ...body,
  items: body.items.filter((item) => slot(item) !== "for_each"),
});

function slot(item: Attribute | Block): string {
  return item.kind === "attribute" ? item.name : item.type === "dynamic" ? (item.labels[0] ?? "") : item.type;
}

/** An argument replaces its namesake, and blocks replace all of their type. Only `lifecycle` merges. */
function mergeBodies(base: Body, override: Body): Body {
  const replacements = new Map<string, (Attribute | Block)[]>();
  for (const item of override.items) replacements.set(slot(item), [...(replacements.get(slot(item)) ?? []), item]);
  const items = base.items.flatMap((old) => {
    const found = replacements.get(slot(old))?.splice(0);
    const [first] = found ?? [];
    if (old.kind === "attribute" && first?.kind === "attribute") return [{ ...old, value: first.value }];
    if (old.kind !== "block" || old.type !== "lifecycle" || first?.kind !== "block") return found ?? [old];
    // An empty list leaves the earlier one in force.
    const settings = first.body.items.filter(
      (item) => item.kind === "block" || item.value.kind !== "tuple" || item.value.items.length > 0,
    );
    return [{ ...old, body: mergeBodies(old.body, { ...first.body, items: settings }) }];
  });
  return { ...base, items: [...items, ...[...replacements.values()].flat()] };
}
