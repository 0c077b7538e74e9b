import { markSecret, stringType, tagWithType, unknown, type Value } from "@iac-interop/core-values";
import * as pulumi from "@pulumi/pulumi";
import type { FieldMapping, Mapping } from "../state/mapping.ts";
import { readReserved, RESERVED, type Reserved } from "../state/reserved.ts";
import { fromWire } from "../wire/decode.ts";
import { escapeKey } from "../wire/wire.ts";
import { readOutput, toOutput } from "./outputs.ts";
import { backToWire, decodeAttribute, encodeArguments, explain, toPulumiForm } from "./properties.ts";

/** A resource type or data source of a plugin that `servePulumi` serves. */
export interface MappedType {
  readonly token: string;
  readonly mapping: Mapping;
  /** What `pulumi.runtime.registerPackage` gave, for a parameterized plugin. */
  readonly packageRef?: Promise<string> | undefined;
}

/** On a resource or the result of a data source: a function that gives its attributes in Terraform's form. */
export const ATTRIBUTES: unique symbol = Symbol.for("iac-interop.attributes");
/** On a resource: a function that promises the change that a preview has planned for it. */
export const PLANNED: unique symbol = Symbol.for("iac-interop.planned");

export function once<T>(make: () => T): () => T {
  let made: [T] | undefined;
  return () => (made ??= [make()])[0];
}

/** A program reads few of a resource's attributes, and each Output costs a dozen promises. */
function defineLazily(target: object, name: string, make: () => unknown): void {
  Object.defineProperty(target, name, { get: once(make), enumerable: true, configurable: true });
}

/** A resource whose arguments and attributes cross the wire exactly. Each field of the mapping is an Output on it. */
export class MappedResource extends pulumi.CustomResource {
  constructor(
    { token, mapping, packageRef }: MappedType,
    name: string,
    args: object,
    opts: pulumi.CustomResourceOptions = {},
  ) {
    const owner = `${token} ${JSON.stringify(name)}`;
    // The SDK makes an Output only for a key that it is given.
    const keys = [RESERVED, ...Array.from(mapping.names.keys(), escapeKey)];
    const props = {
      ...Object.fromEntries(keys.map((key) => [key, undefined])),
      ...encodeArguments(args, mapping, owner),
    };
    // The plugin asks for this order too, but is not asked when the cause is a taint or a `replacementTrigger`.
    super(token, name, props, { ...opts, deleteBeforeReplace: opts.deleteBeforeReplace ?? true }, false, packageRef);

    const sent = { ...this } as unknown as Record<string, pulumi.Output<unknown>>;
    const reserved = once(async () => {
      const { js, secret } = await readOutput(sent[RESERVED]!);
      return { notes: readReserved(backToWire(js)), secret };
    });

    // Pulumi's ID cannot be planned, changed, empty or secret, and Terraform's `id` can.
    const id = once(async (): Promise<Value> => {
      const [{ notes, secret }, { js, known }] = await Promise.all([reserved(), readOutput(sent.id!)]);
      if (notes?.id !== undefined) return markSecret(fromWire(notes.id, stringType), secret);
      return known ? fromWire(js as string, stringType) : unknown(stringType);
    });

    const view = (field: FieldMapping, form: (value: Value) => Value): pulumi.Output<unknown> => {
      const decoded = async (): Promise<Value> => {
        if (field.name === "id") return id();
        return form(decodeAttribute(await readOutput(sent[escapeKey(field.name)]!), field, (await reserved()).notes));
      };
      return toOutput(
        decoded().catch((error: unknown) => Promise.reject(explain(error, owner, field.name))),
        [this],
      );
    };

    for (const field of mapping.fields.values()) {
      defineLazily(this, field.name, () => view(field, (value) => toPulumiForm(value, field)));
    }
    defineLazily(this, "id", () => toOutput(id(), [this]));
    const attributes = once(() => {
      const all = tagWithType({}, mapping.type);
      for (const field of mapping.fields.values())
        defineLazily(all, field.terraform, () => view(field, (value) => value));
      return all;
    });
    Object.defineProperties(this, {
      [RESERVED]: { enumerable: false },
      [ATTRIBUTES]: { value: attributes },
      [PLANNED]: { value: async (): Promise<Reserved["planned"]> => (await reserved()).notes?.planned },
    });
  }
}

/** A provider resource whose settings cross the wire exactly. `token` is the package's name. */
export class MappedProvider extends pulumi.ProviderResource {
  constructor(
    { token, mapping, packageRef }: MappedType,
    name: string,
    args: object,
    opts: pulumi.ResourceOptions = {},
  ) {
    super(token, name, encodeArguments(args, mapping, `provider ${JSON.stringify(name)}`), opts, false, packageRef);
  }
}

/* eslint-disable @typescript-eslint/no-explicit-any -- the view has no static type, like a dynamic attribute */
/**
 * A resource, or the result of a data source, as Terraform has it: with snake_case names at every depth, and with
 * every block in its list.
 */
export function attributes(resource: pulumi.CustomResource): Record<string, pulumi.Output<any>>;
export function attributes(result: pulumi.OutputInstance<object>): pulumi.Output<Record<string, any>>;
export function attributes(result: object): Record<string, any>;
/* eslint-enable @typescript-eslint/no-explicit-any */
export function attributes(source: object): object {
  if (pulumi.Output.isInstance<object>(source)) return source.apply((result) => attributes(result));
  if (!(ATTRIBUTES in source))
    throw new TypeError("attributes() takes a resource, or the whole result of a data source as it was returned");
  return (source[ATTRIBUTES] as () => object)();
}
