import type { Value } from "@iac-interop/core-values";
import {
  child,
  children,
  isCollectionType,
  mapChildren,
  mapValue,
  markSecret,
  nullValue,
  objectValue,
  stepKey,
  type Block,
  type Path,
} from "@iac-interop/core-values/internal";
import { mapAttributes } from "./shape.ts";

export type IgnoreChanges = readonly Path[] | "all";

/** In a map, ignoring a key also ignores whether it is there. */
function keepKey(prior: Value, config: Value, key: string): Value {
  if (!config.known) return config;
  const entries = new Map(children(config).map(([step, item]) => [stepKey(step) as string, item]));
  const before = child(prior, key);
  if (before) entries.set(key, before);
  else if (!entries.delete(key)) return config;
  return markSecret(
    isCollectionType(config.type) ? mapValue(entries, config.type.element) : objectValue(entries),
    config.secret,
  );
}

function keepPath(prior: Value, config: Value, path: Path, depth: number): Value {
  if (depth === path.length) return prior;
  const key = stepKey(path[depth]!);
  if (depth === path.length - 1 && typeof key === "string") {
    if (config.type.kind === "map") return keepKey(prior, config, key);
    // Terraform takes a last index into anything else for the whole of that value.
    if (typeof path[depth] === "object") return prior;
  }
  const before = child(prior, key);
  if (!before || config.type.kind === "set") return config;
  return mapChildren(config, (item, step) => (stepKey(step) === key ? keepPath(before, item, path, depth + 1) : item));
}

/** A value with the prior one's parts at the ignored paths. A path that either lacks is skipped. */
export function keepIgnored(prior: Value, value: Value, ignored: IgnoreChanges): Value {
  if (prior.isNull) return value;
  return ignored === "all" ? prior : ignored.reduce((result, path) => keepPath(prior, result, path, 0), value);
}

/** The same for a configuration, which may not set what only the provider sets. */
export function configIgnoring(block: Block, prior: Value, config: Value, ignored: IgnoreChanges): Value {
  const kept = keepIgnored(prior, config, ignored);
  if (kept === config) return config;
  return mapAttributes(kept, block, (item, { type, computed, optional }) =>
    computed && !optional ? nullValue(type) : item,
  );
}
