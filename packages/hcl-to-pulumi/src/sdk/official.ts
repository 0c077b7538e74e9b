// What is generated beside a package such as `@pulumi/aws`: for a type, the way to and from Terraform's exact values.
import type { Block } from "@iac-interop/core-values/internal";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import type { PackageLayout, TypeLayout } from "@iac-interop/pulumi-adapter/internal/state";
import { quote } from "../print/text.ts";
import { upperFirst } from "../tree/names.ts";
import { file, interfacesFor } from "./files.ts";
import { body, members } from "./interfaces.ts";
import { dataSourceNames, identifier, resourceNames, sdkPackage } from "./names.ts";
import { docComment } from "./text.ts";

export type Defaults = Readonly<Record<string, string | number | boolean>>;

export interface OfficialContents {
  readonly source: string;
  readonly version: string;
  readonly npm: string;
  readonly hasProvider: boolean;
  readonly resources: readonly string[];
  readonly dataSources: readonly string[];
  /** By resource type. */
  readonly defaults: ReadonlyMap<string, Defaults> | undefined;
}

/** Where a package exports a token's class or function: `s3.Bucket` for `aws:s3/bucket:Bucket`. */
export function memberPath(token: string, isClass: boolean): string {
  const [, module = "", name = ""] = token.split(":");
  const steps = (module.includes("/") ? module.slice(0, module.lastIndexOf("/")) : module).split("/");
  return [
    ...steps.filter((step) => step !== "index").map((step) => step.toLowerCase()),
    isClass ? upperFirst(name) : name,
  ]
    .map(identifier)
    .join(".");
}

interface Entry {
  readonly type: string;
  readonly name: string;
  readonly args: string;
  /** The interface of its attributes. A provider has none. */
  readonly view?: string;
  /** The package's types for the arguments, and for what they make. */
  readonly theirs: readonly [string, string];
  readonly isResource?: boolean;
  readonly defaults?: Defaults | undefined;
}

const HEADER =
  "// Generated from the provider's schema and the plugin's mapping. Delete what the program no longer uses.";

function entryFile(npm: string, entry: Entry, block: Block, mapping: Mapping): string {
  const { type, name, args, view, theirs, isResource, defaults } = entry;
  const interfaces = interfacesFor(upperFirst(name), name, args, view ?? name);
  const given = body(members(mapping, block, "args", interfaces));
  const results = view ? members(mapping, block, "result", interfaces) : [];
  const outputs = results.flatMap((each) =>
    each.name === "id" ? [] : { ...each, type: `pulumi.Output<${each.type}>` },
  );
  const sections = [
    ...(view
      ? [`export interface ${view} ${isResource ? `extends pulumi.CustomResource ${body(outputs)}` : body(results)}`]
      : []),
    `export interface ${args} ${given}`,
  ];
  const types = [args, `NonNullable<${theirs[0]}>`, theirs[1], view ?? "never"];
  const parameters = [quote(type), "shape", ...(defaults ? [JSON.stringify(defaults)] : [])];
  const constant = `${docComment([`Terraform's \`${type}\`.`])}export const ${name} = host.exact<\n  ${types.join(",\n  ")}\n>(${parameters.join(", ")});`;
  const head = [HEADER, `import type * as official from ${quote(npm)};`];
  return file([constant], sections, interfaces, mapping, head);
}

/** The files under `sdks/` for the types whose values the program converts. */
export function generateOfficialSdk(contents: OfficialContents, layout: PackageLayout): Map<string, string> {
  const { source, version, npm } = contents;
  const pkg = sdkPackage(source);
  const files = new Map<string, string>();
  const exports = [`export const providerId = { source: ${quote(source)}, version: ${quote(version)} };`];
  function add(path: string, entry: Entry, { schema, mapping }: Pick<TypeLayout, "schema" | "mapping">): void {
    files.set(path, entryFile(npm, entry, schema.block, mapping));
    const view = entry.view && entry.view !== entry.name ? `, type ${entry.view}` : "";
    exports.push(`export { ${entry.name}${view} } from "./${path}";`);
  }
  const ofClass = (path: string) => [`ConstructorParameters<typeof official.${path}>[1]`, `official.${path}`] as const;

  if (contents.hasProvider) {
    const entry = { type: `provider ${pkg}`, name: "Provider", args: "ProviderArgs", theirs: ofClass("Provider") };
    add("provider.ts", entry, { schema: layout.schemas.provider, mapping: layout.config });
  }
  for (const type of contents.resources) {
    const [own, { class: name, args }] = [layout.resources.byType(type), resourceNames(pkg, type)];
    const [theirs, defaults] = [ofClass(memberPath(own.token, true)), contents.defaults?.get(type)];
    add(`resources/${type}.ts`, { type, name, args, view: name, theirs, defaults, isResource: true }, own);
  }
  for (const type of contents.dataSources) {
    const [own, { read: name, args, result }] = [layout.dataSources.byType(type), dataSourceNames(pkg, type)];
    const read = `typeof official.${memberPath(own.token, false)}`;
    const theirs = [`Parameters<${read}>[0]`, `Awaited<ReturnType<${read}>>`] as const;
    add(`data-sources/${type}.ts`, { type, name, args, view: result, theirs }, own);
  }
  files.set("index.ts", `${HEADER}\n${exports.join("\n")}\n`);
  return new Map([...files].map(([path, text]) => [`sdks/${pkg}/${path}`, text]));
}
