/** Drops each inner underscore and capitalises the letter after it. It cannot be undone: `a_1` and `a1` meet. */
export function camelCase(name: string): string {
  const [, leading = "", body = "", trailing] = /^(_*)(.*?)(_*)$/s.exec(name) ?? [];
  return leading + body.replace(/_+(.)/g, (_, next: string) => next.toUpperCase()) + (trailing ? "_" : "");
}

const upperFirst = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A Terraform type without its provider's prefix: `s3_bucket` for `aws_s3_bucket`. */
export function shortName(pkg: string, type: string): string {
  // `google-beta` serves `google_*`, and the `external` provider has a type of its own name.
  const prefix = [pkg, pkg.replaceAll("-", "_"), pkg.split("-")[0]].find((each) => type.startsWith(`${each}_`));
  return prefix === undefined ? type : type.slice(prefix.length + 1);
}

/** `aws:index/s3Bucket:S3Bucket`, as Pulumi's `terraform-provider` bridge names it. */
export function resourceToken(pkg: string, type: string): string {
  const short = shortName(pkg, type);
  const name = camelCase(short === "provider" ? `${pkg.replaceAll("-", "_")}_provider` : short);
  return `${pkg}:index/${name}:${upperFirst(name)}`;
}

/** `aws:index/getCallerIdentity:getCallerIdentity`. */
export function dataSourceToken(pkg: string, type: string): string {
  const name = `get${upperFirst(camelCase(shortName(pkg, type)))}`;
  return `${pkg}:index/${name}:${name}`;
}

export function providerToken(pkg: string): string {
  return `pulumi:providers:${pkg}`;
}

/** `vault:index/shout:shout`. */
export const functionToken = (pkg: string, name: string): string =>
  `${pkg}:index/${camelCase(name)}:${camelCase(name)}`;
