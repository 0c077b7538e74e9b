import { redactText, secretTexts } from "@iac-interop/core-resources/internal";
import { hasSecret, isKnown, toJs, type Value } from "@iac-interop/core-values";
import { objectValue } from "@iac-interop/core-values/internal";
import * as pulumi from "@pulumi/pulumi";
import type { FieldMapping, Mapping } from "../state/mapping.ts";
import { readReserved, RESERVED } from "../state/reserved.ts";
import { toBridgeProperties } from "../wire/bridged.ts";
import { toTerraformForm } from "../wire/conform.ts";
import { toProperties } from "../wire/encode.ts";
import { escapeKey, type WireObject } from "../wire/wire.ts";
import { resolveInput } from "./inputs.ts";
import { makeOutput, type OutputParts, readOutput } from "./outputs.ts";
import { decodeAttribute, explain, toPulumiForm } from "./properties.ts";
import { decodeBridged, once } from "./reading.ts";
import { ATTRIBUTES, type MappedType, PLANNED } from "./resource.ts";

/** The resources in a `dependsOn`, which may be nested in arrays, Promises and Outputs. */
async function listed(dependsOn: unknown): Promise<pulumi.Resource[]> {
  if (pulumi.Resource.isInstance(dependsOn)) return [dependsOn];
  if (Array.isArray(dependsOn)) return (await Promise.all(dependsOn.map(listed))).flat();
  if (dependsOn instanceof Promise) return listed(await dependsOn);
  if (!pulumi.Output.isInstance(dependsOn)) return [];
  const { js, resources } = await readOutput(dependsOn);
  return [...resources, ...(await listed(js))];
}

/** Waits for resources, and for those in components. It tells whether a preview has one of these changes planned. */
async function pending(resources: Iterable<pulumi.Resource>, changes: readonly string[]): Promise<boolean> {
  const answers = Array.from(resources, async (resource): Promise<boolean> => {
    if (PLANNED in resource) return changes.includes(await (resource[PLANNED] as () => Promise<string>)());
    if (!pulumi.ComponentResource.isInstance(resource)) return false;
    await readOutput(resource.urn);
    return pending((resource as { __childResources?: Set<pulumi.Resource> }).__childResources ?? [], changes);
  });
  return (await Promise.all(answers)).includes(true);
}

/** A data source's result as a program sees it. */
export function resultOf(mapping: Mapping, attribute: (field: FieldMapping) => Value): object {
  const values = Array.from(mapping.fields.values(), (field) => [field, attribute(field)] as const);
  const result = toJs(objectValue(values.map(([field, value]) => [field.name, toPulumiForm(value, field)]))) as object;
  const attributes = once(() => toJs(objectValue(values.map(([field, value]) => [field.terraform, value]))));
  return Object.defineProperty(result, ATTRIBUTES, { value: attributes });
}

function decodeResult(properties: Record<string, unknown>, { mapping, bridged }: Omit<MappedType, "token">): object {
  if (bridged) return resultOf(mapping, (field) => decodeBridged(properties[field.name], field));
  const reserved = readReserved(properties[RESERVED] as never);
  return resultOf(mapping, (field) =>
    decodeAttribute({ js: properties[escapeKey(field.name)], known: true, secret: false }, field, reserved),
  );
}

async function read(
  { token, mapping, packageRef, bridged }: MappedType,
  args: object,
  opts: pulumi.InvokeOutputOptions,
): Promise<OutputParts> {
  let config: Value;
  let wire: WireObject;
  let dependencies: ReadonlySet<pulumi.Resource>;
  try {
    const resolved = await resolveInput(args);
    [config, dependencies] = [toTerraformForm(resolved.value, mapping), resolved.dependencies];
    wire = (bridged ? toBridgeProperties : toProperties)(config, mapping);
  } catch (error) {
    throw explain(error, token);
  }
  const explicit = await listed(opts.dependsOn);
  const resources = [...dependencies, ...explicit];
  const later = { js: undefined, known: false, secret: hasSecret(config), resources };
  // As in Terraform, any change to what it is told to wait for puts off the read.
  const waits = await Promise.all([pending(dependencies, ["create"]), pending(explicit, ["create", "update"])]);
  if (waits.includes(true) || !isKnown(config)) return later;

  const call = pulumi.runtime.invokeOutput(token, wire, { ...opts, dependsOn: resources }, packageRef);
  // The SDK sends no secret marks with a call, so the plugin cannot keep them out of its errors.
  const { js, known, secret } = await readOutput(recovering(call, config));
  const properties = (js ?? {}) as Record<string, unknown>;
  // The engine gives an empty result while the provider's own settings are unknown.
  if (!known || Object.keys(properties).length === 0) return later;
  return {
    js: decodeResult(properties, { mapping, bridged }),
    known: true,
    secret: secret || (bridged === true && later.secret),
    resources,
  };
}

function recovering(call: pulumi.Output<unknown>, config: Value): pulumi.Output<unknown> {
  return pulumi.recover(call, (error: unknown) => {
    throw new pulumi.RunError(redactText(error instanceof Error ? error.message : String(error), secretTexts(config)));
  });
}

/**
 * Reads a data source once its arguments and `dependsOn` are ready. In a preview it is unknown while one of them is
 * still to be created. It is secret if its arguments or its result hold a secret.
 */
export function readDataOutput<T>(
  type: MappedType,
  args: object,
  opts: pulumi.InvokeOutputOptions = {},
): pulumi.Output<T> {
  return makeOutput(read(type, args, opts));
}

/** Reads a data source now. The result is plain, its secrets too. */
export async function readDataNow<T>(type: MappedType, args: object, opts: pulumi.InvokeOptions = {}): Promise<T> {
  const { js, known } = await read(type, args, opts);
  if (!known)
    throw new pulumi.RunError(
      `${type.token} cannot be read yet: its arguments or its provider's are unknown. Use its Output form.`,
    );
  return js as T;
}
