import type { Body, Expression } from "@iac-interop/hcl";
import { noComments, type Attribute, type Block } from "@iac-interop/hcl/internal";

// Nodes that stand in no file yet.

export const range = { file: "cdk.tf.json", line: 1, column: 1, start: 0, end: 0 };

export const text = (value: string): Expression => ({ kind: "string", value, heredoc: false, range });
export const yes: Expression = { kind: "bool", value: true, range };

export function call(name: string, ...args: Expression[]): Expression {
  return { kind: "call", name, args, expandFinal: false, range };
}

export function attribute(name: string, value: Expression): Attribute {
  return { kind: "attribute", name, value, comments: noComments, range };
}

export const body = (items: Body["items"]): Body => ({ items, closingComments: [], range });

export function block(type: string, labels: readonly string[], items: Body["items"]): Block {
  return { kind: "block", type, labels, body: body(items), comments: noComments, range };
}

export const nameOf = (item: Attribute | Block): string => (item.kind === "attribute" ? item.name : item.type);

/** The block with these arguments set, and without those that are undefined. */
export function withArguments(old: Block, changes: Readonly<Record<string, Expression | undefined>>): Block {
  const kept = old.body.items.filter((item) => !Object.hasOwn(changes, nameOf(item)));
  const added = Object.entries(changes).flatMap(([name, value]) => (value ? [attribute(name, value)] : []));
  return { ...old, body: body([...kept, ...added]) };
}

/** The block's address, as an expression writes it. */
export const addressOf = ({ type, labels }: Block): string =>
  (type === "resource" ? labels : [type, ...labels]).join(".");
