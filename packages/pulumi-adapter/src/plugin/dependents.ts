// Before it deletes a resource to replace it, Pulumi asks of each dependent whether it would be replaced if every
// property that came from that resource were unknown, and deletes those that would. Terraform knows more: that a name
// stays the same, or that only one field of a block is affected. This recovers as much as the values themselves tell.
import type { Change } from "@iac-interop/core-resources";
import { child, children, equals, type Value, walk } from "@iac-interop/core-values";
import { holdsText } from "../state/secrets.ts";
import {
  isWireObject,
  isWireSecret,
  isWireUnknown,
  mapEntries,
  TYPE_KEY,
  UNKNOWN,
  type Wire,
  type WireObject,
  wireSecret,
} from "../wire/wire.ts";

/** The strings of the resources that are being replaced. */
export interface Replacements {
  readonly changing: Set<string>;
  readonly staying: Set<string>;
}

export function noteReplacement(replacements: Replacements, { prior, planned }: Change): void {
  function note(before: Value, after: Value | undefined): void {
    if (after && equals(before, after)) {
      walk(before, ({ data }) => void (typeof data === "string" && data && replacements.staying.add(data)));
    } else if (typeof before.data === "string" && before.data) replacements.changing.add(before.data);
    else for (const [step, item] of children(before)) note(item, after && child(after, step));
  }
  note(prior!.value, planned);
}

/** One property, unknown only in the strings that hold something that changes. Undefined if its strings tell nothing. */
function narrow(input: Wire, { changing, staying }: Replacements): Wire | undefined {
  let recognised = false;
  function visit(wire: Wire): Wire {
    if (isWireSecret(wire)) return wireSecret(visit(wire.value));
    if (Array.isArray(wire)) return wire.map(visit);
    if (isWireObject(wire)) return mapEntries(wire, (item, key) => (key === TYPE_KEY ? item : visit(item)));
    if (typeof wire !== "string") return wire;
    // An id is often the name, and is unknown in the plan while the name stays. To answer "no" in doubt deletes
    // nothing: the dependent's own diff comes later, with its real inputs.
    const changes = [...changing].some((text) => !staying.has(text) && holdsText(wire, text));
    recognised ||= changes || [...staying].some((text) => holdsText(wire, text));
    return changes ? UNKNOWN : wire;
  }
  const narrowed = visit(input);
  return recognised ? narrowed : undefined;
}

/** The inputs of the engine's question, with no more unknown than needs to be. */
export function narrowUnknowns(inputs: WireObject, oldInputs: WireObject, replacements: Replacements): WireObject {
  return mapEntries(inputs, (wire, name) =>
    isWireUnknown(wire) ? (narrow(oldInputs[name] ?? null, replacements) ?? wire) : wire,
  );
}
