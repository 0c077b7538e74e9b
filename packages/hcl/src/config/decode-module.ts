import type { Block, Comments } from "../syntax/ast.ts";
import type { Problems } from "../syntax/error.ts";
import { readBlock, type BlockReader } from "./block-reader.ts";
import * as blocks from "./decode-blocks.ts";
import { decodeResource, NO_ACTIONS } from "./decode-resource.ts";
import { decodeSettings, impliedProvider, type Settings } from "./decode-settings.ts";
import type { Declaration, Import, Local, Module, Moved, ProviderRef, Removed, SourceFile } from "./model.ts";
import type { Folder, ParsedFile } from "./source-files.ts";

/** `aws` or `aws.west`: the key in `Module.providers`. */
export function providerKey({ name, alias }: Pick<ProviderRef, "name" | "alias">): string {
  return alias === undefined ? name : `${name}.${alias}`;
}

const paragraphs = ({ detached, leading }: Comments): (readonly string[])[] =>
  leading.length > 0 ? [...detached, leading] : [...detached];

function decodeLocals(reader: BlockReader): Local[] {
  const { comments: outer } = reader.block;
  return reader.rest().items.flatMap((item, index) => {
    if (item.kind === "block") {
      reader.problems.add(`write this as an argument: ${item.type} = { ... }`, item.range);
      return [];
    }
    const own = item.comments;
    const comments =
      index > 0
        ? own
        : paragraphs(own).length === 0
          ? { ...outer, trailing: own.trailing }
          : { ...own, detached: [...paragraphs(outer), ...own.detached], blankBefore: outer.blankBefore };
    return { kind: "local", name: item.name, value: item.value, range: item.range, comments };
  });
}

/** A call whose module could not be loaded is absent from `callees`, and its fault is already noted. */
export function decodeModule(
  dir: string,
  folder: Folder,
  callees: ReadonlyMap<Block, blocks.Callee>,
  problems: Problems,
): Module {
  const settings: Settings = {
    requiredProviders: new Map(),
    providerMeta: new Map(),
    requiredVersions: [],
    backend: undefined,
    encryption: undefined,
  };
  const moved: Moved[] = [];
  const imports: Import[] = [];
  const removed: Removed[] = [];

  function decodeBlock(block: Block, override: boolean): Declaration | Declaration[] | void {
    const read = <T>(labels: number, decode: (reader: BlockReader) => T): T | undefined =>
      readBlock(block, labels, problems, decode);
    switch (block.type) {
      case "variable":
        return read(1, blocks.decodeVariable);
      case "locals":
        return read(0, decodeLocals);
      case "output":
        return read(1, blocks.decodeOutput);
      case "resource":
        return read(2, (reader) => decodeResource(reader, "managed"));
      case "data":
        return read(2, (reader) => decodeResource(reader, "data"));
      case "ephemeral":
        return read(2, (reader) => decodeResource(reader, "ephemeral"));
      case "module":
        return callees.has(block) ? read(1, (reader) => blocks.decodeCall(reader, callees.get(block)!)) : undefined;
      case "provider":
        return read(1, blocks.decodeProvider);
      case "check":
        return read(1, blocks.decodeCheck);
      case "terraform":
        return read(0, (reader) => decodeSettings(reader, settings, override));
      case "moved":
        return read(0, (reader) => void moved.push(blocks.decodeMoved(reader)));
      case "import":
        return read(0, (reader) => void imports.push(blocks.decodeImport(reader)));
      case "removed":
        return read(0, (reader) => void removed.push(blocks.decodeRemoved(reader)));
      case "action":
        return problems.add(NO_ACTIONS, block.range);
      default:
        return problems.add(`a block of the type "${block.type}" is not supported`, block.range);
    }
  }

  function decodeFile({ blocks: written, ...file }: ParsedFile, override: boolean): SourceFile {
    // A file's heading often stands above its `terraform` block, which declares nothing.
    let heading: Comments["detached"] = [];
    const declarations = written.flatMap((block) => {
      const [first, ...rest] = [decodeBlock(block, override) ?? []].flat();
      if (block.type === "terraform") heading = [...heading, ...paragraphs(block.comments)];
      if (!first) return [];
      const comments = { ...first.comments, detached: [...heading, ...first.comments.detached] };
      heading = [];
      return [{ ...first, comments }, ...rest];
    });
    return { ...file, declarations };
  }

  const files = [
    ...folder.files.map((file) => decodeFile(file, false)),
    ...folder.overrides.map((file) => decodeFile(file, true)).filter((file) => file.declarations.length > 0),
  ];
  const all = files
    .flatMap((file) => file.declarations)
    .flatMap((one) => (one.kind === "check" && one.data ? [one, one.data] : [one]));

  function collect<Kind extends Declaration["kind"]>(kind: Kind): Map<string, Extract<Declaration, { kind: Kind }>> {
    const found = new Map<string, Extract<Declaration, { kind: Kind }>>();
    for (const one of all) {
      if (one.kind !== kind) continue;
      const key = one.kind === "resource" ? one.address : one.kind === "provider" ? providerKey(one) : one.name;
      const earlier = found.get(key)?.range;
      const what = kind === "call" ? "module" : kind;
      if (earlier)
        problems.add(`the ${what} "${key}" is already declared at ${earlier.file}:${earlier.line}`, one.range);
      else found.set(key, one as Extract<Declaration, { kind: Kind }>);
    }
    return found;
  }

  for (const one of all) {
    const passed = one.kind === "call" ? (one.providers ?? []).map(({ parent }) => parent) : [];
    for (const { name } of one.kind === "resource" ? [one.provider] : one.kind === "provider" ? [one] : passed) {
      if (!settings.requiredProviders.has(name)) settings.requiredProviders.set(name, impliedProvider(name));
    }
  }
  return {
    dir,
    files,
    variables: collect("variable"),
    locals: collect("local"),
    outputs: collect("output"),
    resources: collect("resource"),
    calls: collect("call"),
    providers: collect("provider"),
    checks: [...collect("check").values()],
    ...settings,
    moved,
    imports,
    removed,
  };
}
