import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { DefinedProvider } from "@iac-interop/core-resources";
import { bundleProvider } from "@iac-interop/core-resources/internal";

export interface PluginOptions {
  /** The module whose default export is the provider. */
  readonly entry: string;
  /** A folder that is laid out like `~/.pulumi/plugins`. What else is in it stays. */
  readonly outDir: string;
}

/** Bundles a provider into a Pulumi plugin, and gives its executable. That needs Node on PATH. */
export function packagePlugin(
  { name, version }: Pick<DefinedProvider, "name" | "version">,
  { entry, outDir }: PluginOptions,
): Promise<string> {
  const file = fileURLToPath(new URL(`serve${extname(import.meta.url)}`, import.meta.url));
  const dir = join(outDir, `resource-${name}-v${version}`);
  return bundleProvider({ entry, server: { file, name: "servePulumi" }, dir, executable: `pulumi-resource-${name}` });
}
