/* eslint-disable @typescript-eslint/no-explicit-any -- a dynamic field takes any path */
import type { DefinedProvider } from "@iac-interop/core-resources";
import type { InputsOf, OutputsOf } from "@iac-interop/core-resources/internal";
import type { Value } from "@iac-interop/core-values";
import type { Fields, InferFields, InferInputFields } from "@iac-interop/core-values/internal";
import type { Construct } from "constructs";
import type { Ref, Snake } from "./types.ts";

/** The types that differ between cdktf and cdktn. */
export interface BaseClasses {
  readonly resource: object;
  readonly dataSource: object;
  readonly provider: object;
  readonly meta: object;
}

type Token = { resolve(context: never): unknown };

/** Any part of an input may be a token or a Value. */
type Input<T> = Token | Value | (T extends object ? { [K in keyof T]: Input<T[K]> } : T);
type Inputs<F extends Fields, Plain = InferInputFields<F>> = { [K in keyof Plain]: Input<Plain[K]> };

/** Under Terraform's names. The keys of a map stay. */
type Named<T> = unknown extends T
  ? any
  : T extends readonly unknown[]
    ? { [I in keyof T]: Named<T[I]> }
    : T extends object
      ? { [K in keyof T as string extends K ? K : Snake<K & string>]: Named<T[K]> }
      : T;

type Property<T> = unknown extends T
  ? Ref
  : [NonNullable<T>] extends [string]
    ? string
    : [NonNullable<T>] extends [number]
      ? number
      : Ref<Named<T>>;

type Instance<Base, All> = Base & { readonly [K in Exclude<keyof All, keyof Base>]: Property<All[K]> } & {
  /** For inference only. Nothing is here at run time. */
  readonly attributeTypes?: Named<All>;
};

type ClassOf<Base, Meta, Definition, Own = unknown> = new (
  scope: Construct,
  id: string,
  config: Inputs<InputsOf<Definition>> & Meta,
) => Instance<Base, Own & InferFields<InputsOf<Definition>> & InferFields<OutputsOf<Definition>>>;

export interface ProviderSettings {
  /** Where Terraform finds the provider, such as `example.com/acme/vault`. */
  readonly source: string;
  readonly alias?: string;
}

export interface ConstructClass<B extends BaseClasses> {
  <C extends Fields, R, D, F>(
    provider: DefinedProvider<C, R, D, F>,
  ): new (scope: Construct, id: string, config: Inputs<C> & ProviderSettings) => B["provider"];
  <C extends Fields, R, D, F, Name extends keyof R & string>(
    provider: DefinedProvider<C, R, D, F>,
    resource: Name,
  ): ClassOf<B["resource"], B["meta"], R[Name], { id: string }>;
  /** The prefix is needed only where a resource has the same name. */
  <C extends Fields, R, D, F, Name extends keyof D & string>(
    provider: DefinedProvider<C, R, D, F>,
    dataSource: Name | `data.${Name}`,
  ): ClassOf<B["dataSource"], B["meta"], D[Name]>;
}
