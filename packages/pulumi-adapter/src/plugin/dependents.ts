// Before it deletes a resource to replace it, Pulumi asks of each dependent whether it would be replaced if every
// property that came from that resource were unknown, and deletes those that would. Terraform knows more: that a name
// stays the same, or that only one field of a block is affected. So only what is seen to change counts as unknown.
// A dependent that is spared wrongly is still replaced, later, by its own diff.
import type { Change } from "@iac-interop/core-resources/internal";
import type { Value } from "@iac-interop/core-values";
import { child, children, equals } from "@iac-interop/core-values/internal";
import { holdsText } from "../state/secrets.ts";
import { isWireObject, isWireSecret, isWireUnknown, mapEntries, TYPE_KEY, UNKNOWN } from "../wire/wire.ts";
import { type Wire, type WireObject, wireSecret } from "../wire/wire.ts";

/** The strings of an object that its replacement may not have. */
export function changingTexts({ prior, planned }: Change): string[] {
  function find(before: Value, after: Value | undefined): string[] {
    if (after && equals(before, after)) return [];
    if (typeof before.data === "string") return before.data ? [before.data] : [];
    return children(before).flatMap(([step, item]) => find(item, after && child(after, step)));
  }
  return find(prior!.value, planned);
}

/** The inputs of the engine's question, with the old value back wherever it holds none of the changing strings. */
export function narrowUnknowns(inputs: WireObject, oldInputs: WireObject, changing: readonly string[]): WireObject {
  function narrow(wire: Wire): Wire {
    if (isWireSecret(wire)) return wireSecret(narrow(wire.value));
    if (Array.isArray(wire)) return wire.map(narrow);
    if (isWireObject(wire)) return mapEntries(wire, (item, key) => (key === TYPE_KEY ? item : narrow(item)));
    return typeof wire === "string" && changing.some((text) => holdsText(wire, text)) ? UNKNOWN : wire;
  }
  return mapEntries(inputs, (wire, name) => (isWireUnknown(wire) ? narrow(oldInputs[name] ?? null) : wire));
}
