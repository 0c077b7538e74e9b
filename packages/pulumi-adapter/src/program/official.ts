// Terraform's meaning for the classes and functions of a package such as `@pulumi/aws`.
import { fromJs, type Value } from "@iac-interop/core-values";
import * as pulumi from "@pulumi/pulumi";
import { storedAsset } from "../state/bridged-document.ts";
import type { FieldMapping, Mapping } from "../state/mapping.ts";
import { argumentToBridge } from "../wire/bridged.ts";
import { conformField } from "../wire/conform.ts";
import { isWireObject, isWireSecret, isWireUnknown, type Wire } from "../wire/wire.ts";
import { resultOf } from "./data-source.ts";
import { isPending, resolveInput } from "./inputs.ts";
import { makeOutput } from "./outputs.ts";
import { explain, fieldOf } from "./properties.ts";
import { bridgedReading, decodeBridged, type Sent } from "./reading.ts";
import { defineAttributes } from "./resource.ts";

/** Such a package looks into its arguments, so secrets, unknowns and assets must be the SDK's own objects. */
function toInput(wire: Wire): unknown {
  if (isWireUnknown(wire))
    return makeOutput(Promise.resolve({ js: undefined, known: false, secret: false, resources: [] }));
  if (Array.isArray(wire)) return wire.map(toInput);
  if (isWireSecret(wire)) return pulumi.secret(toInput(wire.value));
  if (!isWireObject(wire)) return wire;
  const asset = storedAsset(wire);
  if (!asset) return Object.fromEntries(Object.entries(wire).map(([key, item]) => [key, toInput(item)]));
  if (asset.path === undefined) return new pulumi.asset.StringAsset(asset.text!);
  return asset.archive ? new pulumi.asset.FileArchive(asset.path) : new pulumi.asset.FileAsset(asset.path);
}

function convertArgument(argument: unknown, field: FieldMapping, owner: string, fallback: unknown): unknown {
  const convert = (value: Value): unknown => toInput(argumentToBridge(conformField(value, field), field)) ?? fallback;
  const fail = (error: unknown): never => {
    throw explain(error, owner, field.name);
  };
  if (isPending(argument)) {
    const parts = resolveInput(argument).then(({ value, dependencies }) => ({
      js: convert(value),
      known: true,
      secret: false,
      resources: dependencies,
    }));
    return makeOutput(parts.catch(fail));
  }
  try {
    return convert(fromJs(argument ?? null));
  } catch (error) {
    return fail(error);
  }
}

/**
 * Arguments as Terraform takes them, with nulls, sets, exact numbers and its conversions, as the package takes them.
 * `defaults` are Terraform's own, by Pulumi's name, where the package has others.
 */
export function officialArguments(
  args: object,
  mapping: Mapping,
  owner: string,
  defaults: Readonly<Record<string, unknown>> = {},
): object {
  const given = Object.entries(args).flatMap(([key, argument]) => {
    if (argument === undefined || argument === null) return [];
    const field = fieldOf(key, mapping, owner);
    return [[field.name, convertArgument(argument, field, owner, defaults[field.name])]];
  });
  return { ...defaults, ...(Object.fromEntries(given) as object) };
}

/** A resource or a data source's result with every attribute exact: null where it is null, and a set as a set. */
export function officialView(source: object, mapping: Mapping, owner: string): object {
  const sent = source as Sent;
  if (!pulumi.CustomResource.isInstance(source))
    return resultOf(mapping, (field) => decodeBridged(sent[field.name], field));
  const view = Object.create(source) as pulumi.CustomResource;
  defineAttributes(view, source, mapping, bridgedReading(sent, mapping), owner);
  return view;
}
