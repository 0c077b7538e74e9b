import { reveal, type Value } from "@iac-interop/core-values";
import { child, tagWithType, toJsWith } from "@iac-interop/core-values/internal";
import * as pulumi from "@pulumi/pulumi";
import { type Contact, DECLARED } from "../state/declaration.ts";
import type { FieldMapping, Mapping } from "../state/mapping.ts";
import { isMisread } from "../state/property-path.ts";
import { RESERVED } from "../state/reserved.ts";
import { escapeKey } from "../wire/wire.ts";
import { contactOf } from "./contact.ts";
import { addDeclared, currentRun, type Declared, declaredOf, type Lifecycle, type Run } from "./declarations.ts";
import { AFTER_APPLY, derive } from "./foresight.ts";
import { resolveInput } from "./inputs.ts";
import { declaredSoFar, joinBlocks, listed, recordedDependsOn, wholeBlocks } from "./order.ts";
import { makeOutput, type OutputParts, readOutput, toOutput } from "./outputs.ts";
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
    const output = toOutput(
      decoded.catch((error: unknown) => Promise.reject(explain(error, owner, field.name))),
      [resource],
    );
    return withPlan(output, field.terraform, form);
  };
  const withPlan = (output: pulumi.Output<unknown>, name: string, form: (value: Value) => Value): typeof output =>
    derive(output, () => {
      const planned = declaredOf(resource)?.plan?.planned;
      const item = planned && child(planned, name);
      return item && toJsWith(reveal(form(item)), () => AFTER_APPLY);
    });

  for (const field of mapping.fields.values()) {
    defineLazily(target, field.name, () => view(field, (value) => toPulumiForm(value, field)));
  }
  defineLazily(target, "id", () => withPlan(toOutput(reading.id(), [resource]), "id", (value) => value));
  const attributes = once(() => {
    const all = tagWithType({}, mapping.type);
    for (const field of mapping.fields.values())
      defineLazily(all, field.terraform, () => view(field, (value) => value));
    return all;
  });
  Object.defineProperties(target, { [ATTRIBUTES]: { value: attributes }, [PLANNED]: { value: reading.planned } });
}

/** The input by which the plugin finds the program. The registration waits for it, and records its dependencies. */
function declarationInput(run: Run, declared: Declared): pulumi.Output<Contact> {
  const { needs, later } = recordedDependsOn(run, declared);
  const watched = declared.watches?.flatMap(({ resources }) => resources) ?? [];
  async function parts(): Promise<OutputParts> {
    const sent = Object.values(declared.properties).filter(pulumi.Output.isInstance);
    const [contact, explicit, implicit, { dependencies: forImport }] = await Promise.all([
      contactOf(run),
      listed(later),
      Promise.all(sent.map(async (output) => [...(await readOutput(output)).resources])),
      resolveInput(declared.importId),
      declaredSoFar(run),
    ]);
    const resources = new Set([...needs, ...explicit, ...implicit.flat(), ...watched, ...forImport]);
    await wholeBlocks(run, declared, resources);
    return { js: { ...contact, serial: declared.serial }, known: true, secret: false, resources };
  }
  return makeOutput(parts());
}

/** A resource whose arguments and attributes cross the wire exactly. Each field of the mapping is an Output on it. */
export class MappedResource extends pulumi.CustomResource {
  constructor(
    type: MappedType,
    name: string,
    args: object,
    opts: pulumi.CustomResourceOptions = {},
    lifecycle: Lifecycle = {},
  ) {
    const { token, mapping, packageRef, bridged } = type;
    const owner = `${token} ${JSON.stringify(name)}`;
    // The SDK makes an Output only for a key that it is given.
    const keys = [RESERVED, ...Array.from(mapping.names.keys(), escapeKey)];
    const properties = encodeArguments(args, type, owner);
    const props = { ...Object.fromEntries(keys.map((key) => [key, undefined])), ...properties };
    // Our plugins ask for this order too, but are not asked when the cause is a taint or a `replacementTrigger`.
    const options = { ...opts, deleteBeforeReplace: opts.deleteBeforeReplace ?? true };

    const run = currentRun();
    // Pulumi's own plugins ask the program nothing, and get every option as it is.
    const declared = bridged
      ? undefined
      : ({ ...lifecycle, token, name, serial: run.all.length++, mapping, args, opts, properties } as Declared);
    if (declared) {
      props[DECLARED] = declarationInput(run, declared);
      options.dependsOn = undefined;
      options.ignoreChanges = opts.ignoreChanges?.filter((path) => !isMisread(path));
    }
    super(token, name, props, options, false, packageRef);

    const sent = { ...this } as unknown as Sent;
    const reading = bridged ? bridgedReading(sent, mapping) : servedReading(sent);
    defineAttributes(this, this, mapping, reading, owner);
    Object.defineProperty(this, RESERVED, { enumerable: false });
    if (declared) {
      Object.defineProperty(this, DECLARED, { enumerable: false });
      addDeclared(run, Object.assign(declared, { resource: this, notes: reading.notes! }));
      joinBlocks(run, declared);
    }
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
