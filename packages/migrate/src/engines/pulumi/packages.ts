// What is known of Pulumi's own packages, for migrations in both directions.
import semver from "semver";
import { providerType } from "../../model/project.ts";

/** Providers for which Pulumi keeps a package, and its name. */
const PACKAGES = new Map([
  ...[
    "auth0/auth0",
    "cloudflare/cloudflare",
    "cyrilgdn/postgresql",
    "databricks/databricks",
    "datadog/datadog",
    "digitalocean/digitalocean",
    "fastly/fastly",
    "gitlabhq/gitlab",
    "hashicorp/aws",
    "hashicorp/azuread",
    "hashicorp/cloudinit",
    "hashicorp/random",
    "hashicorp/tls",
    "hashicorp/vault",
    "hetznercloud/hcloud",
    "integrations/github",
    "kreuzwerker/docker",
    "linode/linode",
    "mongodb/mongodbatlas",
    "newrelic/newrelic",
    "okta/okta",
    "pagerduty/pagerduty",
  ].map((source) => [source, providerType(source)] as const),
  ["hashicorp/azurerm", "azure"],
  ["hashicorp/google", "gcp"],
  ["hashicorp/google-beta", "gcp"],
]);

/** Packages that talk to their API themselves. Some have a mapping, but only for converting programs. */
export const NATIVE =
  /^(pulumi-(nodejs|python|dotnet|java|go)|.+-native|kubernetes|command|docker-build|pulumiservice|awsx|eks|std)$/;

/** The name of the package for a provider's address. */
export const packageFor = (address: string): string | undefined =>
  PACKAGES.get(address.split("/").slice(-2).join("/").toLowerCase());

/** A mapping has a provider's name and no namespace. For an unknown one, this is what Terraform takes a bare name for. */
export const sourceNamed = (name: string): string =>
  [...PACKAGES.keys()].find((source) => providerType(source) === name) ?? `hashicorp/${name}`;

/** Orders two versions as semver does. A missing part counts as 0, so `7.33` is `7.33.0`. */
export const compareVersions = (a: string, b: string): number =>
  semver.compare(semver.coerce(a, { includePrerelease: true })!, semver.coerce(b, { includePrerelease: true })!);
