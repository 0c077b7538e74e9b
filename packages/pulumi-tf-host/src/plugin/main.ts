import { servePulumi } from "@iac-interop/pulumi-adapter/plugin";
import { decodeParameter, packageName, PLUGIN_VERSION } from "../identity.ts";
import { projectDir } from "../project-dir.ts";
import { openProvider } from "./binaries.ts";
import { readProviderMeta, withModuleMeta } from "./provider-meta.ts";

void servePulumi(
  async (parameter) => {
    const { source, version } = decodeParameter(parameter);
    const [name, dir] = [packageName(source), projectDir()];
    const metas = await readProviderMeta(dir, name);
    const provider = await openProvider(source, dir);
    return { name, version, provider, providerFor: await withModuleMeta(provider, metas) };
  },
  { version: PLUGIN_VERSION, own: async () => (await import("../mirror/provider.ts")).mirrorProvider },
);
