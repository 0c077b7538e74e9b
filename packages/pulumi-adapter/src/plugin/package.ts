// Pulumi's calls for a package as a whole: its configuration, its data sources and its schema.
import { configureProvider, type Provider, readData } from "@iac-interop/core-resources";
import { isKnown, type Value, ValueError } from "@iac-interop/core-values";
import { child, equals } from "@iac-interop/core-values/internal";
import { toInputs, withoutSecretNulls } from "../state/inputs.ts";
import type { PackageLayout } from "../state/layout.ts";
import { ENGINE_KEYS, withReserved } from "../state/reserved.ts";
import { fromProperties } from "../wire/decode.ts";
import { toProperties } from "../wire/encode.ts";
import type { WireObject } from "../wire/wire.ts";
import { type Diff, SAME } from "./diff.ts";
import { runner, type Warn } from "./report.ts";

function settings(inputs: WireObject, layout: PackageLayout): Value {
  return fromProperties(
    Object.fromEntries(Object.entries(inputs).filter(([key]) => !ENGINE_KEYS.includes(key))),
    layout.config,
  );
}

export function checkConfig(inputs: WireObject, layout: PackageLayout): WireObject {
  const own = Object.entries(inputs).filter(([key]) => ENGINE_KEYS.includes(key));
  return {
    ...toInputs(settings(inputs, layout), layout.schemas.provider.block, layout.config),
    ...Object.fromEntries(own),
  };
}

/** As in Terraform, no change to a provider's settings replaces a resource. */
export function diffConfig(oldInputs: WireObject, inputs: WireObject, layout: PackageLayout): Diff {
  const after = settings(inputs, layout);
  let before: Value;
  try {
    before = settings(oldInputs, layout);
  } catch (error) {
    // The old settings were for another version of the provider.
    if (error instanceof ValueError) return { action: "update", changes: [] };
    throw error;
  }
  const changes = [...layout.config.fields.values()].flatMap(({ terraform, name }) => {
    const [old, now] = [child(before, terraform)!, child(after, terraform)!];
    const kind = old.isNull ? "add" : now.isNull ? "delete" : "update";
    return isKnown(now) && equals(old, now) ? [] : [{ property: name, path: name, kind, replace: false } as const];
  });
  return changes.length > 0 ? { action: "update", changes } : SAME;
}

export async function configure(
  provider: Provider,
  layout: PackageLayout,
  inputs: WireObject,
  warn: Warn,
  urn: string,
): Promise<void> {
  await runner(warn, urn, layout.config)(configureProvider(provider, settings(inputs, layout)));
}

export async function invoke(
  provider: Provider,
  layout: PackageLayout,
  token: string,
  args: WireObject,
  warn: Warn,
): Promise<WireObject> {
  const { type, mapping } = layout.dataSources.byToken(token);
  const { value } = await runner(
    warn,
    "",
    mapping,
  )(readData(provider, { type, config: fromProperties(args, mapping) }));
  return withReserved(toProperties(withoutSecretNulls(value), mapping, "keep"), {});
}

/** As much of a package schema as `pulumi import` needs: which properties each resource has, and which are inputs. */
export function packageSchema({ name, schemas, resources }: PackageLayout, version: string): object {
  const any = { $ref: "pulumi.json#/Any" };
  const entries = Array.from(schemas.resources.keys(), (type) => {
    const { token, schema, mapping } = resources.byType(type);
    const fields = [...mapping.fields.values()].filter((field) => field.name !== "id");
    const inputs = fields.filter(({ terraform }) => {
      const attribute = schema.block.attributes.get(terraform);
      return !attribute || attribute.required || attribute.optional;
    });
    const [properties, inputProperties] = [fields, inputs].map((each) =>
      Object.fromEntries(each.map((field) => [field.name, any])),
    );
    return [token, { properties, inputProperties }];
  });
  return { name, version, meta: { moduleFormat: "(.*)(?:/[^/]*)" }, resources: Object.fromEntries(entries) };
}
