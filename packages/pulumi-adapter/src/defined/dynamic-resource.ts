import { parsePath, stepKey } from "@iac-interop/core-values/internal";
import * as pulumi from "@pulumi/pulumi";
import { guarded, SECRET_PATHS, type Steps } from "./dynamic-provider.ts";
import { keepOutputs } from "./keep-outputs.ts";

export interface DynamicOptions<Name extends string> {
  /** The keys of `outs` that a program reads. */
  readonly outputs: readonly Name[];
  /** Outputs, or paths inside them such as `database.password`, that are stored encrypted. */
  readonly secrets?: readonly string[];
  /** As in `pulumi.dynamic.Resource`. Both are part of the URN. */
  readonly module?: string;
  readonly type?: string;
}

/* eslint-disable @typescript-eslint/no-explicit-any -- a dynamic provider has no schema, and a subclass narrows these */
type ArgsOf<Inputs> = { [K in keyof Inputs]: pulumi.Input<Inputs[K] extends object ? ArgsOf<Inputs[K]> : Inputs[K]> };
type Instance<Name extends string> = pulumi.dynamic.Resource & { readonly [K in Name]: pulumi.OutputInstance<any> };

export type DynamicResourceClass<Name extends string> = new (
  name: string,
  props?: object,
  opts?: pulumi.CustomResourceOptions,
) => Instance<Name>;

/** `Inputs` is what the provider's `create` takes. The class takes the same, with Outputs at any depth. */
export type TypedResourceClass<Name extends string, Inputs> = new (
  name: string,
  ...rest: object extends Inputs
    ? [props?: ArgsOf<Inputs>, opts?: pulumi.CustomResourceOptions]
    : [props: ArgsOf<Inputs>, opts?: pulumi.CustomResourceOptions]
) => Instance<Name>;
/* eslint-enable @typescript-eslint/no-explicit-any */

async function secretPaths(input: unknown, path: Steps): Promise<Steps[]> {
  const js: unknown = await input;
  if (pulumi.Output.isInstance(js)) return (await pulumi.isSecret(js)) ? [path] : [];
  if (typeof js !== "object" || js === null || pulumi.Resource.isInstance(js)) return [];
  const members = Array.isArray(js) ? [...js.entries()] : Object.entries(js);
  return (await Promise.all(members.map(([key, item]) => secretPaths(item, [...path, key])))).flat();
}

/** The SDK puts the serialised provider among the inputs, in clear unless it captured a secret Output. */
function withSecretProvider(props: object): pulumi.Inputs {
  let code: unknown;
  return Object.defineProperty(props, "__provider", {
    enumerable: true,
    get: () => code,
    set: (serialised: unknown) => void (code = pulumi.secret(serialised)),
  });
}

/** The class of an existing dynamic provider's resource. Its outputs exist however a subclass declares them. */
export function dynamicResource<const Name extends string, Inputs>(
  existing: Omit<pulumi.dynamic.ResourceProvider, "create"> & {
    create(inputs: Inputs): Promise<pulumi.dynamic.CreateResult>;
  } & (unknown extends Inputs ? never : unknown),
  options: DynamicOptions<Name>,
): TypedResourceClass<Name, Inputs>;
/** A provider whose `create` declares no type gives a class that takes any arguments. */
export function dynamicResource<const Name extends string>(
  existing: pulumi.dynamic.ResourceProvider,
  options: DynamicOptions<Name>,
): DynamicResourceClass<Name>;
export function dynamicResource<const Name extends string>(
  existing: pulumi.dynamic.ResourceProvider,
  { outputs, secrets = [], module, type }: DynamicOptions<Name>,
): DynamicResourceClass<Name> {
  const paths = secrets.map((text) => {
    const steps = outputs.includes(text as Name) ? [text] : parsePath(text)?.map(stepKey);
    if (steps && outputs.includes(steps[0] as Name)) return steps;
    throw new TypeError(`The secret ${JSON.stringify(text)} is not one of the outputs, nor a path inside one`);
  });
  const provider = guarded(existing, paths);
  const wholly = ["__provider", ...paths.filter((path) => path.length === 1).map(String)];
  return class extends pulumi.dynamic.Resource {
    constructor(name: string, props: object = {}, opts: pulumi.CustomResourceOptions = {}) {
      // The SDK makes an Output only for a key that it is given.
      const placeholders = Object.fromEntries(outputs.map((key) => [key, undefined]));
      const given = secretPaths(props, []).then((found) => (found.length > 0 ? JSON.stringify(found) : undefined));
      const inputs = withSecretProvider({ ...placeholders, ...props, [SECRET_PATHS]: given });
      const additionalSecretOutputs = [...wholly, ...(opts.additionalSecretOutputs ?? [])];
      super(provider, name, inputs, { ...opts, additionalSecretOutputs }, module, type);
      return keepOutputs(this, [...outputs, ...Object.keys(props)]);
    }
  } as never;
}
