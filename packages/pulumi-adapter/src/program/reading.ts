// A resource's outputs as Terraform's attributes, from each kind of plugin.
import { unknown, type Value } from "@iac-interop/core-values";
import { markSecret, nullValue, stringType } from "@iac-interop/core-values/internal";
import * as pulumi from "@pulumi/pulumi";
import type { FieldMapping, Mapping } from "../state/mapping.ts";
import { readReserved, RESERVED, type Reserved } from "../state/reserved.ts";
import { fieldFromBridge, fromBridge } from "../wire/bridged.ts";
import { conformField } from "../wire/conform.ts";
import { fromWire } from "../wire/decode.ts";
import { escapeKey } from "../wire/wire.ts";
import { readOutput } from "./outputs.ts";
import { backToWire, decodeAttribute } from "./properties.ts";

/** The Outputs that the SDK made for a resource, by their names on the wire. */
export type Sent = Readonly<Record<string, pulumi.Output<unknown> | undefined>>;

export interface Reading {
  /** Terraform's `id`. */
  id(): Promise<Value>;
  attribute(field: FieldMapping): Promise<Value>;
  planned(): Promise<Reserved["planned"]>;
  notes?(): Promise<Reserved | undefined>;
}

export function once<T>(make: () => T): () => T {
  let made: [T] | undefined;
  return () => (made ??= [make()])[0];
}

/** From a plugin that `servePulumi` serves. */
export function servedReading(sent: Sent): Reading {
  const reserved = once(async () => {
    const { js, secret } = await readOutput(sent[RESERVED]!);
    return { notes: readReserved(backToWire(js)), secret };
  });
  return {
    // Pulumi's ID cannot be planned, changed, empty or secret, and Terraform's `id` can.
    id: once(async () => {
      const [{ notes, secret }, { js, known }] = await Promise.all([reserved(), readOutput(sent.id!)]);
      if (notes?.id !== undefined) return markSecret(fromWire(notes.id, stringType), secret);
      return known ? fromWire(js as string, stringType) : unknown(stringType);
    }),
    attribute: async (field) =>
      decodeAttribute(await readOutput(sent[escapeKey(field.name)]!), field, (await reserved()).notes),
    planned: async () => (await reserved()).notes?.planned,
    notes: async () => (await reserved()).notes,
  };
}

/** One output or result field of a bridged provider, in which an asset stands for its path or its text. */
export function decodeBridged(js: unknown, field: FieldMapping): Value {
  return conformField(fromWire(fieldFromBridge(backToWire(js), field)), field, "drop");
}

/** Pulumi's assets hold promises, which `backToWire` cannot wait for. */
async function withAssetsRead(js: unknown): Promise<unknown> {
  if (typeof js !== "object" || js === null || pulumi.isUnknown(js)) return js;
  if (Array.isArray(js)) return Promise.all(js.map(withAssetsRead));
  const entries = Object.entries(js).map(async ([key, item]) => [key, await withAssetsRead(await item)]);
  return Object.fromEntries(await Promise.all(entries));
}

/** From one of Pulumi's own providers. */
export function bridgedReading(sent: Sent, mapping: Mapping): Reading {
  const all = once(() => Promise.all([...mapping.names.keys()].flatMap((name) => sent[name] ?? []).map(readOutput)));

  async function attribute(field: FieldMapping): Promise<Value> {
    const output = sent[field.name];
    if (!output) return conformField(nullValue(), field);
    const { js, known, secret } = await readOutput(output);
    // In a preview the SDK takes an output that is absent for an unknown one. The bridge leaves out what is null and
    // marks what is unknown, so that is right only where the provider could not be asked at all.
    if (js === undefined && !known && (await all()).every((other) => other.js === undefined))
      return markSecret(unknown(field.type), secret);
    return markSecret(decodeBridged(await withAssetsRead(js), field), secret);
  }

  return {
    attribute,
    id: once(async () => {
      const field = mapping.fields.get("id");
      if (field && field.name !== "id" && field.type.kind === "string") return attribute(field);
      const { js, known } = await readOutput(sent.id!);
      return known ? fromWire(fromBridge(js as string), stringType) : unknown(stringType);
    }),
    // An update that leaves nothing unknown does not show.
    async planned() {
      if (!(await readOutput(sent.id!)).known) return "create";
      return (await all()).some(({ js }) => pulumi.containsUnknowns(js)) ? "update" : undefined;
    },
  };
}
