// What generated packages are made from.
import type { ExactNumber } from "@iac-interop/core-values";
import {
  currentRun,
  MappedProvider,
  MappedResource,
  type MappedType,
  readDataNow,
  readDataOutput,
  type Run,
} from "@iac-interop/pulumi-adapter/internal/program";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import { dataSourceToken, mappingOfShape, resourceToken, type Shape } from "@iac-interop/pulumi-adapter/internal/state";
import * as pulumi from "@pulumi/pulumi";
import { basePlugin, type HostedProviderId, packageName } from "../identity.ts";
import { knownBlocks } from "./blocks.ts";
import { takeLifecycle } from "./lifecycle.ts";
import { withInherited } from "./module.ts";

/** An argument. Null leaves it unset, as in Terraform. */
export type Arg<T> = T | null | undefined | Promise<T | null | undefined> | pulumi.OutputInstance<T | null | undefined>;

/** A number. As in Terraform, it may be given as its decimal text. */
export type Numeric = number | bigint | ExactNumber | string;

/** One resource type or data source of a hosted provider. */
export interface HostedType {
  readonly provider: HostedProviderId;
  /** Terraform's name for it. */
  readonly type: string;
  readonly shape: Shape;
}

const mappings = new WeakMap<Shape, Mapping>();

function mapped(token: string, provider: HostedProviderId, shape: Shape): MappedType {
  if (!mappings.has(shape)) mappings.set(shape, mappingOfShape(shape));
  const { name, version, parameterization } = basePlugin(provider);
  // The SDK registers each package once.
  const packageRef = pulumi.runtime.registerPackage({
    baseProviderName: name,
    baseProviderVersion: version,
    baseProviderDownloadUrl: "",
    packageName: packageName(provider.source),
    packageVersion: provider.version,
    base64Parameter: parameterization,
  });
  return { token, mapping: mappings.get(shape)!, packageRef, bridged: provider.bridge !== undefined };
}

/** By package, the provider that stands for a `provider` block with no alias in the root module. */
const defaults = new WeakMap<Run, Map<string, pulumi.ProviderResource>>();

const defaultsOf = (run: Run): Map<string, pulumi.ProviderResource> =>
  defaults.get(run) ?? defaults.set(run, new Map()).get(run)!;

export class HostedProvider extends MappedProvider {
  constructor(provider: HostedProviderId, shape: Shape, name: string, args: object, opts?: pulumi.ResourceOptions) {
    super(mapped(packageName(provider.source), provider, shape), name, args, opts);
    knownBlocks();
    if (name === packageName(provider.source) && !opts?.parent) defaultsOf(currentRun()).set(name, this);
  }
}

/** Left to itself, the engine would make a provider with no settings, which may reach another account or region. */
function withProvider<Options extends pulumi.InvokeOptions>(
  id: HostedProviderId,
  { token }: MappedType,
  opts: Options,
): Options {
  const [pkg] = token.split(":") as [string];
  // Pulumi's own package can have the same name, and does not know these types.
  if (opts.provider && !(opts.provider instanceof HostedProvider))
    throw new pulumi.RunError(`${token} needs a Provider from sdks/${pkg}, and was given one of another package.`);
  if (opts.provider ?? opts.parent?.getProvider(token) instanceof HostedProvider) return opts;
  const known = defaultsOf(currentRun());
  if (!known.has(pkg) && id.needsSettings === false) known.set(pkg, new HostedProvider(id, {}, `implied-${pkg}`, {}));
  if (known.has(pkg)) return { ...opts, provider: known.get(pkg) };
  throw new pulumi.RunError(
    `${token} has no provider. Pass { provider }, or first declare the default one: new ${pkg}.Provider("${pkg}", { ... }).`,
  );
}

export class HostedResource extends MappedResource {
  constructor(
    { provider, type, shape }: HostedType,
    name: string,
    args: object,
    opts: pulumi.CustomResourceOptions = {},
  ) {
    const own = mapped(resourceToken(packageName(provider.source), type), provider, shape);
    const placed = withProvider(provider, own, opts);
    const [options, lifecycle] = own.bridged ? [placed] : takeLifecycle(type, name, withInherited(placed));
    super(own, name, args, options, lifecycle);
  }
}

function dataSource({ provider, type, shape }: HostedType): MappedType {
  return mapped(dataSourceToken(packageName(provider.source), type), provider, shape);
}

/** A data source's result in which these attributes, which hold secrets, are Outputs. */
export type WithSecrets<Result, Secret extends keyof Result> = {
  readonly [Name in keyof Result]: Name extends Secret ? pulumi.Input<Result[Name]> : Result[Name];
};

/** Reads a data source now. The result is plain, but for an attribute that holds a secret, which is an Output. */
export function read<T>(type: HostedType, args: object, opts: pulumi.InvokeOptions = {}): Promise<T> {
  const own = dataSource(type);
  return readDataNow(own, args, withProvider(type.provider, own, opts));
}

/** Reads a data source once all that it depends on is ready. */
export function readOutput<T>(type: HostedType, args: object, opts: pulumi.InvokeOutputOptions = {}): pulumi.Output<T> {
  const own = dataSource(type);
  return readDataOutput(own, args, withInherited(withProvider(type.provider, own, opts)));
}
