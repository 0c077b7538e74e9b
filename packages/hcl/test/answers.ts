import { readFileSync } from "node:fs";
import { hasSecret, reveal, type Type } from "@iac-interop/core-values";
import { stringifyJson, valueToJson } from "@iac-interop/core-values/internal";
import { evaluate, HclError, parseExpression } from "../src/index.ts";
import type { Scope } from "../src/internal.ts";

export function typeJson(type: Type): unknown {
  if (type.kind === "tuple") return ["tuple", type.elements.map(typeJson)];
  if (type.kind === "object")
    return ["object", Object.fromEntries([...type.attributes].map(([k, t]) => [k, typeJson(t)]))];
  return "element" in type ? [type.kind, typeJson(type.element)] : type.kind;
}

export function readRows(url: URL) {
  return readFileSync(url, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** What OpenTofu said for a row of a vector file. */
export function expected({ error, type, json, sensitive }) {
  return error ? { error } : { type, json, sensitive };
}

/** What the evaluator says, in the same form. */
export function answer(text: string, scope?: Scope) {
  try {
    const value = evaluate(parseExpression(text), scope);
    return { type: typeJson(value.type), json: stringifyJson(valueToJson(reveal(value))), sensitive: hasSecret(value) };
  } catch (error) {
    if (error instanceof HclError) return { error: true };
    throw error;
  }
}
