import { servePulumi } from "@iac-interop/pulumi-adapter/plugin";
import { decodeParameter, packageName, PLUGIN_VERSION } from "../identity.ts";
import { openProvider } from "./binaries.ts";
import { readProviderMeta, withModuleMeta } from "./provider-meta.ts";

void servePulumi(
  async (parameter) => {
    const { source, version } = decodeParameter(parameter);
    // The engine starts a plugin in the project's folder.
    const [name, dir] = [packageName(source), process.cwd()];
    const metas = await readProviderMeta(dir, name);
    const provider = await openProvider(source, dir);
    return { name, version, provider, providerFor: await withModuleMeta(provider, metas) };
  },
  { version: PLUGIN_VERSION },
);
