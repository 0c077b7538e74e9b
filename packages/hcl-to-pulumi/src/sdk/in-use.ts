import { ephemeralDataSource } from "@iac-interop/core-resources/internal";
import type { Compilation } from "../bind/compilation.ts";
import { isRemoteState, providerType } from "../bind/declaration/installed.ts";
import type { File } from "../tree/nodes.ts";
import { isRefTo, visit } from "../tree/visit.ts";
import { generateSdk } from "./index.ts";
import { dataSourceNames, resourceNames } from "./names.ts";
import { generateOfficialSdk } from "./official.ts";

/** The file in an official package's folder that has the plugin's names for the types in use. */
export const MAPPING_FILE = "mapping.json";

/** The files under `sdks/`. `program` has all the others. */
export function sdkFiles(compilation: Compilation, program: readonly File[]): [string, string][] {
  const { packages, options, configuration } = compilation;
  return packages.flatMap((type): [string, string][] => {
    const { address: source, version, schemas } = options.providers.get(type)!;
    const used = configuration.modules.flatMap((module) =>
      [...module.resources.values()].filter(({ provider }) => providerType(module, provider.name) === type),
    );
    const typesOf = (mode: string): string[] =>
      [...new Set(used.flatMap((each) => (each.mode === mode && !isRemoteState(each) ? each.type : [])))].sort();
    const resources = typesOf("managed");
    const dataSources = [...typesOf("data"), ...typesOf("ephemeral").map(ephemeralDataSource)];
    const plugin = options.plugins?.get(type);
    if (plugin?.kind !== "official")
      return [...generateSdk({ source, version, bridge: plugin?.version, resources, dataSources }, schemas)];

    const { symbol } = compilation.generated(type);
    const needed = new Set<unknown>();
    for (const file of program)
      visit(file, (node) => void (node.kind === "member" && isRefTo(node.object, symbol) && needed.add(node.key)));
    const needs = (...names: string[]): boolean => names.some((name) => needed.has(name));
    const contents = {
      source,
      version,
      npm: plugin.npm,
      hasProvider: needs("Provider"),
      resources: resources.filter((each) => needs(resourceNames(type, each).class)),
      dataSources: dataSources.filter((each) => needs(...Object.values(dataSourceNames(type, each)))),
      defaults: options.defaults,
    };
    return [
      ...(needed.size > 0 ? generateOfficialSdk(contents, compilation.layout(type)) : []),
      [`sdks/${type}/${MAPPING_FILE}`, plugin.mapping.excerpt(resources, dataSources)],
    ];
  });
}
