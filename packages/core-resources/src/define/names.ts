import { ValueError } from "@iac-interop/core-values";
import type { Path } from "@iac-interop/core-values/internal";

/** Terraform's name for a field: `oauthToken` is `oauth_token`, and `bucketARN` is `bucket_arn`. */
export function terraformName(name: string, path: Path): string {
  if (!/^[A-Za-z]\w*$/.test(name)) {
    throw new ValueError(
      "syntax",
      "a name must start with a letter, and hold only letters, digits and underscores",
      path,
    );
  }
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, "_").toLowerCase();
}

const META_ARGUMENTS = ["count", "depends_on", "for_each", "lifecycle"];

/** By Terraform's name, what one of the tools keeps for itself at the top of each kind of schema. */
export const RESERVED_NAMES = {
  resource: [...META_ARGUMENTS, "connection", "provider", "provisioner", "id", "urn", "pulumi", "get_provider"],
  dataSource: [...META_ARGUMENTS, "provider"],
  config: [...META_ARGUMENTS, "alias", "source", "version", "id", "urn", "plugin_download_url"],
} as const;
