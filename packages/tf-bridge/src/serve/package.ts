import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { DefinedProvider } from "@iac-interop/core-resources";
import { bundleProvider } from "@iac-interop/core-resources/internal";

export interface PackageOptions {
  /** The module whose default export is the provider. */
  readonly entry: string;
  /** The provider's address without its name, such as `example.com/acme`. */
  readonly namespace: string;
  /** The root of a filesystem mirror. What else is in it stays. */
  readonly outDir: string;
  /** By default Linux and macOS, each for `amd64` and `arm64`. */
  readonly platforms?: readonly string[];
}

const PLATFORMS = ["linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64"];

/** Bundles a provider into a filesystem mirror, and gives the executable of each platform. They need Node on PATH. */
export async function packageProvider(
  { name, version }: Pick<DefinedProvider, "name" | "version">,
  { entry, namespace, outDir, platforms = PLATFORMS }: PackageOptions,
): Promise<string[]> {
  if (!/^[a-z\d][a-z\d.-]*\/[a-z\d][a-z\d-]*$/.test(namespace)) {
    throw new Error(
      `The namespace ${JSON.stringify(namespace)} is not a lower-case host and name, such as example.com/acme`,
    );
  }
  const odd = platforms.find((platform) => !/^(?!windows)[a-z]+_[a-z\d]+$/.test(platform));
  if (odd !== undefined)
    throw new Error(`${JSON.stringify(odd)} is not a platform that runs scripts, such as linux_amd64`);
  const file = fileURLToPath(new URL(`serve${extname(import.meta.url)}`, import.meta.url));
  const executable = `terraform-provider-${name}_v${version}`;
  return Promise.all(
    platforms.map((platform) => {
      const dir = join(outDir, namespace, name, version, platform);
      return bundleProvider({ entry, server: { file, name: "serveProvider" }, dir, executable });
    }),
  );
}
