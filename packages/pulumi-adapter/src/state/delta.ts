import { type Value, ValueError } from "@iac-interop/core-values";
import {
  atStep,
  markSecret,
  numberValue,
  objectValue,
  parseNumber,
  stringValue,
  tupleValue,
} from "@iac-interop/core-values/internal";
import { holdsSecret, isWireObject, type Wire, type WireObject, withoutSecrets } from "../wire/wire.ts";
import { type AssetText, elements, literal, members, opened, storedAsset } from "./bridged-document.ts";

/** The bridge's patch that turns a resource's outputs back into Terraform's attributes, with no schema. */
export const DELTA = "__pulumi_raw_state_delta";

/** The bridge's own keys, at any depth of an object. */
export const BRIDGE_KEYS: ReadonlySet<string> = new Set(["__meta", "__defaults", DELTA]);

const part = (wire: Wire | undefined, key: string): Wire | undefined =>
  isWireObject(wire) && Object.hasOwn(wire, key) ? wire[key] : undefined;

/** The name that a delta implies where it states none. */
export const snakeCase = (name: string): string =>
  name.replace(/[A-Z]/g, (letter, at) => (at === 0 ? "" : "_") + letter.toLowerCase());

function misfit(): never {
  throw new ValueError(
    "type",
    `the value does not fit ${DELTA}; if the state was edited by hand, take that key out of the resource's outputs`,
  );
}

function recoverObject(wire: WireObject, delta: Wire, assetText: AssetText): Value {
  const [deltas, ignored] = [part(delta, "ps"), part(delta, "ignored")];
  const own = Object.keys(wire).filter(
    (key) => !BRIDGE_KEYS.has(key) && !(Array.isArray(ignored) && ignored.includes(key)),
  );
  const omitted = Object.keys(isWireObject(deltas) ? deltas : {}).filter((key) => !Object.hasOwn(wire, key));
  return objectValue(
    [...own, ...omitted].map((key) => {
      const renamed = part(part(delta, "renamed"), key);
      const name = typeof renamed === "string" ? renamed : snakeCase(key);
      return [name, atStep(name, () => recover(part(wire, key) ?? null, part(deltas, key), assetText))];
    }),
  );
}

function recover(given: Wire, delta: Wire | undefined, assetText: AssetText): Value {
  const [replace, plural, map, object, array, asset, number] = [
    "replace",
    "plu",
    "map",
    "obj",
    "arr",
    "asset",
    "num",
  ].map((kind) => part(delta, kind));
  // The bridge makes every replacement secret, so only the output tells whether the value is.
  if (replace) return markSecret(literal(part(replace, "raw") ?? null), holdsSecret(given));
  return opened(given, (wire) => {
    if (plural) return tupleValue(wire === null ? [] : [atStep(0, () => recover(wire, part(plural, "i"), assetText))]);
    if (asset) {
      const rule = { kind: Number(part(asset, "kind") ?? 0), format: Number(part(asset, "archiveFormat") ?? 0) };
      return stringValue(assetText(storedAsset(wire) ?? misfit(), rule));
    }
    if (number) return numberValue((typeof wire === "string" ? parseNumber(wire) : undefined) ?? misfit());
    if (object) return isWireObject(wire) ? recoverObject(wire, object, assetText) : misfit();
    const inner = (item: Wire, key: string | number): Value =>
      recover(item, part(part(map ?? array, "el"), String(key)), assetText);
    if (map) return isWireObject(wire) ? members(wire, inner) : misfit();
    if (Array.isArray(wire)) return elements(wire, inner);
    return array || isWireObject(wire) ? misfit() : literal(wire);
  });
}

/** The document that the provider last returned, or undefined for outputs that have no delta. */
export function recoverByDelta(outputs: WireObject, assetText: AssetText): Value | undefined {
  if (outputs[DELTA] === undefined || outputs[DELTA] === null) return undefined;
  // An encrypted part of the delta would otherwise read as no delta at all.
  if (JSON.stringify(outputs[DELTA]).includes('"ciphertext":"'))
    throw new ValueError("secret", "its state is partly encrypted; export with --show-secrets");
  return recover(outputs, withoutSecrets(outputs[DELTA]), assetText);
}
