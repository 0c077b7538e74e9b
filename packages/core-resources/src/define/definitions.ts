// What an author writes.
import type { Builder, Value } from "@iac-interop/core-values";
import type { AsStored, Fields, Infer, InferFields, InferInput, Path } from "@iac-interop/core-values/internal";

import type { TimedHandler } from "./timeouts.ts";

type Awaitable<T> = T | Promise<T>;
type Name<F> = keyof F & string;

export type LogLevel = "trace" | "debug" | "info" | "warn" | "error";

/** JSON that the engine stores with an object, and shows to no user. It is not encrypted, so it is no place for a secret. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- it has no schema
export type PrivateState = Record<string, any>;

export interface Context<Config = unknown> {
  /** The provider's settings, or what its `configure` made of them. */
  readonly config: Config;
  /** Aborted when the user interrupts the run, or the handler's time is up. */
  readonly signal: AbortSignal;
  /** Writes to the engine's log, without the secrets that the schemas declare. The level is `info` by default. */
  log(message: string, level?: LogLevel): void;
  /** The object's private state. What a handler sets on it is stored, even if the handler then fails. */
  readonly private: PrivateState;
  /** Shows a warning beside the resource. */
  warn(message: string): void;
}

export interface WriteContext<Config, Saved> extends Context<Config> {
  /** Records what exists so far. If the handler then fails, this is kept in state and not lost. */
  save(progress: Saved): void;
}

/** A path is written under TypeScript's names, as in `rules[0].fromPort`. */
export interface Report {
  error(path: string | Path, message: string): void;
  warn(path: string | Path, message: string): void;
}

/** Data in which any part may be an unknown Value. */
export type Planned<T> = Value | (T extends object ? { [K in keyof T]: Planned<T[K]> } : T);

/** What a handler may return for each field. A Value passes as it is. */
export type Results<F extends Fields> = {
  [K in keyof F as F[K]["presence"] extends "required" ? K : never]: InferInput<F[K]> | Value;
} & { [K in keyof F as F[K]["presence"] extends "required" ? never : K]?: InferInput<F[K]> | Value | undefined };

type Some<F extends Fields> = { [K in keyof F]?: InferInput<F[K]> | Value | undefined };

/** A resource as it is stored. A write-only input is null there. */
export type State<I extends Fields, O extends Fields, W extends keyof I = never> = { id: string } & InferFields<O> &
  AsStored<[W] extends [never] ? InferFields<I> : InferFields<Omit<I, W>> & Record<W, null>>;

/** State under Terraform's names, as an earlier schema or another resource type stored it. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- the schema that it was stored with is gone
type Document = Record<string, any>;

type Found<I extends Fields, O extends Fields> = { id?: string } & Some<I> & Some<O>;

export interface ResourceDefinition<I extends Fields, O extends Fields, Config = unknown, W extends Name<I> = never> {
  readonly description?: string;
  readonly inputs: I;
  /** `id` is always one of them. */
  readonly outputs?: O;
  /** The inputs whose change replaces the resource. With neither this nor `update`, every input does. */
  readonly replaceOn?: readonly NoInfer<Name<I>>[];
  /** The outputs that `update` never changes. The others are unknown while an update is planned. */
  readonly stable?: readonly NoInfer<Name<O>>[];
  /** The same as `.writeOnly()` on each of these inputs. */
  readonly writeOnly?: readonly W[];
  /** The fields that tell this object from all others, and by which it can be imported. None may ever change. */
  readonly identity?: readonly NoInfer<Name<I> | Name<O> | "id">[];
  /** Raise it when stored state needs `upgrade`. It starts at 0. */
  readonly version?: number;
  /** In milliseconds. An input from `timeouts()` lets users set others. */
  readonly timeouts?: { readonly [Handler in TimedHandler]?: number };

  readonly validate?: (inputs: InferFields<I>, report: Report) => Awaitable<void>;
  /** The outputs that can be told before a change is made. `unknown(type, refinements)` tells part of one. */
  readonly plan?: (
    inputs: { [K in keyof I]: Planned<Infer<I[K]>> },
    prior: NoInfer<State<I, O, W>> | undefined,
  ) => Awaitable<NoInfer<{ id?: string | Value } & { [K in keyof O]?: Planned<InferInput<O[K]>> | undefined }>>;
  readonly create: (
    inputs: InferFields<I>,
    context: WriteContext<Config, NoInfer<{ id: string } & Some<O>>>,
  ) => Awaitable<NoInfer<{ id: string } & Results<O>>>;
  /** Returns the fields as they are now, or null if the resource is gone. Those left out stay as they were, and one that is `undefined` is null. */
  readonly read?: (state: NoInfer<State<I, O, W>>, context: Context<Config>) => Awaitable<NoInfer<Found<I, O>> | null>;
  /** Takes the new inputs beside the old outputs, and returns the outputs that changed. */
  readonly update?: (
    next: NoInfer<{ id: string } & InferFields<O> & InferFields<I>>,
    context: WriteContext<Config, NoInfer<Found<I, O>>> & { readonly prior: NoInfer<State<I, O, W>> },
  ) => Awaitable<NoInfer<Some<O> & { [K in keyof I]?: unknown }> | void>;
  readonly delete?: (state: NoInfer<State<I, O, W>>, context: Context<Config>) => Awaitable<unknown>;
  /** Turns the text that a user gave into what `read` needs. Without it, `read` gets that text as `id`, and nulls. */
  readonly import?: (id: string, context: Context<Config>) => Awaitable<NoInfer<Found<I, O>>>;
  /** Takes state of an earlier `version` under Terraform's names, and returns the fields that do not carry over. */
  readonly upgrade?: (stored: Document, version: number) => Awaitable<NoInfer<Found<I, O>>>;
  /** By Terraform's name, the types whose objects a `moved` block may turn into this one. Each works like `upgrade`. */
  readonly moveFrom?: Readonly<Record<string, (stored: Document, version: number) => Awaitable<NoInfer<Found<I, O>>>>>;
}

