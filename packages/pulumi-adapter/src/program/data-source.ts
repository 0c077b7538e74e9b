import { redactText, secretTexts } from "@iac-interop/core-resources/internal";
import { hasSecret, isKnown, reveal, toJs, type Value } from "@iac-interop/core-values";
import { child, markSecret, objectValue } from "@iac-interop/core-values/internal";
import * as pulumi from "@pulumi/pulumi";
import type { FieldMapping, Mapping } from "../state/mapping.ts";
import { readReserved, RESERVED } from "../state/reserved.ts";
import { toBridgeProperties } from "../wire/bridged.ts";
import { toTerraformForm } from "../wire/conform.ts";
import { toProperties } from "../wire/encode.ts";
import { escapeKey, type WireObject } from "../wire/wire.ts";
import { addPrelude, currentRun } from "./declarations.ts";
import { peek } from "./foresight.ts";
import { isPending, resolveInput } from "./inputs.ts";
import { childrenOf, listed } from "./order.ts";
import { makeOutput, type OutputParts, readOutput, toOutput } from "./outputs.ts";
import { decodeAttribute, explain, toPulumiForm } from "./properties.ts";
import { isIndependent } from "./provider.ts";
import { decodeBridged, once } from "./reading.ts";
import { ATTRIBUTES, type MappedType, PLANNED } from "./resource.ts";

/** Waits for resources, and for those in components. It tells whether a preview has one of these changes planned. */
async function pending(resources: Iterable<pulumi.Resource>, changes: readonly string[]): Promise<boolean> {
  const answers = Array.from(resources, async (resource): Promise<boolean> => {
    // A postcondition holds back its resource's URN.
    await readOutput(resource.urn);
    if (PLANNED in resource) return changes.includes(await (resource[PLANNED] as () => Promise<string>)());
    return pending(childrenOf(resource), changes);
  });
  return (await Promise.all(answers)).includes(true);
}

/** A data source's result as a program sees it. An attribute that is secret is an Output in it. */
export function resultOf(mapping: Mapping, attribute: (field: FieldMapping) => Value): object {
  const values = Array.from(mapping.fields.values(), (field) => [field, attribute(field)] as const);
  function objectOf(members: readonly (readonly [string, Value])[]): object {
    const secrets = members.flatMap(([name, value]) => (hasSecret(value) ? [[name, toOutput(value)]] : []));
    return Object.assign(toJs(reveal(objectValue(members))) as object, Object.fromEntries(secrets)) as object;
  }
  const result = objectOf(values.map(([field, value]) => [field.name, toPulumiForm(value, field)]));
  const attributes = once(() => objectOf(values.map(([field, value]) => [field.terraform, value])));
  return Object.defineProperty(result, ATTRIBUTES, { value: attributes });
}

/** With `config`, each attribute that holds a secret is marked. Without it, the whole result is in a secret Output. */
function decodeResult(properties: Record<string, unknown>, { mapping, bridged }: MappedType, config?: Value): object {
  const reserved = bridged ? undefined : readReserved(properties[RESERVED] as never);
  const texts = config ? secretTexts(config) : [];
  return resultOf(mapping, (field) => {
    const key = escapeKey(field.name);
    const value = bridged
      ? decodeBridged(properties[field.name], field)
      : decodeAttribute({ js: properties[key], known: true, secret: false }, field, reserved);
    if (!config || value.isNull) return value;
    const isCopy = texts.length > 0 && secretTexts(markSecret(value)).some((text) => redactText(text, texts) !== text);
    const isListed = reserved?.secrets?.includes(key) ?? false;
    return markSecret(value, isListed || isCopy || hasSecret(child(config, field.terraform)!));
  });
}

async function read(
  type: MappedType,
  args: object,
  opts: pulumi.InvokeOutputOptions,
  form: "output" | "await",
): Promise<OutputParts> {
  const { token, mapping, packageRef, bridged } = type;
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
    js: decodeResult(properties, type, form === "await" ? config : undefined),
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
  return makeOutput(read(type, args, opts, "output"));
}

/** Reads a data source now. The result is plain, but for an attribute that holds a secret, which is an Output. */
export async function readDataNow<T>(type: MappedType, args: object, opts: pulumi.InvokeOptions = {}): Promise<T> {
  const reading = read(type, args, opts, "await");
  const run = currentRun();
  const provider = opts.provider ?? opts.parent?.getProvider(type.token);
  // Whether the provider waits for a resource shows once its settings have had their turn.
  const isPrelude = (): boolean => provider !== undefined && isIndependent(provider) && !isPending(args);
  addPrelude(
    run,
    peek(reading).then(() => (isPrelude() ? reading : undefined)),
  );
  const { js, known } = await reading;
  if (!known)
    throw new pulumi.RunError(
      `${type.token} cannot be read yet: its arguments or its provider's are unknown. Use its Output form.`,
    );
  return js as T;
}
