// A document is a value as Terraform's state file holds it: plain JSON, with `{value, type}` around a dynamic value.
import { convert, reveal, toJs, type Type, type Value, ValueError } from "@iac-interop/core-values";
import {
  atStep,
  boolValue,
  children,
  describeType,
  dynamicType,
  isCollectionType,
  isPrimitiveType,
  listValue,
  mapValue,
  markSecret,
  nullValue,
  numberValue,
  objectValue,
  setValue,
  stepKey,
  stringValue,
  tupleValue,
  typeFromJson,
} from "@iac-interop/core-values/internal";
import { ARCHIVE_SIGNATURE, ASSET_SIGNATURE } from "../wire/assets.ts";
import { keepingMark } from "../wire/conform.ts";
import { memberType } from "../wire/encode.ts";
import { isWireObject, isWireSecret, isWireUnknown, SIGNATURE_KEY, type Wire, type WireObject } from "../wire/wire.ts";
import type { AssetRule } from "./mapping.ts";

/** An asset or an archive, as state holds it. It has one of `text`, `path`, `uri` and `assets`, or none if it is empty. */
export interface StoredAsset {
  readonly archive: boolean;
  readonly hash: string | undefined;
  readonly text: string | undefined;
  readonly path: string | undefined;
  readonly uri: string | undefined;
  readonly assets: ReadonlyMap<string, StoredAsset> | undefined;
}

/** Gives the text that the Terraform attribute holds for an asset: a file's path, or the contents. */
export type AssetText = (asset: StoredAsset, rule: AssetRule) => string;

export function storedAsset(wire: Wire | undefined): StoredAsset | undefined {
  if (!isWireObject(wire)) return undefined;
  const archive = wire[SIGNATURE_KEY] === ARCHIVE_SIGNATURE;
  if (!archive && wire[SIGNATURE_KEY] !== ASSET_SIGNATURE) return undefined;
  const [hash, text, path, uri] = [wire.hash, wire.text, wire.path, wire.uri].map((each) =>
    typeof each === "string" && each !== "" ? each : undefined,
  );
  const members = Object.entries(isWireObject(wire.assets) ? wire.assets : {}).flatMap(([name, each]) => {
    const inner = storedAsset(each);
    return inner ? [[name, inner] as const] : [];
  });
  return { archive, hash, text, path, uri, assets: isWireObject(wire.assets) ? new Map(members) : undefined };
}

/** Whether the provider is given the contents, and not a file. */
export const takesContents = ({ kind }: AssetRule): boolean => kind === 1 || kind === 3;

/** What can be told with no file read or written. */
export const statedAssetText: AssetText = (asset, rule) => {
  const stated = takesContents(rule) ? asset.text : asset.path;
  if (stated !== undefined) return stated;
  throw new ValueError("missing", `this asset does not state its ${takesContents(rule) ? "text" : "path"}`);
};

/** Works on what is inside any secret envelope, and marks the result. An error does not name a secret's keys. */
export function opened(wire: Wire, work: (plain: Wire) => Value): Value {
  if (!isWireSecret(wire)) return work(wire);
  if ("ciphertext" in wire) throw new ValueError("secret", "this secret is encrypted; export with --show-secrets");
  return keepingMark(markSecret(nullValue()), () => opened(wire.value ?? null, work));
}

export function members(wire: WireObject, each: (item: Wire, key: string) => Value): Value {
  return objectValue(Object.entries(wire).map(([key, item]) => [key, atStep(key, () => each(item, key))]));
}

export function elements(wire: readonly Wire[], each: (item: Wire, index: number) => Value): Value {
  return tupleValue(wire.map((item, index) => atStep(index, () => each(item, index))));
}

/** A property value with the types that JSON implies. The bridge escapes nothing, so this is not `fromWire`. */
export function literal(given: Wire): Value {
  return opened(given, (wire) => {
    if (wire === null) return nullValue();
    if (typeof wire === "boolean") return boolValue(wire);
    if (isWireUnknown(wire)) throw new ValueError("unknown", "the update that was to give this value did not finish");
    if (typeof wire === "string") return stringValue(wire);
    if (Array.isArray(wire)) return elements(wire, literal);
    if (typeof wire === "number") {
      if (Math.abs(wire) <= Number.MAX_SAFE_INTEGER) return numberValue(wire);
      throw new ValueError(
        "inexact",
        "Pulumi may have rounded this number; write the exact one as a string in an export of the stack",
      );
    }
    if (SIGNATURE_KEY in wire)
      throw new ValueError("type", "Terraform has no value for this asset, archive or resource");
    return members(wire, literal);
  });
}

/** A document as a value of its schema's type. An attribute that it lacks is null, and one that the type lacks an error. */
export function fromDocument(document: Value, type: Type): Value {
  return keepingMark(document, (plain) => {
    const { data } = plain;
    if (plain.isNull) return nullValue(type);
    if (type.kind === "dynamic") {
      const [value, own] = ["value", "type"].map((key) => (data instanceof Map ? (data.get(key) as Value) : undefined));
      if (!value || !own) throw new ValueError("type", "a dynamic value needs its type");
      return fromDocument(value, typeFromJson(toJs(reveal(own))));
    }
    if (isPrimitiveType(type)) return convert(plain, type);
    const keyed = type.kind === "object" || type.kind === "map";
    if (!(keyed ? data instanceof Map : Array.isArray(data)))
      throw new ValueError("type", `${describeType(type)} is needed, not ${describeType(plain.type)}`);
    const found = children(plain).flatMap(([step, item]): [string, Value][] => {
      const inner = memberType(type, stepKey(step)) as Type | undefined;
      if (inner) return [[stepKey(step) as string, atStep(step, () => fromDocument(item, inner))]];
      if (item.isNull) return [];
      throw new ValueError("type", "the provider has no such attribute", [step]);
    });
    if (type.kind === "object") {
      const absent = Array.from(type.attributes, ([name, inner]) => [name, nullValue(inner)] as const);
      return objectValue(new Map([...absent, ...found]));
    }
    const items = found.map(([, item]) => item);
    if (!isCollectionType(type)) return tupleValue(items);
    const element = items.find((item) => item.type !== dynamicType)?.type ?? type.element;
    return keyed ? mapValue(found, element) : (type.kind === "set" ? setValue : listValue)(items, element);
  });
}
