import { ephemeralDataSource } from "@iac-interop/core-resources/internal";
import type { Compilation } from "../compilation.ts";
import { providerType } from "../declaration/installed.ts";
import { isRemoteState } from "../declaration/remote-state.ts";
import { dataSourceNames, generateSdk, resourceNames } from "../sdk/index.ts";
import { generateOfficialSdk } from "../sdk/official.ts";

/** The file in an official package's folder that has the plugin's names for the types in use. */
export const MAPPING_FILE = "mapping.json";

/** The files under `sdks/`. `program` is the text of all the others. */
export function sdkFiles(compilation: Compilation, program: string): [string, string][] {
  const { packages, options } = compilation;
  return packages.flatMap((type): [string, string][] => {
    const { address: source, version, schemas } = options.providers.get(type)!;
    const used = options.configuration.modules.flatMap((module) =>
      [...module.resources.values()].filter(({ provider }) => providerType(module, provider.name) === type),
    );
    const typesOf = (mode: string): string[] =>
      [...new Set(used.flatMap((each) => (each.mode === mode && !isRemoteState(each) ? each.type : [])))].sort();
    const resources = typesOf("managed");
    const dataSources = [...typesOf("data"), ...typesOf("ephemeral").map(ephemeralDataSource)];
    const plugin = options.plugins?.get(type);
    if (plugin?.kind !== "official")
      return [...generateSdk({ source, version, bridge: plugin?.version, resources, dataSources }, schemas)];

    const needs = (name: string): boolean => program.includes(`${compilation.generated(type)}.${name}`);
    const contents = {
      source,
      version,
      npm: plugin.npm,
      hasProvider: needs("Provider."),
      resources: resources.filter((each) => needs(`${resourceNames(type, each).class}.`)),
      dataSources: dataSources.filter((each) => needs(`${dataSourceNames(type, each).read}.`)),
      defaults: options.defaults,
    };
    return [
      ...(needs("") ? generateOfficialSdk(contents, compilation.layout(type)) : []),
      [`sdks/${type}/${MAPPING_FILE}`, plugin.mapping.excerpt(resources, dataSources)],
    ];
  });
}
