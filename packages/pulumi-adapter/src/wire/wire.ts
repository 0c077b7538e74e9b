/** A property value as Pulumi's engine sends it: JSON, in which some objects and strings have a meaning of their own. */
export type Wire = null | boolean | number | string | Wire[] | WireObject;
export interface WireObject {
  [key: string]: Wire;
}

export const SIGNATURE_KEY = "4dabf18193072939515e22adb298388d";
export const SECRET_SIGNATURE = "1b47061264138c4ac30d75fd1eb44270";

/** The only unknown that the Node SDK and checkpoints know. */
export const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
const unknowns = new Set<unknown>([
  UNKNOWN,
  "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
  "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
  "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
  "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
  "030794c1-ac77-496b-92df-f27374a8bd58",
  "e48ece36-62e2-4504-bad9-02848725956a",
]);

/** `{ [TYPE_KEY]: type, value }` is a value whose type its JSON does not imply. Pulumi hides `__` keys in diffs. */
export const TYPE_KEY = "__type";

export function isWireObject(wire: Wire | undefined): wire is WireObject {
  return typeof wire === "object" && wire !== null && !Array.isArray(wire);
}

export function isWireUnknown(wire: Wire | undefined): boolean {
  return unknowns.has(wire);
}

export function wireSecret(value: Wire): WireObject {
  return { [SIGNATURE_KEY]: SECRET_SIGNATURE, value };
}

export function isWireSecret(wire: Wire | undefined): wire is WireObject & { value: Wire } {
  return isWireObject(wire) && wire[SIGNATURE_KEY] === SECRET_SIGNATURE;
}

/** Takes off the envelopes around a value, and leaves those inside it. */
export function unwrapSecret(wire: Wire | undefined): Wire {
  return isWireSecret(wire) ? unwrapSecret(wire.value) : (wire ?? null);
}

/** `fromEntries` defines its keys, so `__proto__` is a key like any other. */
export function mapEntries(object: WireObject, map: (value: Wire, key: string) => Wire): WireObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));
}

export function withoutSecrets(wire: Wire | undefined): Wire {
  const plain = unwrapSecret(wire);
  if (Array.isArray(plain)) return plain.map(withoutSecrets);
  return isWireObject(plain) ? mapEntries(plain, withoutSecrets) : plain;
}

export function holdsSecret(wire: Wire | undefined): boolean {
  return typeof wire === "object" && wire !== null && (isWireSecret(wire) || Object.values(wire).some(holdsSecret));
}

// Some text would be dropped or misread by the engine or the Node SDK. It travels behind this prefix.
const ESCAPE = "iac-interop-escaped:";

export function escapeString(text: string): string {
  return unknowns.has(text) || text.startsWith(ESCAPE) ? ESCAPE + text : text;
}

export function escapeKey(key: string): string {
  const special = key === SIGNATURE_KEY || key === TYPE_KEY || key === "__proto__" || key === "hasOwnProperty";
  return special || key.startsWith("__pulumi") || key.startsWith(ESCAPE) ? ESCAPE + key : key;
}

export function unescapeText(text: string): string {
  return text.startsWith(ESCAPE) ? text.slice(ESCAPE.length) : text;
}
