import { ValueError } from "./error.ts";
import { formatNumber, type Num } from "./number/number.ts";
import type { PathStep } from "./path.ts";
import { boolType, dynamicType, numberType, plainType, stringType, type Type } from "./type.ts";

export interface Bound {
  readonly value: Num;
  readonly inclusive: boolean;
}

/** What is already certain about an unknown value. */
export interface Refinements {
  readonly notNull?: boolean;
  readonly prefix?: string;
  readonly min?: Bound;
  readonly max?: Bound;
  readonly minLength?: number;
  readonly maxLength?: number;
}

/**
 * A value's contents: an array for a list, set or tuple, and a Map in key order for a map or object.
 * It is null for a null, and undefined for an unknown.
 */
export type Data = undefined | null | string | boolean | Num | readonly Value[] | ReadonlyMap<string, Value>;

/** An immutable value with its exact type. The three flags describe this node, and not what is inside it. */
export interface Value {
  readonly type: Type;
  /** For adapters. It gives a secret's contents too, so whoever reads it must carry the mark. */
  readonly data: Data;
  readonly secret: boolean;
  readonly known: boolean;
  readonly isNull: boolean;
  /** Only an unknown has them. */
  readonly refinements: Refinements | undefined;
  toString(): string;
  toJSON(): unknown;
}

const BRAND = Symbol.for("iac-interop.Value");
const HIDDEN = "[secret]";
const UNKNOWN = "[unknown]";

abstract class Node implements Value {
  abstract readonly type: Type;
  abstract readonly data: Data;

  get secret(): boolean {
    return false;
  }
  get known(): boolean {
    return this.data !== undefined;
  }
  get isNull(): boolean {
    return this.data === null;
  }
  get refinements(): Refinements | undefined {
    return undefined;
  }
  get [BRAND](): true {
    return true;
  }

  toString(): string {
    const { data } = this;
    if (this.secret) return HIDDEN;
    if (data === undefined) return UNKNOWN;
    if (Array.isArray(data)) return `[${data.join(", ")}]`;
    if (data instanceof Map)
      return `{${[...data].map(([key, item]) => `${JSON.stringify(key)} = ${item}`).join(", ")}}`;
    return this.type.kind === "number" && data !== null ? formatNumber(data as Num) : JSON.stringify(data);
  }

  toJSON(): unknown {
    const { data } = this;
    if (this.secret) return HIDDEN;
    if (data === undefined) return UNKNOWN;
    if (data instanceof Map) return Object.fromEntries(data);
    return data !== null && this.type.kind === "number" && !Number.isFinite(data) ? formatNumber(data as Num) : data;
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }
}

class Plain extends Node {
  // Declared, not defined: the codecs make millions of these, and a field definition would be a second store.
  declare readonly type: Type;
  declare readonly data: Data;

  constructor(type: Type, data: Data) {
    super();
    this.type = type;
    this.data = data;
  }
}

class Unknown extends Plain {
  readonly certain: Refinements;

  constructor(type: Type, refinements: Refinements) {
    super(type, undefined);
    this.certain = refinements;
  }
  override get refinements(): Refinements {
    return this.certain;
  }
}

/** Its contents are private, so that no printer or copier that walks properties can reach them. */
class Secret extends Node {
  readonly #inner: Value;

  constructor(inner: Value) {
    super();
    this.#inner = inner;
  }
  get type(): Type {
    return this.#inner.type;
  }
  get data(): Data {
    return this.#inner.data;
  }
  override get secret(): boolean {
    return true;
  }
  override get refinements(): Refinements | undefined {
    return this.#inner.refinements;
  }
  unmarked(): Value {
    return this.#inner;
  }
}

/** True for a Value of this or any other installed copy of the package. */
export function isValue(other: unknown): other is Value {
  return typeof other === "object" && other !== null && BRAND in other;
}

/**
 * A value from parts that the caller has already checked, for codecs. The type is plain and fits the data, a Map is
 * in key order, and a set goes through `setValue` instead.
 */
export function makeValue(type: Type, data: Exclude<Data, undefined>): Value {
  return new Plain(type, data);
}

export function makeUnknown(type: Type, refinements: Refinements): Value {
  return new Unknown(type, refinements);
}

const TRUE = new Plain(boolType, true);
const FALSE = new Plain(boolType, false);

export const stringValue = (text: string): Value => new Plain(stringType, text);
export const boolValue = (flag: boolean): Value => (flag ? TRUE : FALSE);
export const nullValue = (type: Type = dynamicType): Value => new Plain(plainType(type), null);

export function numberValue(n: Num): Value {
  if (n !== n) throw new ValueError("inexact", "NaN is not a number that Terraform can hold");
  return new Plain(numberType, n);
}

export function typeOf(value: Value): Type {
  return value.type;
}

/** The value with a secret mark on its top node, if `when` holds. */
export function markSecret(value: Value, when = true): Value {
  return when && !value.secret ? new Secret(value) : value;
}

/** The value without the mark on its top node: the very Value that was marked. Marks inside it stay. */
export function unmark(value: Value): Value {
  return value.secret ? (value as Secret).unmarked() : value;
}

function contents(value: Value, fits: boolean, wanted: string): Data {
  if (!value.known) throw new ValueError("unknown", `${wanted} is needed, and this value is not known yet`);
  if (value.isNull || !fits)
    throw new ValueError(
      "type",
      `${wanted} is needed, not ${value.isNull ? "null" : `a value of type ${value.type.kind}`}`,
    );
  return value.data;
}

// Typed reads of `data`. Like it, they see through a mark.
export const asString = (value: Value): string => contents(value, value.type.kind === "string", "a string") as string;
export const asNumber = (value: Value): Num => contents(value, value.type.kind === "number", "a number") as Num;
export const asBool = (value: Value): boolean => contents(value, value.type.kind === "bool", "a bool") as boolean;

export function asElements(value: Value): readonly Value[] {
  return contents(value, Array.isArray(value.data), "a list, set or tuple") as readonly Value[];
}

export function asEntries(value: Value): ReadonlyMap<string, Value> {
  return contents(value, value.data instanceof Map, "a map or object") as ReadonlyMap<string, Value>;
}

/** The values directly inside this one, each with its step. They do not carry this one's mark. */
export function children(value: Value): [PathStep, Value][] {
  const { data } = value;
  if (Array.isArray(data)) return data.map((item: Value, index) => [index, item]);
  if (!(data instanceof Map)) return [];
  return value.type.kind === "map" ? [...data].map(([key, item]) => [{ key }, item]) : [...data];
}

/** Whether this value or any inside it passes the test. */
export function someValue(value: Value, test: (node: Value) => boolean): boolean {
  if (test(value)) return true;
  const { data } = value;
  if (typeof data !== "object" || data === null) return false;
  // A loop for each kind, since one over both is several times slower.
  if (Array.isArray(data)) {
    for (const item of data as Value[]) if (someValue(item, test)) return true;
  } else if (data instanceof Map) {
    for (const item of (data as Map<string, Value>).values()) if (someValue(item, test)) return true;
  }
  return false;
}

/** Whether this value itself is marked. `hasSecret` and `secretPaths` look inside it too. */
export const isSecret = (value: Value): boolean => value.secret;
export const hasSecret = (value: Value): boolean => someValue(value, isSecret);

const isUnknown = (value: Value): boolean => value.data === undefined;

/** Whether this value and everything inside it is known. */
export const isKnown = (value: Value): boolean => !someValue(value, isUnknown);
