// Before the engine deletes a resource to replace it, it asks of each dependent whether that will be replaced too, and
// deletes those first. Its question has only the dependent's old inputs, so the answer comes from the program's new
// ones. A wrong "yes" would delete what Terraform keeps. After a wrong "no" the dependent is still replaced, later.
import { isDeepStrictEqual } from "node:util";
import type { Change } from "@iac-interop/core-resources";
import { type Forecast, storedDeclaration } from "../state/declaration.ts";
import { isWireObject, isWireUnknown, mapEntries, unwrapSecret, type Wire, type WireObject } from "../wire/wire.ts";
import { type Call, plan, priorObject, report } from "./call.ts";

/** A forecast input, with the old value wherever the program cannot tell the new one. */
function settled(foreseen: Wire, certain: Wire | undefined, stored: Wire | undefined): Wire {
  if (isDeepStrictEqual(foreseen, certain)) return foreseen;
  const old = unwrapSecret(stored);
  const member = (of: Wire | undefined, key: string | number): Wire | undefined => (of as WireObject | null)?.[key];
  const inside = (item: Wire, key: string | number): Wire => settled(item, member(certain, key), member(old, key));
  if (isWireUnknown(foreseen) || typeof foreseen !== "object" || foreseen === null) return old;
  return isWireObject(foreseen) ? mapEntries(foreseen, inside) : foreseen.map(inside);
}

function foreseenChange(call: Call, { inputs, certain, ignoreChanges, triggeredBy }: Forecast): Promise<Change> {
  const foreseen = mapEntries(inputs, (wire, key) => settled(wire, certain[key], call.oldInputs[key]));
  const given = storedDeclaration(call.oldInputs)?.transformed ? call.oldInputs : foreseen;
  const ignoring = { ...call, ignoreChanges: [...call.ignoreChanges, ...ignoreChanges] };
  return plan(ignoring, given, priorObject(call), triggeredBy.length > 0);
}

/** Whether Terraform would delete this dependent. If it would replace it, the program is told of that plan. */
export async function goesFirst(call: Call): Promise<boolean> {
  const forecast = await call.program.forecast(call.name);
  if (forecast === undefined || forecast === "removed") return forecast === "removed";
  // Inputs that are part old and part new need not be valid. The dependent's own turn reports a real fault.
  const change = await Promise.resolve()
    .then(() => foreseenChange(call, forecast))
    .catch(() => undefined);
  if (change?.action !== "replace") return false;
  if (forecast.isProtected)
    throw new Error(
      `${call.name.name} is protected, and this update would replace it. Take its \`protect\` off first.`,
    );
  await report(call, "replace", change);
  return true;
}
