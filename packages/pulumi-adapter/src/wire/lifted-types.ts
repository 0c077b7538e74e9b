// Outputs hold a dynamic value as plain JSON, as the bridge does. The types that JSON cannot imply are kept beside them.
import {
  isWireObject,
  isWireSecret,
  mapEntries,
  TYPE_KEY,
  unwrapSecret,
  type Wire,
  type WireObject,
  wireSecret,
} from "./wire.ts";

type Step = string | number;
/** A path among the outputs, and the JSON text of the type there. */
export type LiftedType = readonly [path: readonly Step[], type: string];

export function liftTypes(properties: WireObject): { plain: WireObject; types: LiftedType[]; secret: boolean } {
  const types: LiftedType[] = [];
  let secret = false;
  function lift(wire: Wire, path: Step[], inSecret: boolean): Wire {
    if (isWireSecret(wire)) return wireSecret(lift(wire.value, path, true));
    if (Array.isArray(wire)) return wire.map((item, index) => lift(item, [...path, index], inSecret));
    if (!isWireObject(wire)) return wire;
    if (!(TYPE_KEY in wire)) return mapEntries(wire, (item, key) => lift(item, [...path, key], inSecret));
    types.push([path, unwrapSecret(wire[TYPE_KEY]) as string]);
    secret ||= inSecret || isWireSecret(wire[TYPE_KEY]);
    return wire.value ?? null;
  }
  return { plain: lift(properties, [], false) as WireObject, types, secret };
}

export function restoreTypes(wire: Wire, types: readonly LiftedType[], depth = 0): Wire {
  if (types.length === 0) return wire;
  const own = types.find(([path]) => path.length === depth);
  if (own) return { [TYPE_KEY]: own[1], value: wire };
  if (isWireSecret(wire)) return wireSecret(restoreTypes(wire.value, types, depth));
  const byStep = new Map<Step, LiftedType[]>();
  for (const type of types) {
    const step = type[0][depth]!;
    if (!byStep.get(step)?.push(type)) byStep.set(step, [type]);
  }
  const below = (item: Wire, step: Step): Wire => restoreTypes(item, byStep.get(step) ?? [], depth + 1);
  if (Array.isArray(wire)) return wire.map(below);
  return isWireObject(wire) ? mapEntries(wire, below) : wire;
}