export interface DataSourceDefinition<I extends Fields, O extends Fields, Config = unknown> {
  readonly description?: string;
  readonly inputs: I;
  readonly outputs: O;
  /** In milliseconds. */
  readonly timeouts?: { readonly read?: number };
  readonly validate?: (inputs: InferFields<I>, report: Report) => Awaitable<void>;
  readonly read: (inputs: InferFields<I>, context: Context<Config>) => Awaitable<NoInfer<Results<O>>>;
}

export interface LeaseContext<Config> extends Context<Config> {
  /** Asks for a call of `renew` after so many milliseconds, if the run lasts that long. */
  renewIn(milliseconds: number): void;
}

/** Something that exists only during a run, such as a short-lived token. `context.private` links its handlers. */
export interface EphemeralDefinition<I extends Fields, O extends Fields, Config = unknown> {
  readonly description?: string;
  readonly inputs: I;
  readonly outputs: O;
  readonly validate?: (inputs: InferFields<I>, report: Report) => Awaitable<void>;
  readonly open: (inputs: InferFields<I>, context: LeaseContext<Config>) => Awaitable<NoInfer<Results<O>>>;
  readonly renew?: (context: LeaseContext<Config>) => Awaitable<unknown>;
  readonly close?: (context: Context<Config>) => Awaitable<unknown>;
}

/** Terraform calls a function before the provider is configured, and needs the same answer each time. */
export interface FunctionDefinition<P extends Fields, R extends Builder> {
  readonly description?: string;
  /** In the order of a call's arguments. */
  readonly parameters: P;
  readonly returns: R;
  readonly call: (args: InferFields<P>) => Awaitable<NoInfer<InferInput<R>> | Value>;
}

/** Any definition whose handlers can work with this provider's `Config`. */
export interface AnyResource<Config = never> {
  readonly inputs: Fields;
  readonly outputs?: Fields;
  readonly create: (inputs: never, context: WriteContext<Config, unknown>) => unknown;
}
export interface AnyDataSource<Config = never> {
  readonly inputs: Fields;
  readonly outputs: Fields;
  readonly read: (inputs: never, context: Context<Config>) => unknown;
}
export interface AnyEphemeral<Config = never> {
  readonly inputs: Fields;
  readonly outputs: Fields;
  readonly open: (inputs: never, context: LeaseContext<Config>) => unknown;
}
export interface AnyFunction {
  readonly parameters: Fields;
  readonly returns: Builder;
  readonly call: (args: never) => unknown;
}

export interface ProviderDefinition<C extends Fields, Config, R, D, F> {
  /** The prefix of its Terraform types, and its Pulumi package. */
  readonly name: string;
  readonly version: string;
  readonly description?: string;
  readonly config?: C;
  readonly validate?: (settings: InferFields<C>, report: Report) => Awaitable<void>;
  /** Makes what handlers get as `config`, such as a client. Credentials that it reads itself reach no state. */
  readonly configure?: (
    settings: InferFields<C>,
    context: {
      /** Returns `text`, and from then on removes it from the provider's errors, warnings and logs. */
      readonly secret: <Text extends string | null | undefined>(text: Text) => Text;
    },
  ) => Awaitable<Config>;
  readonly resources?: R & Record<string, AnyResource<NoInfer<Config>>>;
  readonly dataSources?: D & Record<string, AnyDataSource<NoInfer<Config>>>;
  readonly functions?: F & Record<string, AnyFunction>;
}

/** A definition's ephemeral resources, and the same on the provider that is made from it. */
export interface WithEphemerals<E> {
  readonly ephemerals: E;
}

/** The builders of a definition. */
export type InputsOf<Definition> = Definition extends { readonly inputs: infer I extends Fields } ? I : never;
export type OutputsOf<Definition> = Definition extends { readonly outputs?: infer O extends Fields } ? O : never;
