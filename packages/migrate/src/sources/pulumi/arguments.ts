import { type Provider, ProviderError, validateResource } from "@iac-interop/core-resources";
import { formatDiagnostic } from "@iac-interop/core-resources/internal";
import type { Value } from "@iac-interop/core-values";
import { type Block, child, children, mapChildren, nullValue, stepKey } from "@iac-interop/core-values/internal";
import { configOf, mapAttributes } from "@iac-interop/pulumi-adapter/internal/state";

const without = (config: Value, name: string): Value =>
  mapChildren(config, (item, step) => (step === name ? nullValue(item.type) : item));

/** The arguments to write, from the program's inputs. Those of an imported resource may hold too much, or too little. */
export function argumentsOf(inputs: Value, state: Value, block: Block): Value {
  // The aws provider merges `tags_all` itself, and Pulumi's plugin stores the result among the inputs.
  const derived = [block.attributes.get("id"), block.attributes.get("tags_all")].filter((each) => each?.computed);
  const settable = mapAttributes(inputs, block, (item, attribute) =>
    attribute.required || (attribute.optional && !derived.includes(attribute)) ? item : nullValue(item.type),
  );
  const lacksRequired = [...block.attributes].some(([name, { required }]) => required && child(settable, name)!.isNull);
  if (!lacksRequired) return settable;
  const implied = without(configOf(state, block), "tags_all");
  const isUnset = (item: Value): boolean => item.isNull || (item.data instanceof Array && children(item).length === 0);
  return mapChildren(settable, (item, name) => (isUnset(item) ? child(implied, name)! : item));
}

/**
 * Takes out the arguments that the provider rejects and does not need: those that it computes when they are not set.
 * An import records both of two that conflict, such as a subnet's zone by name and by id. It gives what is still wrong.
 */
export async function validated(
  provider: Provider,
  type: string,
  config: Value,
  block: Block,
): Promise<{ config: Value; faults: string[] }> {
  try {
    await validateResource(provider, { type, config });
    return { config, faults: [] };
  } catch (error) {
    if (!(error instanceof ProviderError)) throw error;
    const errors = error.diagnostics.filter(({ severity }) => severity === "error");
    const isSpare = (name: string): boolean => {
      const item = child(config, name);
      const { optional, computed } = block.attributes.get(name) ?? {};
      return Boolean(optional && item && !item.isNull && (computed || !item.data));
    };
    const named = errors.flatMap(({ path = [] }) => (path.length === 1 ? [String(stepKey(path[0]!))] : []));
    // Of two that conflict, the longer name is the less usual one: `name_prefix`, `availability_zone_id`.
    const [spare] = named.filter(isSpare).sort((a, b) => b.length - a.length || a.localeCompare(b));
    if (spare === undefined) return { config, faults: errors.map(formatDiagnostic) };
    return validated(provider, type, without(config, spare), block);
  }
}
