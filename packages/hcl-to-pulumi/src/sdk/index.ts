// Typed classes for a provider's resources and data sources, which run on pulumi-tf-host.
import { schemasWithEphemerals, type ProviderSchemas } from "@iac-interop/core-resources/internal";
import type { Block } from "@iac-interop/core-values/internal";
import { dataSourceFile, HEADER, providerFile, resourceFile } from "./files.ts";
import { dataSourceNames, resourceNames, sdkPackage } from "./names.ts";

export { dataSourceNames, resourceNames, sdkPackage };

/** What one generated package holds. */
export interface SdkContents {
  /** The provider's address, as in the lock file. */
  readonly source: string;
  readonly version: string;
  /** The version of Pulumi's `terraform-provider` plugin, if that runs it in place of our host. */
  readonly bridge?: string | undefined;
  /** Terraform's names, such as `aws_subnet`. */
  readonly resources: Iterable<string>;
  readonly dataSources: Iterable<string>;
}

/** The file in a package's folder from which it can be generated again, with more types or a newer provider. */
export const SDK_MANIFEST = "sdk.json";
/** Format 2 has `bridge`, which a release that does not know it must not drop. */
const formatOf = (bridge: unknown): number => (typeof bridge === "string" ? 2 : 1);

export function readSdkManifest(text: string): SdkContents & { resources: string[]; dataSources: string[] } {
  const { format, source, version, bridge, resources, dataSources } = JSON.parse(text.replace(/^\uFEFF/, "")) as Record<
    string,
    unknown
  >;
  if (format !== formatOf(bridge))
    throw new Error(`${SDK_MANIFEST} has format ${String(format)}, which needs another release of iac-interop.`);
  if (
    typeof source !== "string" ||
    typeof version !== "string" ||
    !Array.isArray(resources) ||
    !Array.isArray(dataSources)
  ) {
    throw new Error(`${SDK_MANIFEST} is damaged. Restore it from version control.`);
  }
  return {
    source,
    version,
    ...(typeof bridge === "string" && { bridge }),
    resources: resources as string[],
    dataSources: dataSources as string[],
  };
}

/** The files of one provider's package, by their paths in the project: `sdks/aws/index.ts` and all that it imports. */
export function generateSdk(
  contents: SdkContents,
  given: Pick<ProviderSchemas, "provider" | "resources" | "dataSources" | "ephemerals">,
): Map<string, string> {
  const { source, version, bridge } = contents;
  const schemas = schemasWithEphemerals(given);
  const pkg = sdkPackage(source);
  const [resources = [], dataSources = []] = [contents.resources, contents.dataSources].map((types) =>
    [...new Set(types)].sort(),
  );

  function blockOf(kind: "resources" | "dataSources", type: string): Block {
    // The name becomes a file's.
    const schema = /^[\w-]+$/.test(type) ? schemas[kind].get(type) : undefined;
    if (!schema)
      throw new Error(`${source} ${version} has no ${kind === "resources" ? "resource type" : "data source"} ${type}`);
    return schema.block;
  }

  const files = new Map([["provider.ts", providerFile(pkg, { source, version, bridge }, schemas.provider.block)]]);
  const exports = [`export { Provider, providerId, type ProviderArgs } from "./provider.ts";`];
  for (const type of resources) {
    const [path, names] = [`resources/${type}.ts`, resourceNames(pkg, type)];
    files.set(path, resourceFile(pkg, type, blockOf("resources", type)));
    exports.push(`export { ${names.class}, type ${names.args} } from "./${path}";`);
  }
  for (const type of dataSources) {
    const [path, names] = [`data-sources/${type}.ts`, dataSourceNames(pkg, type)];
    files.set(path, dataSourceFile(pkg, type, blockOf("dataSources", type)));
    exports.push(
      `export { ${names.read}, ${names.readOutput}, type ${names.args}, type ${names.result} } from "./${path}";`,
    );
  }
  files.set("index.ts", `${HEADER}\n${exports.join("\n")}\n`);
  files.set(
    SDK_MANIFEST,
    `${JSON.stringify({ format: formatOf(bridge), source, version, bridge, resources, dataSources }, null, 2)}\n`,
  );
  return new Map([...files].map(([path, text]) => [`sdks/${pkg}/${path}`, text]));
}
