import { unknown, ValueError, type Type, type Value } from "@iac-interop/core-values";
import {
  asElements,
  asEntries,
  boolType,
  dynamicType,
  formatNumber,
  fromJsWith,
  isFiniteNumber,
  listType,
  mapChildren,
  mapType,
  markSecret,
  numberType,
  stringType,
  unmark,
  walk,
  type Num,
} from "@iac-interop/core-values/internal";
import type { Expression } from "@iac-interop/hcl";
import * as hcl from "@iac-interop/hcl/internal/build";
import { corruptNumber, corruptText } from "./corruption.ts";
import { renderForeign } from "./foreign.ts";
import type { Context, Library } from "./library.ts";
import { renderPath } from "./path.ts";
import { renderOf, type Render } from "./token.ts";

/** The token behind each unknown that this package made. */
const origins = new WeakMap<Value, Render>();

function standIn(type: Type, render: Render, prefix?: string): Value {
  const value = unknown(type, prefix === undefined ? undefined : { notNull: true, prefix });
  origins.set(unmark(value), render);
  return value;
}

/** The Value of data. A token that is an object becomes an unknown; those inside strings and numbers stay there. */
export function capture(library: Library, data: unknown, type?: Type): Value {
  const value = fromJsWith(data, (js, wanted) => objectToken(library, js, wanted), type);
  walk(value, (node, path) => {
    const fault = faultOf(library, node);
    if (fault) throw new ValueError(node.known ? "inexact" : "unknown", fault, path);
  });
  return value;
}

function faultOf(library: Library, node: Value): string | undefined {
  const { data } = node;
  if (!node.known && !origins.has(unmark(node))) return "no token stands behind this unknown; get it from fromToken";
  if (typeof data === "string") return corruptText(data.replace(STRING_TOKEN, "\0"), numberToken(library));
  if (node.type.kind !== "number" || !node.known || node.isNull) return undefined;
  if (!isFiniteNumber(data as Num)) return "Terraform's JSON cannot hold an infinite number";
  return typeof data === "number" && !library.Token.isUnresolved(data) ? corruptNumber(data) : undefined;
}

function objectToken(library: Library, js: object, wanted: Type): Value | undefined {
  const { TerraformElement, Tokenization } = library;
  const typed = (claimed: Type, render: Render): Value => standIn(wanted.kind === "dynamic" ? claimed : wanted, render);
  const own = renderOf(js);
  if (own) return typed(dynamicType, own);
  if (TerraformElement.isTerraformElement(js)) {
    const value = typed(dynamicType, (context) => renderPath(library, js, [], context));
    return markSecret(value, js instanceof library.TerraformVariable && js.sensitive === true);
  }
  if (!library.Token.isUnresolved(js)) return undefined;
  const isNumberList = Array.isArray(js) && typeof js[0] === "number";
  const token = (isNumberList ? Tokenization.reverseNumberList(js) : Tokenization.reverse(js)[0])!;
  const members = { string: stringType, number: numberType, boolean: boolType };
  const [first] = token === js ? [] : Object.values(js);
  const element = first === library.Token.ANY_MAP_TOKEN_VALUE ? undefined : members[typeof first as "string"];
  const claimed = !element ? dynamicType : Array.isArray(js) ? listType(element) : mapType(element);
  return typed(claimed, (context) => renderForeign(library, token, context));
}

// cdktf's own way to split a string takes `${` and `}` for code, and overlooks number tokens.
const STRING_TOKEN = /\$\{TfToken\[[\w:.-]+\]\}/g;
const TOKEN = new RegExp(`(${STRING_TOKEN.source}|-8\\.\\d+e\\+298)`);

const numberToken = (library: Library) => (written: string) => library.Token.isUnresolved(Number(written));

/** A string's text, and the tokens in it. */
function pieces({ Tokenization }: Library, written: string): (string | object)[] {
  const found = written.split(TOKEN).map((piece, index) => {
    if (index % 2 === 0) return piece;
    return Tokenization.reverse(piece.startsWith("$") ? piece : Number(piece))[0] ?? piece;
  });
  return found.filter((piece) => piece !== "");
}

export const holdsToken = (library: Library, written: string): boolean =>
  pieces(library, written).some((piece) => typeof piece !== "string");

/** Makes an unknown of each string, number and object whose text or keys hold a token. */
export function exposeTokens(library: Library, value: Value): Value {
  const { data, type } = value;
  const hidden = (shown: Type, prefix?: string): Value =>
    markSecret(
      standIn(shown, (context) => renderValue(library, unmark(value), context), prefix),
      value.secret,
    );
  if (typeof data === "string" && holdsToken(library, data)) {
    const [first, second] = pieces(library, data);
    return hidden(type, second === undefined ? undefined : typeof first === "string" ? first : "");
  }
  if (typeof data === "number" && library.Token.isUnresolved(data)) return hidden(type);
  if (data instanceof Map && [...data.keys()].some((key: string) => holdsToken(library, key))) {
    return hidden(type.kind === "map" ? type : dynamicType);
  }
  return mapChildren(value, (child) => exposeTokens(library, child));
}

export function renderText(library: Library, written: string, context: Context): Expression {
  const parts = pieces(library, written).map((piece) =>
    typeof piece === "string" ? piece : renderForeign(library, piece, context),
  );
  // cdktf types an `fqn`, and much else, as a string. A token on its own keeps the type that it really has.
  return parts.length === 1 && typeof parts[0] !== "string" ? parts[0]! : hcl.template(parts);
}

/** An expression that gives this value, with its type and its secrecy. */
export function renderValue(library: Library, value: Value, context: Context): Expression {
  if (value.secret) return hcl.call("sensitive", renderValue(library, unmark(value), context));
  const { data, type } = value;
  if (!value.known) return origins.get(value)!(context);
  if (value.isNull) return hcl.typedNull(type);
  if (typeof data === "string") return renderText(library, data, context);
  if (typeof data === "boolean") return hcl.bool(data);
  if (type.kind === "number") {
    const token = typeof data === "number" && library.Tokenization.reverseNumber(data);
    return token ? renderForeign(library, token, context) : hcl.number(formatNumber(data as Num));
  }
  const inner = (child: Value): Expression => renderValue(library, child, context);
  const members = Array.isArray(data)
    ? asElements(value).map(inner)
    : Array.from(asEntries(value), ([key, child]) => [renderText(library, key, context), inner(child)] as const);
  const plain = Array.isArray(data) ? hcl.tuple(members as Expression[]) : hcl.object(members as []);
  if (type.kind === "tuple" || type.kind === "object") return plain;
  // With no member to take a type from, a collection takes that of the other arm.
  return members.length > 0 ? hcl.call(`to${type.kind}`, plain) : hcl.asType(plain, type);
}
