import { createRequire } from "node:module";
import { BRIDGE_PLUGIN } from "@iac-interop/pulumi-adapter/internal/state";

/** The plugin's name in `Pulumi.yaml` and in state. Its executable is `pulumi-resource-<name>`. */
export const PLUGIN_NAME = "iac-interop-tf-host";
export const PLUGIN_VERSION: string = (createRequire(import.meta.url)("../package.json") as { version: string })
  .version;

/** Which Terraform provider a Pulumi package runs. */
export interface HostedProviderId {
  /** `host/namespace/name`, as in the lock file. */
  readonly source: string;
  readonly version: string;
  /** The version of Pulumi's `terraform-provider` plugin, if that runs it in place of our host. */
  readonly bridge?: string | undefined;
  /** It is false for a provider that has no attribute to set, which a program then need not declare. */
  readonly needsSettings?: boolean;
}

const PARAMETER_FORMAT = 1;

/** The Pulumi package is named by the provider's type. */
export function packageName(source: string): string {
  return source.slice(source.lastIndexOf("/") + 1);
}

/** The plugin's parameter as base64, which is how programs and state hold it. */
export function encodeParameter({ source, version }: HostedProviderId): string {
  return Buffer.from(JSON.stringify({ format: PARAMETER_FORMAT, source, version })).toString("base64");
}

/** The plugin that serves a provider's package, and the parameter that tells it which, as state records them. */
export function basePlugin(id: HostedProviderId): { name: string; version: string; parameterization: string } {
  if (!id.bridge) return { name: PLUGIN_NAME, version: PLUGIN_VERSION, parameterization: encodeParameter(id) };
  const parameter = JSON.stringify({ remote: { url: id.source, version: id.version } });
  return { name: BRIDGE_PLUGIN, version: id.bridge, parameterization: Buffer.from(parameter).toString("base64") };
}

export function decodeParameter(parameter: Uint8Array): HostedProviderId {
  const { format, source, version } = JSON.parse(new TextDecoder().decode(parameter)) as HostedProviderId & {
    format: number;
  };
  if (format !== PARAMETER_FORMAT)
    throw new Error(`This provider's parameter has format ${format}, which needs a later release of iac-interop.`);
  return { source, version };
}
