import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { type DefinedProvider, makePrivateDir } from "@iac-interop/core-resources";
import { pulumiSchema } from "@iac-interop/pulumi-adapter/internal/plugin";
import { packagePlugin } from "@iac-interop/pulumi-adapter/plugin";
import { packageProvider } from "@iac-interop/tf-bridge";
import { tarFolder, zipFolder } from "./archives.ts";
import { registryDocs } from "./docs.ts";
import { sign } from "./signing.ts";
import { assetsFolder, PROTOCOLS, siteFiles, type Zip } from "./site.ts";

export interface ReleaseOptions {
  /** The module whose default export is the provider. */
  readonly entry: string;
  /** The provider's address without its name, such as `example.com/acme`. */
  readonly namespace: string;
  /** The id or the email address of a secret key in GnuPG's keyring. */
  readonly signingKey: string;
  /** Earlier versions in its `site` folder stay. */
  readonly outDir: string;
  /** By default Linux and macOS, each for `amd64` and `arm64`. */
  readonly platforms?: readonly string[];
  /** The environment of `gpg`. */
  readonly env?: NodeJS.ProcessEnv;
}

type AnyProvider = DefinedProvider<DefinedProvider["config"], unknown, unknown, unknown>;
type Content = string | Uint8Array;

const sha256 = (content: Content): string => createHash("sha256").update(content).digest("hex");
const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** Each tool's archive for each platform, by its file's name. */
async function buildArchives(
  provider: AnyProvider,
  options: ReleaseOptions,
): Promise<{ zips: Zip[]; assets: Map<string, Content> }> {
  const { name, version } = provider;
  const { path: outDir, remove } = await makePrivateDir("release");
  try {
    const executables = await packageProvider(provider, { ...options, outDir });
    const plugin = await tarFolder(dirname(await packagePlugin(provider, { ...options, outDir })));
    const [zips, assets] = [[] as Zip[], new Map<string, Content>()];
    for (const dir of executables.map(dirname)) {
      const [os, arch] = basename(dir).split("_") as [string, string];
      const [filename, bytes] = [`terraform-provider-${name}_${version}_${os}_${arch}.zip`, await zipFolder(dir)];
      zips.push({ os, arch, filename, shasum: sha256(bytes) });
      assets.set(filename, bytes).set(`pulumi-resource-${name}-v${version}-${os}-${arch}.tar.gz`, plugin);
    }
    return { zips, assets };
  } finally {
    await remove();
  }
}

/**
 * Writes a release: `site/` is a registry, a network mirror and a Pulumi plugin server, and `docs/` has the registries'
 * pages. It gives the folder of this version's archives. Nothing is written unless all of it could be built and signed.
 */
export async function releaseProvider(provider: AnyProvider, options: ReleaseOptions): Promise<string> {
  const { name, version } = provider;
  const { namespace, outDir, signingKey, env = process.env } = options;
  const siteDir = join(outDir, "site");
  const assetsDir = join(siteDir, assetsFolder(name, version));
  const prefix = `terraform-provider-${name}_${version}`;
  const sumsFile = `${prefix}_SHA256SUMS`;

  const { zips, assets } = await buildArchives(provider, options);
  assets.set(`${prefix}_manifest.json`, json({ version: 1, metadata: { protocol_versions: PROTOCOLS } }));
  const sumsOf = (start: string): string =>
    [...assets]
      .filter(([file]) => file.startsWith(start))
      .map(([file, content]) => `${sha256(content)}  ${file}\n`)
      .join("");
  const sums = sumsOf(prefix);
  if (existsSync(join(assetsDir, sumsFile)) && (await readFile(join(assetsDir, sumsFile), "utf8")) !== sums) {
    const harm = "Other archives under the same version would fail the checksums in its users' lock files";
    throw new Error(
      `${name} ${version} is in ${assetsDir} already. ${harm}. Raise the version, or delete that folder if it was never published.`,
    );
  }
  const signed = await sign(sums, signingKey, env);
  assets.set(`pulumi-${name}_${version}_checksums.txt`, sumsOf("pulumi-resource-"));
  assets.set(sumsFile, sums).set(`${sumsFile}.sig`, signed.signature);

  const site = await siteFiles(siteDir, { namespace, name, version, zips, sumsFile, signed });
  const files = [
    ...Array.from(assets, ([file, content]) => [join(assetsDir, file), content] as const),
    ...Array.from(site, ([path, value]) => [join(siteDir, path), json(value)] as const),
    ...Array.from(
      registryDocs(provider as DefinedProvider, namespace),
      ([path, text]) => [join(outDir, "docs", path), text] as const,
    ),
    [join(outDir, "schema.json"), json(pulumiSchema(provider as DefinedProvider))] as const,
  ];
  for (const [path, content] of files) {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
  }
  return assetsDir;
}
