import { asBool, boolType, type Path } from "@iac-interop/core-values/internal";
import type { Body, Expression, Range } from "../syntax/ast.ts";
import { HclError, type Problems } from "../syntax/error.ts";
import { asReference, references } from "../syntax/references.ts";
import { isIdentifier } from "../syntax/scanner.ts";
import { listItems, readBlock, staticReference, typedConstant, unquoted, type BlockReader } from "./block-reader.ts";
import type {
  Condition,
  ConfigBody,
  DynamicBlock,
  Lifecycle,
  ProviderRef,
  Provisioner,
  Resource,
  ResourceMode,
} from "./model.ts";

export function declared({ block }: BlockReader): { name: string; range: Range; comments: Resource["comments"] } {
  if (!block.labels.every(isIdentifier)) {
    throw new HclError(
      "a name must start with a letter or underscore, and hold only letters, digits, underscores and dashes",
      block.range,
    );
  }
  return { name: block.labels.at(-1)!, range: block.range, comments: block.comments };
}

export function conditions(reader: BlockReader, type: string): Condition[] {
  return reader.blocks(type, 0, (inner) => ({
    condition: inner.required("condition"),
    errorMessage: inner.required("error_message"),
    range: inner.block.range,
    comments: inner.block.comments,
  }));
}

/** What is left of a block. A `_` block holds the arguments whose names are those of meta-arguments. */
export function remainingBody(reader: BlockReader): ConfigBody {
  const escaped = reader.single("_", 0, (inner) => inner.rest().items) ?? [];
  const body = reader.rest();
  return configBody({ ...body, items: [...body.items, ...escaped] }, reader.problems);
}

function configBody(body: Body, problems: Problems): ConfigBody {
  const items = body.items.flatMap((item): ConfigBody["items"] => {
    if (item.kind === "attribute") return [item];
    if (item.type !== "dynamic") return [{ ...item, body: configBody(item.body, problems) }];
    const dynamic = readBlock(item, 1, problems, dynamicBlock);
    return dynamic ? [dynamic] : [];
  });
  return { ...body, items };
}

function dynamicBlock(reader: BlockReader): DynamicBlock {
  const { labels, range, comments } = reader.block;
  const type = labels[0]!;
  const iterator = reader.read("iterator", (name) => staticReference(name, "iterator").root) ?? type;
  const body = reader.single("content", 0, (content) => configBody(content.rest(), reader.problems));
  if (!body) throw new HclError("a dynamic block needs a content block", range);
  const forEach = reader.required("for_each");
  return { kind: "dynamic", type, forEach, iterator, labels: reader.expression("labels"), body, range, comments };
}

export function providerRef(written: Expression): ProviderRef {
  const node = unquoted(written);
  const reference = asReference(node.kind === "index" ? node.collection : node);
  const [alias, extra] = reference?.steps ?? [];
  if (!reference || typeof alias === "number" || extra !== undefined) {
    throw new HclError("this must name a provider configuration, such as aws or aws.west", written.range);
  }
  return { name: reference.root, alias, key: node.kind === "index" ? node.key : undefined, range: written.range };
}

export function provisioners(reader: BlockReader): Provisioner[] {
  return reader.blocks("provisioner", 1, (inner) => ({
    type: inner.block.labels[0]!,
    when: inner.keyword("when", ["create", "destroy"]) ?? "create",
    onFailure: inner.keyword("on_failure", ["fail", "continue"]) ?? "fail",
    connection: inner.single("connection", 0, remainingBody),
    body: remainingBody(inner),
    range: inner.block.range,
    comments: inner.block.comments,
  }));
}

type Repetition = Pick<Resource, "count" | "forEach" | "enabled">;

export function repetition(reader: BlockReader, enabled: Expression | undefined): Repetition {
  const result = { count: reader.expression("count"), forEach: reader.expression("for_each"), enabled };
  const [, second] = Object.values(result).filter(Boolean);
  if (second) reader.problems.add("only one of count, for_each and enabled may be set", second.range);
  return result;
}

function ignoredPaths(node: Expression): Lifecycle["ignoreChanges"] {
  if (node.kind === "identifier" && node.name === "all") return "all";
  return listItems(node, "ignore_changes").map((item): Path => {
    const { root, steps } = staticReference(item, "each entry of ignore_changes");
    const [last] = steps.slice(-1);
    const isIndex = unquoted(item).kind === "index" && typeof last === "string";
    return isIndex ? [root, ...steps.slice(0, -1), { key: last }] : [root, ...steps];
  });
}

export const NO_ACTIONS =
  "actions cannot be migrated; remove the action and its action_trigger, which changes nothing that is deployed, and run its step from a local-exec provisioner or your pipeline";

function lifecycleBlock(reader: BlockReader): Lifecycle & Pick<Resource, "enabled"> {
  const protection = reader.expression("prevent_destroy");
  const preventDestroyIf = protection && references(protection).length > 0 ? protection : undefined;
  reader.blocks("action_trigger", 0, (inner) => reader.problems.add(NO_ACTIONS, inner.rest().range));
  return {
    createBeforeDestroy: reader.bool("create_before_destroy"),
    preventDestroy:
      protection !== undefined && !preventDestroyIf && asBool(typedConstant(protection, boolType, "prevent_destroy")),
    preventDestroyIf,
    destroy: reader.bool("destroy") ?? true,
    ignoreChanges: reader.read("ignore_changes", ignoredPaths) ?? [],
    replaceTriggeredBy: reader.read("replace_triggered_by", (list) => listItems(list, "replace_triggered_by")) ?? [],
    preconditions: conditions(reader, "precondition"),
    postconditions: conditions(reader, "postcondition"),
    enabled: reader.expression("enabled"),
  };
}

const NO_LIFECYCLE: ReturnType<typeof lifecycleBlock> = {
  createBeforeDestroy: undefined,
  preventDestroy: false,
  preventDestroyIf: undefined,
  destroy: true,
  ignoreChanges: [],
  replaceTriggeredBy: [],
  preconditions: [],
  postconditions: [],
  enabled: undefined,
};

export function decodeResource(reader: BlockReader, mode: ResourceMode, check?: string): Resource {
  const head = declared(reader);
  const type = reader.block.labels[0]!;
  const { enabled, ...lifecycle } = reader.single("lifecycle", 0, lifecycleBlock) ?? NO_LIFECYCLE;
  const implied = { name: type.split("_")[0]!, alias: undefined, key: undefined, range: head.range };
  return {
    kind: "resource",
    ...head,
    mode,
    type,
    address: `${mode === "managed" ? "" : `${mode}.`}${type}.${head.name}`,
    ...repetition(reader, enabled),
    provider: reader.read("provider", providerRef) ?? implied,
    dependsOn: reader.references("depends_on"),
    lifecycle,
    provisioners: mode === "managed" ? provisioners(reader) : [],
    connection: mode === "managed" ? reader.single("connection", 0, remainingBody) : undefined,
    body: remainingBody(reader),
    check,
  };
}
