import type { Attribute, Block, Body, Comments } from "../syntax/ast.ts";
import { HclError } from "../syntax/error.ts";
import { noComments } from "../syntax/scanner.ts";
import { jsonExpression } from "./expression.ts";
import { fileLayout, providedBlock, SETTINGS, type BlockLayout, type Layout, type LocalSchemas } from "./layout.ts";
import type { JsonMember, JsonNode } from "./tree.ts";

const COMMENT = "//";

/** The blocks that native syntax would have for the same file. */
export function jsonBody(root: JsonNode, schemas: LocalSchemas): Body {
  return body(root, fileLayout(schemas));
}

/** Only the `terraform` blocks, which need no schema and say whose schemas the others need. */
export function jsonSettings(root: JsonNode): Block[] {
  return members(root, "the file").flatMap(({ key, value }) =>
    key.value === "terraform" ? blocks(value, key.value, SETTINGS, []) : [],
  );
}

/** Where an object is expected, an array of objects stands for their members together. */
function members(node: JsonNode, what: string): readonly JsonMember[] {
  return (node.kind === "array" ? node.items : [node]).flatMap((item) => {
    if (item.kind !== "object") throw new HclError(`${what} must be a JSON object, or an array of them`, item.range);
    return item.members;
  });
}

const own = <T>(table: Readonly<Record<string, T>> | undefined, name: string): T | undefined =>
  table && Object.hasOwn(table, name) ? table[name] : undefined;

function body(node: JsonNode, layout: Layout): Body {
  const names = new Set<string>();
  const items = members(node, "a block's body").flatMap(({ key, value }): (Attribute | Block)[] => {
    const name = key.value;
    if (name === COMMENT) return [];
    const reading = own(layout.readings, name);
    const nested = reading ? undefined : (own(layout.blocks, name) ?? providedBlock(layout, name));
    if (nested) return blocks(value, name, nested, []);
    const { provided } = layout;
    const first = value.kind === "array" ? value.items[0] : value;
    if (provided && !reading && first?.kind === "object" && !provided.block?.attributes.has(name)) {
      const reason = provided.block
        ? `the schema of ${provided.what} has no argument or block "${name}" here`
        : `only the schema of ${provided.what} can tell whether "${name}" is a block, and it is not at hand; install the provider`;
      throw new HclError(reason, key.range);
    }
    if (names.has(name)) throw new HclError(`the argument "${name}" is already set`, key.range);
    names.add(name);
    const expression = jsonExpression(value, reading ?? layout.rest ?? "template");
    return [{ kind: "attribute", name, value: expression, comments: noComments, range: key.range }];
  });
  return { items, closingComments: [], range: node.range };
}

function blocks(node: JsonNode, type: string, layout: BlockLayout, labels: readonly string[]): Block[] {
  if (labels.length < layout.labels) {
    const named = members(node, `the level that names each ${type} block`);
    return named.flatMap(({ key, value }) => blocks(value, type, layout, [...labels, key.value]));
  }
  if (node.kind === "word" && node.text === "null") return [];
  return (node.kind === "array" ? node.items : [node]).map((item) => {
    const written = members(item, `a ${type} block`);
    const text = (name: string): string | undefined => {
      const value = written.find(({ key }) => key.value === name)?.value;
      return value?.kind === "string" ? value.value : undefined;
    };
    const inner = body(item, layout.body(labels, text("provider")));
    return { kind: "block", type, labels, body: inner, comments: commentsOf(text(COMMENT)), range: item.range };
  });
}

function commentsOf(text: string | undefined): Comments {
  return text ? { ...noComments, leading: text.split(/\r\n|[\r\n\u0085\u2028\u2029]/) } : noComments;
}
