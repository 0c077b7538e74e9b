import type { Value } from "@iac-interop/core-values";
import { tagWithType } from "@iac-interop/core-values/internal";
import * as pulumi from "@pulumi/pulumi";
import type { FieldMapping, Mapping } from "../state/mapping.ts";
import { RESERVED } from "../state/reserved.ts";
import { escapeKey } from "../wire/wire.ts";
import { toOutput } from "./outputs.ts";
import { encodeArguments, explain, toPulumiForm } from "./properties.ts";
import { bridgedReading, once, type Reading, type Sent, servedReading } from "./reading.ts";

/** A resource type or data source of a plugin that `servePulumi` serves, or of Pulumi's bridge. */
export interface MappedType {
  readonly token: string;
  readonly mapping: Mapping;
  /** What `pulumi.runtime.registerPackage` gave, for a parameterized plugin. */
  readonly packageRef?: Promise<string> | undefined;
  readonly bridged?: boolean | undefined;
}

/** On a resource or the result of a data source: a function that gives its attributes in Terraform's form. */
export const ATTRIBUTES: unique symbol = Symbol.for("iac-interop.attributes");
/** On a resource: a function that promises the change that a preview has planned for it. */
export const PLANNED: unique symbol = Symbol.for("iac-interop.planned");

/** A program reads few of a resource's attributes, and each Output costs a dozen promises. */
function defineLazily(target: object, name: string, make: () => unknown): void {
  Object.defineProperty(target, name, { get: once(make), enumerable: true, configurable: true });
}

/** Gives `target` an Output for each field of the mapping, and Terraform's view of them all. */
export function defineAttributes(
  target: object,
  resource: pulumi.Resource,
  mapping: Mapping,
  reading: Reading,
  owner: string,
): void {
  const view = (field: FieldMapping, form: (value: Value) => Value): pulumi.Output<unknown> => {
    const decoded = field.name === "id" ? reading.id() : reading.attribute(field).then(form);
    return toOutput(
      decoded.catch((error: unknown) => Promise.reject(explain(error, owner, field.name))),
      [resource],
    );
  };

  for (const field of mapping.fields.values()) {
    defineLazily(target, field.name, () => view(field, (value) => toPulumiForm(value, field)));
  }
  defineLazily(target, "id", () => toOutput(reading.id(), [resource]));
  const attributes = once(() => {
    const all = tagWithType({}, mapping.type);
    for (const field of mapping.fields.values())
      defineLazily(all, field.terraform, () => view(field, (value) => value));
    return all;
  });
  Object.defineProperties(target, { [ATTRIBUTES]: { value: attributes }, [PLANNED]: { value: reading.planned } });
}

/** A resource whose arguments and attributes cross the wire exactly. Each field of the mapping is an Output on it. */
export class MappedResource extends pulumi.CustomResource {
  constructor(type: MappedType, name: string, args: object, opts: pulumi.CustomResourceOptions = {}) {
    const { token, mapping, packageRef, bridged } = type;
    const owner = `${token} ${JSON.stringify(name)}`;
    // The SDK makes an Output only for a key that it is given.
    const keys = [RESERVED, ...Array.from(mapping.names.keys(), escapeKey)];
    const props = {
      ...Object.fromEntries(keys.map((key) => [key, undefined])),
      ...encodeArguments(args, type, owner),
    };
    // Our plugins ask for this order too, but are not asked when the cause is a taint or a `replacementTrigger`.
    super(token, name, props, { ...opts, deleteBeforeReplace: opts.deleteBeforeReplace ?? true }, false, packageRef);

    const sent = { ...this } as unknown as Sent;
    defineAttributes(this, this, mapping, bridged ? bridgedReading(sent, mapping) : servedReading(sent), owner);
    Object.defineProperty(this, RESERVED, { enumerable: false });
  }
}

/** A provider resource whose settings cross the wire exactly. `token` is the package's name. */
export class MappedProvider extends pulumi.ProviderResource {
  constructor(type: MappedType, name: string, args: object, opts: pulumi.ResourceOptions = {}) {
    const settings = encodeArguments(args, type, `provider ${JSON.stringify(name)}`);
    super(type.token, name, settings, opts, false, type.packageRef);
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
