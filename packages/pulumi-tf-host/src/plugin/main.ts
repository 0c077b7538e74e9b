import { servePulumi } from "@iac-interop/pulumi-adapter/plugin";
import { decodeParameter, packageName, PLUGIN_VERSION } from "../identity.ts";
import { openProvider } from "./binaries.ts";

await servePulumi(
  async (parameter) => {
    const { source, version } = decodeParameter(parameter);
    // The engine starts a plugin in the project's folder.
    return { name: packageName(source), version, provider: await openProvider(source, process.cwd()) };
  },
  { version: PLUGIN_VERSION },
);
