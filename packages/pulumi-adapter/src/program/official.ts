// Terraform's meaning for the classes and functions of a package such as `@pulumi/aws`.
import type { Value } from "@iac-interop/core-values";
import * as pulumi from "@pulumi/pulumi";
import { storedAsset } from "../state/bridged-document.ts";
import type { Mapping } from "../state/mapping.ts";
import { argumentToBridge } from "../wire/bridged.ts";
import { isWireObject, isWireSecret, isWireUnknown, type Wire } from "../wire/wire.ts";
import { resultOf } from "./data-source.ts";
import { isPending } from "./inputs.ts";
import { makeOutput } from "./outputs.ts";
import { convertArgument, fieldOf } from "./properties.ts";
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
    const convert = (value: Value): unknown => toInput(argumentToBridge(value, field)) ?? defaults[field.name];
    return [[field.name, convertArgument(argument, isPending(argument), field, owner, convert)]];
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
