// A provider registry and a network mirror as static files, by Terraform's two protocols.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Signed } from "./signing.ts";

export const PROTOCOLS = ["6.0"];

export interface Zip {
  readonly os: string;
  readonly arch: string;
  readonly filename: string;
  readonly shasum: string;
}

export interface Release {
  /** With its host, such as `example.com/acme`. */
  readonly namespace: string;
  readonly name: string;
  readonly version: string;
  readonly zips: readonly Zip[];
  readonly sumsFile: string;
  readonly signed: Signed;
}

/** The folder of a release's archives, below the site's root. */
export const assetsFolder = (name: string, version: string): string => `releases/${name}/v${version}`;

/** The JSON files of the site, by their paths. The lists of versions keep those that `siteDir` has already. */
export async function siteFiles(siteDir: string, release: Release): Promise<Map<string, object>> {
  const { namespace, name, version, zips, sumsFile, signed } = release;
  const registry = `v1/providers/${namespace.split("/")[1]}/${name}`;
  const mirror = `mirror/${namespace}/${name}`;
  /** A relative URL works under any host and below any prefix. */
  const url = (from: string, file: string): string =>
    `${"../".repeat(from.split("/").length - 1)}${assetsFolder(name, version)}/${file}`;

  const listFile = join(siteDir, registry, "versions");
  const earlier = existsSync(listFile)
    ? (JSON.parse(await readFile(listFile, "utf8")) as { versions: { version: string }[] }).versions
    : [];
  const versions = [
    ...earlier.filter((each) => each.version !== version),
    { version, protocols: PROTOCOLS, platforms: zips.map(({ os, arch }) => ({ os, arch })) },
  ];
  const downloads = zips.map((zip): [string, object] => {
    const path = `${registry}/${version}/download/${zip.os}/${zip.arch}`;
    const keys = [{ key_id: signed.keyId, ascii_armor: signed.publicKey }];
    return [
      path,
      {
        protocols: PROTOCOLS,
        ...zip,
        download_url: url(path, zip.filename),
        shasums_url: url(path, sumsFile),
        shasums_signature_url: url(path, `${sumsFile}.sig`),
        signing_keys: { gpg_public_keys: keys },
      },
    ];
  });
  const mirrored = `${mirror}/${version}.json`;
  const archives = zips.map(({ os, arch, filename, shasum }) => [
    `${os}_${arch}`,
    { url: url(mirrored, filename), hashes: [`zh:${shasum}`] },
  ]);
  return new Map([
    ...downloads,
    [mirrored, { archives: Object.fromEntries(archives) }],
    [`${mirror}/index.json`, { versions: Object.fromEntries(versions.map((each) => [each.version, {}])) }],
    [`${registry}/versions`, { versions }],
    [".well-known/terraform.json", { "providers.v1": "/v1/providers/" }],
  ]);
}
