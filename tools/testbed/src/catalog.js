// What can be installed. This is plain JavaScript without dependencies, because a command reads it before `npm ci`.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { home, olderRandomVersion, providerVersions, versions } from "./layout.js";

/**
 * @typedef {object} Engine
 * @property {string} title
 * @property {string} folder Its folder in the cache. A new version has a new one.
 * @property {number} megabytes With what it adds to the caches of conda and Go, on Linux.
 * @property {"micromamba" | "go"} installer
 * @property {string[]} [needs] The engines from which it is built.
 */

/** @type {(title: string, name: string, version: string, megabytes: number) => Engine} */
const fromConda = (title, name, version, megabytes) => ({
  title: `${title} ${version}`,
  folder: `${name}-${version}`,
  megabytes,
  installer: "micromamba",
});

/** @type {(name: import("./layout.js").ProviderName, megabytes?: number, version?: string) => Engine} */
const provider = (name, megabytes = 30, version = providerVersions[name]) =>
  fromConda(`the ${name} provider`, `terraform-provider-${name}`, version, megabytes);

export const depotSource = fileURLToPath(new URL("../depot", import.meta.url));

/** A change to its source builds it again. */
const depotBuild = readdirSync(depotSource)
  .sort()
  .reduce((hash, name) => hash.update(readFileSync(join(depotSource, name))), createHash("sha256"))
  .digest("hex")
  .slice(0, 12);

/** @satisfies {Record<string, Engine>} */
export const catalog = {
  opentofu: fromConda("OpenTofu", "opentofu", versions.opentofu, 150),
  terraform: fromConda("Terraform", "terraform", versions.terraform, 150),
  terragrunt: fromConda("Terragrunt", "terragrunt", versions.terragrunt, 100),
  aws: provider("aws", 1400),
  random: provider("random"),
  tls: provider("tls"),
  time: provider("time"),
  local: provider("local"),
  null: provider("null"),
  archive: provider("archive"),
  restapi: provider("restapi"),
  "older-random": provider("random", 30, olderRandomVersion),
  // The oldest and the newest Node that the product is tested on.
  node20: fromConda("Node", "nodejs", "20", 200),
  node24: fromConda("Node", "nodejs", "24", 200),
  localstack: fromConda("LocalStack", "localstack", versions.localstack, 1200),
  pulumi: {
    title: `Pulumi ${versions.pulumi}`,
    folder: `pulumi-${versions.pulumi}`,
    megabytes: 3000,
    installer: "go",
  },
  bridge: {
    title: `Pulumi's bridge ${versions.bridge}`,
    folder: `bridge-${versions.bridge}`,
    megabytes: 2000,
    installer: "go",
  },
  depot: {
    title: "the tests' own provider",
    folder: `depot-${depotBuild}`,
    megabytes: 300,
    installer: "go",
    needs: ["bridge"],
  },
  "sdk-generator": {
    title: "Pulumi's SDK generators",
    folder: `sdk-generator-${versions.bridge}`,
    megabytes: 100,
    installer: "go",
    needs: ["bridge"],
  },
  mypy: fromConda("mypy", "mypy", versions.mypy, 400),
};
/** @typedef {keyof typeof catalog} EngineName */

/** @type {(name: EngineName) => string} */
export const folderOf = (name) => join(home, catalog[name].folder);

/**
 * The stamp is written last, so an install that was interrupted starts again.
 * @type {(name: EngineName) => string}
 */
export const stampOf = (name) => join(folderOf(name), ".installed");

/** @type {(name: EngineName) => boolean} */
export const isInstalled = (name) => existsSync(stampOf(name));

/**
 * Checks a list of names, and adds the engines from which those are built.
 * @type {(names: readonly string[]) => EngineName[]}
 */
export function enginesNamed(names) {
  const all = names.flatMap((name) => {
    if (!Object.hasOwn(catalog, name))
      throw new Error(`There is no engine named "${name}". There are: ${Object.keys(catalog).join(", ")}.`);
    const known = /** @type {EngineName} */ (name);
    return [...enginesNamed(/** @type {Engine} */ (catalog[known]).needs ?? []), known];
  });
  return [...new Set(all)];
}
