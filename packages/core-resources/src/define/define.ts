import { type Builder, ValueError } from "@iac-interop/core-values";
import type { Fields, InferFields } from "@iac-interop/core-values/internal";
import type { Provider } from "../provider.ts";
import type {
  AnyDataSource,
  AnyEphemeral,
  AnyFunction,
  AnyResource,
  DataSourceDefinition,
  EphemeralDefinition,
  FunctionDefinition,
  ProviderDefinition,
  ResourceDefinition,
  WithEphemerals,
} from "./definitions.ts";
import { lowerConfig, lowerDataSource, lowerEphemeral, lowerFunction, lowerResource } from "./lower.ts";
import { terraformName } from "./names.ts";
import { openProvider, type LoweredProvider } from "./open.ts";
import { logToStderr, type Log } from "./session.ts";

type None = Record<never, never>;
type Ephemerals<E, Config> = WithEphemerals<E & Record<string, AnyEphemeral<NoInfer<Config>>>>;

/** What `defineProvider` gives: a Provider that also keeps its definition, for typed classes to be made from. */
export interface DefinedProvider<
  C extends Fields = Fields,
  R = Record<string, AnyResource>,
  D = Record<string, AnyDataSource>,
  F = Record<string, AnyFunction>,
> extends Provider {
  readonly name: string;
  readonly version: string;
  readonly description: string | undefined;
  readonly config: C;
  readonly resources: R;
  readonly dataSources: D;
  readonly functions: F;
  /** For adapters: the schemas, with both tools' names for each field. */
  readonly lowered: LoweredProvider;
  /** Another instance, with settings of its own, whose handlers log to `log`. */
  open(log: Log): Provider;
}

/** Checks a resource's schema, and infers its handlers' types. A fault throws a `ValueError` with its path. */
export function defineResource<
  I extends Fields,
  O extends Fields = None,
  Config = unknown,
  W extends keyof I & string = never,
>(definition: ResourceDefinition<I, O, Config, W>): ResourceDefinition<I, O, Config, W> {
  lowerResource(definition as never);
  return definition;
}

/** Like `defineResource`, for something that is only read. */
export function defineDataSource<I extends Fields, O extends Fields, Config = unknown>(
  definition: DataSourceDefinition<I, O, Config>,
): DataSourceDefinition<I, O, Config> {
  lowerDataSource(definition as never);
  return definition;
}

/** Like `defineDataSource`, for something that exists only during a run. All of its outputs are secret. */
export function defineEphemeral<I extends Fields, O extends Fields, Config = unknown>(
  definition: EphemeralDefinition<I, O, Config>,
): EphemeralDefinition<I, O, Config> {
  lowerEphemeral(definition as never);
  return definition;
}

/** A function that Terraform calls as `provider::NAME::FUNCTION(...)`. */
export function defineFunction<P extends Fields, R extends Builder>(
  definition: FunctionDefinition<P, R>,
): FunctionDefinition<P, R> {
  lowerFunction(definition as never);
  return definition;
}

function lowerAll<T>(
  definitions: object,
  group: string,
  prefix: string,
  lower: (definition: never, type: string) => T,
): Map<string, T> {
  const names = new Map<string, string>();
  return new Map(
    Object.entries(definitions).map(([name, definition]) => {
      const type = prefix + terraformName(name, [group, name]);
      const twin = names.get(type);
      if (twin) throw new ValueError("syntax", `this and ${twin} would both be ${type} in Terraform`, [group, name]);
      names.set(type, name);
      return [name, lower(definition as never, type)];
    }),
  );
}

/** Makes a provider for `serveProvider`, `servePulumi`, `resourceClass` and `constructClass`. */
export function defineProvider<C extends Fields = None, Config = never, R = None, D = None, F = None, E = None>(
  definition: ProviderDefinition<C, Config, R, D, F> & { readonly configure: unknown } & Ephemerals<E, Config>,
): DefinedProvider<C, R, D, F> & WithEphemerals<E>;
export function defineProvider<C extends Fields = None, R = None, D = None, F = None, E = None>(
  definition: ProviderDefinition<C, InferFields<C>, R, D, F> & Ephemerals<E, InferFields<C>>,
): DefinedProvider<C, R, D, F> & WithEphemerals<E>;
export function defineProvider<C extends Fields = None, Config = never, R = None, D = None, F = None>(
  // TypeScript checks the resources once before it has inferred `configure`, and any resource accepts `never`.
  definition: ProviderDefinition<C, Config, R, D, F> & { readonly configure: unknown },
): DefinedProvider<C, R, D, F>;
export function defineProvider<C extends Fields = None, R = None, D = None, F = None>(
  definition: ProviderDefinition<C, InferFields<C>, R, D, F>,
): DefinedProvider<C, R, D, F>;
export function defineProvider<C extends Fields, Config, R, D, F>(
  definition: ProviderDefinition<C, Config, R, D, F> & Partial<WithEphemerals<unknown>>,
): DefinedProvider<C, R, D, F> & WithEphemerals<unknown> {
  const {
    name,
    version,
    description,
    config = {} as C,
    resources = {} as R,
    dataSources = {} as D,
    ephemerals = {},
    functions = {} as F,
  } = definition;
  if (
    typeof name !== "string" ||
    !/^[a-z][a-z\d]*(-[a-z\d]+)*$/.test(name) ||
    name === "pulumi" ||
    name === "terraform"
  ) {
    const reason = "a provider's name is made of lower-case letters, digits and inner hyphens, and is not a tool's own";
    throw new ValueError("syntax", reason, ["name"]);
  }
  if (!/^\d+\.\d+\.\d+(-[\da-z.-]+)?$/i.test(version)) {
    throw new ValueError("syntax", "a provider's version is written like 1.0.0", ["version"]);
  }
  const lowered: LoweredProvider = {
    config: lowerConfig(config, name),
    resources: lowerAll(resources as object, "resources", `${name}_`, lowerResource),
    dataSources: lowerAll(dataSources as object, "dataSources", `${name}_`, lowerDataSource),
    ephemerals: lowerAll(ephemerals as object, "ephemerals", `${name}_`, lowerEphemeral),
    functions: lowerAll(functions as object, "functions", "", lowerFunction),
  };
  const open = (log: Log): Provider => openProvider(lowered, definition as never, log);
  return {
    ...open(logToStderr),
    name,
    version,
    description,
    config,
    resources,
    dataSources,
    ephemerals,
    functions,
    lowered,
    open,
  };
}
