import { dataSourceToken, resourceToken } from "@iac-interop/pulumi-adapter/internal/state";
import { upperFirst } from "../tree/names.ts";

/** Terraform's names may hold a dash or start with a digit. */
export function identifier(name: string): string {
  return name.replace(/[^\p{ID_Continue}]/gu, "_").replace(/^(?![\p{ID_Start}_])/u, "_");
}

const member = (token: string): string => identifier(token.slice(token.lastIndexOf(":") + 1));

/** The package of a provider, which is also its folder under `sdks/`: `aws` for `registry.opentofu.org/hashicorp/aws`. */
export function sdkPackage(source: string): string {
  return source.slice(source.lastIndexOf("/") + 1);
}

/** `{ class: "S3Bucket", args: "S3BucketArgs" }` for `aws_s3_bucket`. */
export function resourceNames(pkg: string, type: string): { class: string; args: string } {
  const name = member(resourceToken(pkg, type));
  return { class: name, args: `${name}Args` };
}

/** `getRegion`, `getRegionOutput`, `GetRegionArgs` and `GetRegionResult` for `aws_region`. */
export function dataSourceNames(
  pkg: string,
  type: string,
): { read: string; readOutput: string; args: string; result: string } {
  const read = member(dataSourceToken(pkg, type));
  return { read, readOutput: `${read}Output`, args: `${upperFirst(read)}Args`, result: `${upperFirst(read)}Result` };
}
