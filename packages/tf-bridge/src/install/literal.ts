import type { Body, Expression } from "@iac-interop/hcl";
import type { Block } from "@iac-interop/hcl/internal";

// The lock file and the CLI's configuration are HCL with nothing to evaluate.

export function blocksOf(body: Body, type: string): Block[] {
  return body.items.filter((item): item is Block => item.kind === "block" && item.type === type);
}

function expressionOf(body: Body, name: string): Expression | undefined {
  for (const item of body.items) if (item.kind === "attribute" && item.name === name) return item.value;
  return undefined;
}

export function stringOf(body: Body, name: string): string | undefined {
  const value = expressionOf(body, name);
  return value?.kind === "string" ? value.value : undefined;
}

export function stringsOf(body: Body, name: string): string[] {
  const list = expressionOf(body, name);
  return list?.kind === "tuple"
    ? list.items.flatMap(({ value }) => (value.kind === "string" ? [value.value] : []))
    : [];
}

export function stringMapOf(body: Body, name: string): Map<string, string> {
  const map = expressionOf(body, name);
  const items = map?.kind === "object" ? map.items : [];
  return new Map(
    items.flatMap(({ key, value }) =>
      key.kind === "string" && value.kind === "string" ? [[key.value, value.value]] : [],
    ),
  );
}

/** Only the parser loads, and only here, since a served provider and a host pay for it at each start. */
export async function parseHcl(text: string, file: string): Promise<Body> {
  return (await import("@iac-interop/hcl/internal/parse")).parseBody(text, file);
}
