import type { Change } from "@iac-interop/core-resources";
import { isKnown, type Value } from "@iac-interop/core-values";
import { child, children, equals, formatPath, type Path, stepKey } from "@iac-interop/core-values/internal";
import { isZero, MIGRATED } from "../state/inputs.ts";
import type { Mapping } from "../state/mapping.ts";
import { propertyPath } from "../state/property-path.ts";
import { holdsSecret, type WireObject } from "../wire/wire.ts";

export interface PropertyChange {
  /** The top-level property, and the whole path in Pulumi's notation. */
  readonly property: string;
  readonly path: string;
  /** Pulumi shows a change by its new input. One that the provider makes has none, and would look like a delete. */
  readonly kind: "add" | "delete" | "update" | "by-provider";
  readonly replace: boolean;
}

export interface Diff {
  readonly action: "same" | "update" | "replace";
  readonly changes: readonly PropertyChange[];
}

export const SAME: Diff = { action: "same", changes: [] };

type Difference = readonly [path: Path, kind: PropertyChange["kind"]];

/** Whether two values can be told apart member by member. A secret's keys are secret, and a set has no positions. */
function comparable(before: Value, after: Value): boolean {
  if (before.secret || after.secret || before.type.kind !== after.type.kind || after.type.kind === "set") return false;
  if (before.data instanceof Map) return after.data instanceof Map;
  return Array.isArray(before.data) && Array.isArray(after.data) && before.data.length === after.data.length;
}

/** The differences at what `config` sets, or has stopped setting. */
function differences(
  before: Value | undefined,
  after: Value | undefined,
  config: Value | undefined,
  path: Path,
): Difference[] {
  if (before && after && isKnown(after) && equals(before, after)) return [];
  if (!after || after.isNull) return before && !before.isNull ? [[path, "delete"]] : [];
  if (!config || config.isNull) return [];
  if (!before || before.isNull) return [[path, "add"]];
  if (!comparable(before, after)) return [[path, "update"]];
  const steps = new Map([...children(before), ...children(after)].map(([step]) => [stepKey(step), step]));
  return [...steps.values()].flatMap((step) =>
    differences(child(before, step), child(after, step), child(config, step), [...path, step]),
  );
}

const overlap = (a: Path, b: Path): boolean => formatPath(a.slice(0, b.length)) === formatPath(b.slice(0, a.length));

export function diffOf({ action, prior, planned, config, replacePaths }: Change, mapping: Mapping): Diff {
  const before = prior!.value;
  if (action !== "replace" && equals(planned, before) && isKnown(planned)) return SAME;
  const found = children(before).flatMap(([name, item]) => {
    const [after, given] = [child(planned, name), child(config, name)];
    // Terraform's old SDK stores zero values for what is not set, and plans a new object without them.
    if (action === "replace" && isZero(item) && given?.isNull) return [];
    const inside = differences(item, after, given, [name]);
    // The input of a dynamic attribute may be wrapped with its type, and paths inside it would not be found.
    const whole = inside.length > 0 && mapping.fields.get(name as string)!.type.kind === "dynamic";
    return whole && inside[0]![0].length > 1 ? [[[name], "update"] as const] : inside;
  });
  // The cause of a change is always named, even if it is one that the provider made.
  const causes =
    replacePaths.length > 0 || found.length > 0 ? replacePaths : changedByProvider(before, planned, action);
  const unnamed = causes.filter((cause) => !found.some(([path]) => overlap(path, cause)));
  const changes = [...found, ...unnamed.map((cause): Difference => [cause.slice(0, 1), "by-provider"])].map(
    ([path, kind]) => ({
      property: propertyPath(path.slice(0, 1), mapping),
      path: propertyPath(path, mapping),
      kind,
      replace: replacePaths.some((cause) => overlap(path, cause)),
    }),
  );
  return { action: action === "replace" ? action : "update", changes };
}

function changedByProvider(before: Value, planned: Value, action: Change["action"]): Path[] {
  const changed = children(planned).filter(([name, item]) => !equals(item, child(before, name)!));
  return action === "replace" ? [] : changed.map(([name]) => [name]);
}

/** The top-level attributes that a change alters, or leaves unknown. */
export function changedAttributes({ prior, planned }: Change): string[] {
  const isSame = (name: string, item: Value): boolean =>
    !prior || (isKnown(item) && equals(item, child(prior.value, name)!));
  return children(planned).flatMap(([name, item]) => (isSame(name as string, item) ? [] : [name as string]));
}

/**
 * The engine shows only inputs that changed. These lines tell the rest: each value that the provider changes by itself,
 * as for `default_tags`, and each cause of a replacement that is not an input. `real` is the plan with no unknown input.
 */
export function unshownChanges(
  change: Change,
  real: Change,
  triggeredBy: readonly string[],
  mapping: Mapping,
): string[] {
  const { action, prior, planned, config, replacePaths } = change;
  const at = (value: Value, path: Path): Value | undefined =>
    path.reduce<Value | undefined>((parent, step) => parent && child(parent, step), value);
  const line = (path: Path): string =>
    `${propertyPath(path, mapping)}: ${String(at(prior!.value, path) ?? null)} => ${String(at(planned, path) ?? null)}`;
  if (action === "update") {
    const own = children(planned).filter(
      ([name, item]) => isKnown(item) && !item.isNull && child(config, name)?.isNull,
    );
    return own
      .flatMap(([name, item]) => differences(child(prior!.value, name), item, item, [name]))
      .map(([path]) => line(path));
  }
  if (action !== "replace") return [];
  const causes = [
    ...(prior!.status === "tainted" ? ["it is tainted"] : []),
    ...triggeredBy.map((name) => `its replacement trigger names ${name}, which changes`),
    ...replacePaths.flatMap((path) => {
      if (real.action !== "replace") return [`${propertyPath(path, mapping)} was not known when the update began`];
      return child(config, path[0]!)?.isNull ? [`the provider changes ${line(path)}`] : [];
    }),
  ];
  return causes.map((cause) => `It is replaced because ${cause}.`);
}

/** An input that has become secret makes an update, as in Terraform, so that its output is encrypted at once. */
export function secrecyDiff(
  oldInputs: WireObject,
  inputs: WireObject,
  outputs: WireObject,
  writeOnly: WireObject,
): Diff {
  const hidden = (name: string): boolean =>
    !(name in writeOnly) && holdsSecret(inputs[name]) && !holdsSecret(oldInputs[name]) && !holdsSecret(outputs[name]);
  const changes = (MIGRATED in oldInputs ? [] : Object.keys(inputs).filter(hidden)).map((property): PropertyChange => ({
    property,
    path: property,
    kind: "update",
    replace: false,
  }));
  return changes.length > 0 ? { action: "update", changes } : SAME;
}
