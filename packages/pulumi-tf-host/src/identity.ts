import { createRequire } from "node:module";

/** The plugin's name in `Pulumi.yaml` and in state. Its executable is `pulumi-resource-<name>`. */
export const PLUGIN_NAME = "iac-interop-tf-host";
export const PLUGIN_VERSION: string = (createRequire(import.meta.url)("../package.json") as { version: string })
  .version;

/** Which Terraform provider a Pulumi package runs. */
export interface HostedProviderId {
  /** `host/namespace/name`, as in the lock file. */
  readonly source: string;
  readonly version: string;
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

export function decodeParameter(parameter: Uint8Array): HostedProviderId {
  const { format, source, version } = JSON.parse(new TextDecoder().decode(parameter)) as HostedProviderId & {
    format: number;
  };
  if (format !== PARAMETER_FORMAT)
    throw new Error(`This provider's parameter has format ${format}, which needs a later release of iac-interop.`);
  return { source, version };
}
