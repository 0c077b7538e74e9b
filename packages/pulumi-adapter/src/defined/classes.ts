// A program's side of a provider from `defineProvider`, whose plugin `servePulumi` serves.
import type { DefinedProvider, WithEphemerals } from "@iac-interop/core-resources";
import {
  definitionNamed,
  ephemeralDataSource,
  type InputsOf,
  type OutputsOf,
} from "@iac-interop/core-resources/internal";
import type { Value } from "@iac-interop/core-values";
import type { Fields, InferFields, InferInputFields } from "@iac-interop/core-values/internal";
import type * as pulumi from "@pulumi/pulumi";
import { readDataOutput } from "../program/data-source.ts";
import { MappedProvider } from "../program/provider.ts";
import { MappedResource } from "../program/resource.ts";
import { definedMapping } from "../state/defined.ts";
import { dataSourceToken, resourceToken } from "../state/tokens.ts";
import { keepOutputs } from "./keep-outputs.ts";

type Inputs<T> = { [K in keyof T]: DeepInput<T[K]> };
type DeepInput<T> = unknown extends T
  ? unknown
  : Value | Promise<T> | pulumi.OutputInstance<T> | (T extends object ? Inputs<T> : T);

/** Arguments for these builders, with Outputs and Promises at any depth. */
export type Args<F extends Fields> = Inputs<InferInputFields<F>>;

/** A resource's or data source's inputs and outputs together. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a dynamic value has no static type
type Readable<T> = { readonly [K in keyof T]: unknown extends T[K] ? any : T[K] };
type Attributes<Definition> = Readable<InferFields<InputsOf<Definition>> & InferFields<OutputsOf<Definition>>>;

export type DefinedResource<Definition> = pulumi.CustomResource & {
  readonly [K in Exclude<keyof Attributes<Definition>, "id">]: pulumi.Output<Attributes<Definition>[K]>;
};

export type ResourceClass<Definition> = new (
  name: string,
  args: Args<InputsOf<Definition>>,
  opts?: pulumi.CustomResourceOptions,
) => DefinedResource<Definition>;

/** The class of one of a provider's resources. Each input and output is an Output on it, however a subclass declares it. */
export function resourceClass<R, Name extends keyof R & string>(
  provider: DefinedProvider<Fields, R, unknown, unknown>,
  resource: Name,
): ResourceClass<R[Name]> {
  const lowered = definitionNamed(provider.lowered.resources, resource);
  const type = { token: resourceToken(provider.name, lowered.type), mapping: definedMapping(lowered) };
  return class extends MappedResource {
    constructor(name: string, args: object = {}, opts?: pulumi.CustomResourceOptions) {
      super(type, name, args, { version: provider.version, ...opts });
      return keepOutputs(this, type.mapping.names.keys());
    }
  } as never;
}

/** The class of a provider resource, which holds settings for the resources that name it as their `provider`. */
export function providerClass<C extends Fields>(
  provider: DefinedProvider<C, unknown, unknown, unknown>,
): new (name: string, args: Args<C>, opts?: pulumi.ResourceOptions) => pulumi.ProviderResource {
  const type = { token: provider.name, mapping: definedMapping(provider.lowered.config) };
  return class extends MappedProvider {
    constructor(name: string, args: object = {}, opts?: pulumi.ResourceOptions) {
      super(type, name, args, { version: provider.version, ...opts });
    }
  };
}

/** The function that reads one of a provider's data sources. Its result is secret if any part of it is. */
export function dataSourceFunction<D, Name extends keyof D & string>(
  provider: DefinedProvider<Fields, unknown, D, unknown>,
  dataSource: Name,
): (args: Args<InputsOf<D[Name]>>, opts?: pulumi.InvokeOutputOptions) => pulumi.Output<Attributes<D[Name]>> {
  const lowered = definitionNamed(provider.lowered.dataSources, dataSource);
  const type = { token: dataSourceToken(provider.name, lowered.type), mapping: definedMapping(lowered) };
  return (args, opts) => readDataOutput(type, args, { version: provider.version, ...opts });
}

/** The function that opens one of a provider's ephemeral resources. Its result is secret, and lasts until the command ends. */
export function ephemeralFunction<E, Name extends keyof E & string>(
  provider: DefinedProvider<Fields, unknown, unknown, unknown> & WithEphemerals<E>,
  ephemeral: Name,
): (args: Args<InputsOf<E[Name]>>, opts?: pulumi.InvokeOutputOptions) => pulumi.Output<Attributes<E[Name]>> {
  const lowered = definitionNamed(provider.lowered.ephemerals, ephemeral);
  const token = dataSourceToken(provider.name, ephemeralDataSource(lowered.type));
  return (args, opts) =>
    readDataOutput({ token, mapping: definedMapping(lowered) }, args, { version: provider.version, ...opts });
}
