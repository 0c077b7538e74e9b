import { hasSecret, type Value } from "@iac-interop/core-values";
import {
  child,
  children,
  equals,
  formatNumber,
  formatPath,
  isPrimitiveType,
  type Num,
  type Path,
  stepKey,
  typeEquals,
} from "@iac-interop/core-values/internal";
import type { PlannedChange } from "@iac-interop/tf-bridge/internal";

export interface Leniency {
  /** One side went through JSON, which keeps no collection types, and holds a large number as text. */
  readonly untyped?: boolean;
  /** It is a plan, and what either side does not know yet matches anything. */
  readonly planned?: boolean;
}

function samePrimitive(expected: Value, actual: Value, { untyped }: Leniency): boolean {
  if (!untyped || expected.type.kind !== "number" || typeof actual.data !== "string") return equals(expected, actual);
  const text = formatNumber(expected.data as Num);
  const double = Number(text);
  return (
    actual.data === text &&
    (!Number.isFinite(double) || Math.abs(double) > Number.MAX_SAFE_INTEGER || formatNumber(double) !== text)
  );
}

/** The paths at which two values differ. A path stops at a secret, whose keys are secret too. */
export function differences(expected: Value, actual: Value, leniency: Leniency = {}, path: Path = []): Path[] {
  if (!expected.known || !actual.known) return leniency.planned ? [] : [path];
  const sameType = leniency.untyped || typeEquals(expected.type, actual.type);
  if (expected.isNull || actual.isNull) return expected.isNull === actual.isNull && sameType ? [] : [path];
  if (isPrimitiveType(expected.type) || isPrimitiveType(actual.type))
    return samePrimitive(expected, actual, leniency) ? [] : [path];
  if (Array.isArray(expected.data) !== Array.isArray(actual.data)) return [path];

  const [these, those] = [children(expected), children(actual)];
  const steps = new Map([...those, ...these].map(([step]) => [stepKey(step), step]));
  let found = [...steps.values()].flatMap((step) => {
    const [a, b] = [child(expected, step), child(actual, step)];
    return a && b ? differences(a, b, leniency, [...path, step]) : [[...path, step]];
  });
  if (found.length > 0 && (expected.type.kind === "set" || actual.type.kind === "set")) {
    const same = (a: Value, b: Value): boolean => differences(a, b, leniency).length === 0;
    const covered =
      these.every(([, a]) => those.some(([, b]) => same(a, b))) &&
      those.every(([, b]) => these.some(([, a]) => same(a, b)));
    found = covered && these.length === those.length ? [] : [path];
  }
  if (found.length === 0) return sameType ? [] : [path];
  return expected.secret || actual.secret ? [path] : found;
}

/** The paths of contents that are secret in `expected` and plain in `actual`. A null or an empty collection has none. */
export function madePlain(expected: Value, actual: Value, path: Path = []): Path[] {
  if (actual.secret || !actual.known || actual.isNull || !hasSecret(expected)) return [];
  if (isPrimitiveType(actual.type)) return [path];
  const found = children(actual).flatMap(([step]) => {
    const inner = child(expected, step);
    return inner ? madePlain(inner, child(actual, step)!, [...path, step]) : [];
  });
  return expected.secret && found.length > 0 ? [path] : found;
}

export const pathList = (paths: readonly Path[]): string[] => paths.map((path) => formatPath(path) || "its value");

/** Terraform plans an update when only marks change, and that touches nothing. */
export const isReal = ({ action, before, after }: PlannedChange): boolean =>
  action !== "no-op" && (action !== "update" || differences(before, after, { untyped: true }).length > 0);
