import { hasSecret, type Type, type Value } from "@iac-interop/core-values";
import {
  child,
  children,
  formatNumber,
  isCollectionType,
  isPrimitiveType,
  type NestedBlock,
  type Num,
  type Path,
  stepKey,
  stringValue,
} from "@iac-interop/core-values/internal";
import { type Expression, parseExpression } from "@iac-interop/hcl";
import type { Step } from "@iac-interop/hcl/internal";
import {
  asType,
  call,
  index,
  template as joined,
  nothing,
  object,
  range,
  step,
  text,
  tuple,
  typedNull,
} from "@iac-interop/hcl/internal/build";
import { madePlain } from "../../model/compare.ts";
import type { Referent, Referents } from "./references.ts";
import type { Variables } from "./variables.ts";

/** Where a value is written. */
export interface Place {
  /** What Terraform converts it to. Where that is dynamic, the expression must have the value's own type. */
  readonly type: Type;
  /** For a nested attribute, in which what is null can be left out. */
  readonly nested?: NestedBlock | undefined;
  /** For the name of a variable. */
  readonly label: string;
  /** Terraform hides it anyway. */
  readonly sensitive: boolean;
  /** Nothing else in its argument can explain the argument's dependencies. */
  readonly certain: boolean;
  readonly referents: Referents;
  readonly variables: Variables;
  /** Gets the address of each resource that is referred to. */
  readonly used: Set<string>;
}

/** `root`, and then each step of the path. With no root, the first step is a name by itself. */
export function traversal(root: Expression | undefined, path: Path): Expression {
  return path.reduce<Expression | undefined>((from, each): Expression => {
    const key = stepKey(each) as Step;
    if (!from) return { kind: "identifier", name: key as string, range };
    // A map's key is written as an index, even if it could be a name.
    return typeof each === "object" && typeof key === "string" ? index(from, text(key)) : step(from, key);
  }, root)!;
}

function refer({ resource, path }: Referent, { used }: Place): Expression {
  used.add(resource.address);
  return traversal(parseExpression(resource.address), path);
}

const hidden = (expression: Expression, needed: boolean): Expression =>
  needed ? call("sensitive", expression) : expression;

/** A piece of a text: what an attribute gave, text that is surely no secret, or text that may be one. */
type Piece = Referent | { readonly plain: string } | string;

const URL_WITH_PASSWORD = /^([a-z][a-z\d+.-]*:\/\/[^\s:/@]*:)(\S+)(@[^\s/?#@]+(?:\/[\w.-]*)?)(?=$|[?#])/;

/** Pulumi does not say which part of a secret text made it one. In a URL whose password is a known secret, the rest up to the query is none. */
function withPlainParts(whole: string, parts: readonly (string | Referent)[], { variables }: Place): Piece[] {
  const [, start = "", password = "", end = ""] = URL_WITH_PASSWORD.exec(whole) ?? [];
  const isKnown =
    variables.isSecretConfig(password) ||
    parts.some((part) => typeof part !== "string" && part.secret && part.value.data === password);
  if (!isKnown || variables.isSecretConfig(whole)) return [...parts];
  const cuts = [0, start.length, start.length + password.length, start.length + password.length + end.length, Infinity];
  let offset = 0;
  return parts.flatMap((part): Piece[] => {
    const at = offset;
    offset += typeof part === "string" ? part.length : (part.value.data as string).length;
    if (typeof part !== "string") return [part];
    const pieces = cuts.slice(1).map((cut, i) => part.slice(Math.max(0, cuts[i]! - at), Math.max(0, cut - at)));
    return pieces.flatMap((piece, i): Piece[] => (piece === "" ? [] : [i % 2 === 0 ? { plain: piece } : piece]));
  });
}

/** In a secret text, each piece that is more than punctuation stays secret, unless it is known to be plain. */
function template(pieces: readonly Piece[], secret: boolean, place: Place): Expression {
  const isSecret = (piece: Piece): boolean =>
    typeof piece === "string" ? secret && /[\p{L}\p{N}]|.{4}/su.test(piece) : "held" in piece && piece.held.secret;
  const parts = pieces.flatMap((piece) => {
    if (typeof piece !== "string")
      return "plain" in piece ? place.variables.withinText(piece.plain) : refer(piece, place);
    return isSecret(piece) ? place.variables.refer(stringValue(piece), place.label) : place.variables.withinText(piece);
  });
  return hidden(joined(parts), secret && !place.sensitive && !pieces.some(isSecret));
}

function members(value: Value, place: Place): Expression {
  const { type, nested, label } = place;
  const inner = children(value);
  const isRecord = nested !== undefined && type.kind === "object";
  const written = inner.flatMap(([step]): [string, Expression][] => {
    const [key, item] = [stepKey(step), child(value, step)!];
    if (isRecord && item.isNull) return [];
    const attribute = isRecord ? nested.block.attributes.get(key as string) : undefined;
    const declared = isCollectionType(type)
      ? type.element
      : type.kind === "object"
        ? type.attributes.get(key as string)!
        : type.kind === "tuple"
          ? type.elements[key as number]!
          : type;
    const below = {
      type: declared,
      nested: isRecord ? attribute?.nested : nested,
      label: typeof key === "string" ? `${label}_${key}` : label,
      sensitive: place.sensitive || attribute?.sensitive === true,
      certain: place.certain && inner.length === 1,
    };
    return [[String(key), expressionOf(item, { ...place, ...below })]];
  });
  const plain = Array.isArray(value.data) ? tuple(written.map(([, item]) => item)) : object(written);
  if (type.kind !== "dynamic" || !isCollectionType(value.type)) return plain;
  const converted = call(`to${value.type.kind}`, plain);
  return inner.length === 0 && value.type.element.kind !== "dynamic" ? asType(plain, value.type) : converted;
}

/** A value as HCL: a reference where one is inferred, a sensitive variable for a secret, and else a literal. */
export function expressionOf(value: Value, place: Place): Expression {
  const { data, secret } = value;
  if (value.isNull) return place.type.kind === "dynamic" ? typedNull(value.type) : nothing;
  const referent = place.referents.whole(value, place.certain);
  if (referent) return hidden(refer(referent, place), madePlain(value, referent.held).length > 0 && !place.sensitive);
  const configured = hasSecret(value) ? undefined : place.variables.fromConfig(value, place.label);
  if (configured) return configured;
  const found = typeof data === "string" ? place.referents.within(data, secret) : [];
  const parts = secret && typeof data === "string" ? withPlainParts(data, found, place) : found;
  if (parts.some((part) => typeof part !== "string") || (parts.length > 0 && !secret))
    return template(parts, secret, place);
  // The keys of a secret map are secret too. Those of a list or of the schema's objects are not.
  const isOpen = Array.isArray(data) ? data.length > 0 : place.type.kind === "object";
  if (secret && !isOpen) return place.variables.refer(value, place.label);
  if (typeof data === "string") return text(data);
  if (isPrimitiveType(value.type))
    return parseExpression(typeof data === "boolean" ? String(data) : formatNumber(data as Num));
  return members(value, place);
}
