// What generated packages are made from.
import type { ExactNumber } from "@iac-interop/core-values";
import {
  MappedProvider,
  MappedResource,
  type MappedType,
  readDataNow,
  readDataOutput,
} from "@iac-interop/pulumi-adapter/internal/program";
import {
  dataSourceToken,
  type Mapping,
  mappingOfShape,
  resourceToken,
  type Shape,
} from "@iac-interop/pulumi-adapter/internal/state";
import * as pulumi from "@pulumi/pulumi";
import { basePlugin, type HostedProviderId, packageName } from "../identity.ts";
import { withInherited } from "./module.ts";

/** An argument. Null leaves it unset, as in Terraform. */
export type Arg<T> = T | null | undefined | Promise<T | null | undefined> | pulumi.OutputInstance<T | null | undefined>;
export type Numeric = number | bigint | ExactNumber;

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

export class HostedProvider extends MappedProvider {
  constructor(provider: HostedProviderId, shape: Shape, name: string, args: object, opts?: pulumi.ResourceOptions) {
    super(mapped(packageName(provider.source), provider, shape), name, args, opts);
  }
}

export class HostedResource extends MappedResource {
  constructor({ provider, type, shape }: HostedType, name: string, args: object, opts?: pulumi.CustomResourceOptions) {
    super(mapped(resourceToken(packageName(provider.source), type), provider, shape), name, args, opts);
  }
}

function dataSource({ provider, type, shape }: HostedType): MappedType {
  return mapped(dataSourceToken(packageName(provider.source), type), provider, shape);
}

/** Reads a data source now. The result is plain, its secrets too. */
export function read<T>(type: HostedType, args: object, opts?: pulumi.InvokeOptions): Promise<T> {
  return readDataNow(dataSource(type), args, opts);
}

/** Reads a data source once all that it depends on is ready. */
export function readOutput<T>(type: HostedType, args: object, opts: pulumi.InvokeOutputOptions = {}): pulumi.Output<T> {
  return readDataOutput(dataSource(type), args, withInherited(opts));
}
