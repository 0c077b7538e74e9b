import { isDeepStrictEqual } from "node:util";
import {
  type CheckpointResource,
  type SavedPlan,
  type Wire,
  withoutSecrets,
} from "@iac-interop/pulumi-adapter/internal/state";

/** A setting's meaning. Some of Pulumi's packages and plugins store whatever is not a string as JSON text. */
function meaning(wire: Wire | undefined, like: Wire): Wire {
  const plain = withoutSecrets(wire);
  if (typeof plain !== "string" || typeof withoutSecrets(like) === "string") return withoutEmpties(plain);
  try {
    return withoutEmpties(withoutSecrets(JSON.parse(plain) as Wire));
  } catch {
    return plain;
  }
}

function withoutEmpties(wire: Wire): Wire {
  if (Array.isArray(wire)) return wire.length > 0 ? wire.map(withoutEmpties) : null;
  if (typeof wire !== "object" || wire === null) return wire;
  const members = Object.entries(wire).map(([key, item]) => [key, withoutEmpties(item)] as const);
  return Object.fromEntries(members.filter(([, item]) => item !== null));
}

/**
 * The entries with each provider's settings in the form that its own package gives them, or undefined if they have it.
 * Only a dry run shows that form: the package adds defaults, and the plugin encodes the result. A setting of the source
 * that would get another value is left as it is, and so fails the checks.
 */
export function withPackageSettings(
  resources: readonly CheckpointResource[],
  plan: SavedPlan,
): CheckpointResource[] | undefined {
  const settled = resources.map((entry) => {
    const { steps = [], inputChanges = {} } = plan.get(entry.urn) ?? {};
    if (!entry.type.startsWith("pulumi:providers:") || !steps.includes("update")) return entry;
    const own = entry.inputs ?? {};
    const isSame = ([key, item]: [string, Wire]): boolean =>
      !Object.hasOwn(own, key) || isDeepStrictEqual(meaning(item, own[key]!), meaning(own[key], own[key]!));
    if (!Object.entries(inputChanges).every(isSame)) return entry;
    const all = Object.entries({ ...own, ...inputChanges });
    return { ...entry, inputs: Object.fromEntries(all.filter(([, item]) => item !== null)) };
  });
  return settled.some((entry, index) => entry !== resources[index]) ? settled : undefined;
}
