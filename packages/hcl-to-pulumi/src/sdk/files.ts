import { type Block, hasSensitive } from "@iac-interop/core-values/internal";
import { type Mapping, resourceMapping } from "@iac-interop/pulumi-adapter/state";
import { blockMapping, providerMapping, shapeOf } from "@iac-interop/pulumi-adapter/internal/state";
import { body, declarations, type Interfaces, type Member, members } from "./interfaces.ts";
import { upperFirst } from "../tree/names.ts";
import { dataSourceNames, resourceNames } from "./names.ts";
import { shapeDeclarations } from "./shapes.ts";
import { docComment, propertyKey } from "./text.ts";

export const HEADER = "// Generated from the provider's schema. `iac-interop sdk` writes it again, so do not edit it.";

export function interfacesFor(prefix: string, ...taken: string[]): Interfaces {
  return { prefix, taken: new Set(taken), declared: new Map() };
}

export function file(
  runtime: string[],
  sections: readonly string[],
  interfaces: Interfaces,
  mapping: Mapping,
  [header, ...others]: readonly string[] = [HEADER, `import { providerId } from "../provider.ts";`],
): string {
  const types = [...sections, ...declarations(interfaces)].join("\n\n");
  // A namespace, since a provider's class can have any name.
  const imports = [
    `import * as host from "@iac-interop/pulumi-tf-host";`,
    `import type * as pulumi from "@pulumi/pulumi";`,
    ...others,
  ];
  const shapes = `// Terraform's name and type of each field.\n${shapeDeclarations(shapeOf(mapping)).join("\n\n")}`;
  return `${[`${header}\n${imports.join("\n")}`, types, shapes, ...runtime].join("\n\n")}\n`;
}

function argsParameter(name: string, list: readonly Member[]): string {
  return `args: ${name}${list.some(({ required }) => required) ? "" : " = {}"}`;
}

const summary = (block: Block, title: string): string =>
  docComment([title, block.description, block.deprecated && "@deprecated"]);

const definition = (type: string): string =>
  `const definition: host.HostedType = { provider: providerId, type: ${JSON.stringify(type)}, shape };`;

/** A provider that has nothing to set but a proxy cannot reach a wrong account or region when it is left empty. */
export const needsSettings = ({ attributes, blocks }: Block): boolean =>
  attributes.size > 0 || [...blocks.keys()].some((name) => name !== "proxy");

export function providerFile(pkg: string, id: Readonly<Record<string, string | undefined>>, block: Block): string {
  const fields = Object.entries(id).flatMap(([key, text]) => (text ? `${key}: ${JSON.stringify(text)}` : []));
  if (!needsSettings(block)) fields.push("needsSettings: false");
  const mapping = providerMapping(pkg, block);
  const interfaces = interfacesFor("Provider", "Provider", "ProviderArgs");
  const args = members(mapping, block, "args", interfaces);
  const sections = [
    `/** ${id.bridge ? "Pulumi's terraform-provider plugin runs it." : "The lock file has the hashes of its binary."} */
export const providerId: host.HostedProviderId = { ${fields.join(", ")} };`,
    `${summary(block, `A configuration of the \`${pkg}\` provider.`)}export class Provider extends host.HostedProvider {
  constructor(name: string, ${argsParameter("ProviderArgs", args)}, opts?: pulumi.ResourceOptions) {
    super(providerId, shape, name, args, opts);
  }
}`,
    `export interface ProviderArgs ${body(args)}`,
  ];
  return file([], sections, interfaces, mapping, [HEADER]);
}

export function resourceFile(pkg: string, type: string, block: Block): string {
  const names = resourceNames(pkg, type);
  const mapping = resourceMapping(pkg, type, block);
  const interfaces = interfacesFor(names.class, names.class, names.args);
  const args = members(mapping, block, "args", interfaces);
  // `declare`, because a class field would overwrite the Output. `id` is inherited.
  const outputs = members(mapping, block, "result", interfaces)
    .filter(({ name }) => name !== "id")
    .map(({ name, type: text, doc }) => `${doc}  declare readonly ${propertyKey(name)}: pulumi.Output<${text}>;\n`);
  const sections = [
    `${summary(block, `Terraform's \`${type}\`.`)}export class ${names.class} extends host.HostedResource {
${outputs.join("")}${outputs.length > 0 ? "\n" : ""}  constructor(name: string, ${argsParameter(names.args, args)}, opts?: pulumi.CustomResourceOptions) {
    super(definition, name, args, opts);
  }
}`,
    `export interface ${names.args} ${body(args)}`,
  ];
  return file([definition(type)], sections, interfaces, mapping);
}

function isSensitive({ attributes, blocks }: Block, name: string): boolean {
  const nested = attributes.get(name)?.nested ?? blocks.get(name);
  return Boolean(attributes.get(name)?.sensitive || (nested && hasSensitive(nested.block)));
}

export function dataSourceFile(pkg: string, type: string, block: Block): string {
  const names = dataSourceNames(pkg, type);
  const mapping = blockMapping(block);
  const interfaces = interfacesFor(upperFirst(names.read), names.args, names.result);
  const args = members(mapping, block, "args", interfaces);
  const result = members(mapping, block, "result", interfaces);
  const parameter = argsParameter(names.args, args);
  const secrets = [...mapping.fields.values()].filter(({ terraform }) => isSensitive(block, terraform));
  const awaited =
    secrets.length > 0
      ? `host.WithSecrets<${names.result}, ${secrets.map(({ name }) => JSON.stringify(name)).join(" | ")}>`
      : names.result;
  const sections = [
    `${summary(block, `Reads Terraform's data source \`${type}\` now.`)}export function ${names.read}(${parameter}, opts?: pulumi.InvokeOptions): Promise<${awaited}> {
  return host.read(definition, args, opts);
}`,
    `${docComment([`Reads \`${type}\` once its arguments and \`opts.dependsOn\` are ready.`])}export function ${names.readOutput}(${parameter}, opts?: pulumi.InvokeOutputOptions): pulumi.Output<${names.result}> {
  return host.readOutput(definition, args, opts);
}`,
    `export interface ${names.args} ${body(args)}`,
    `export interface ${names.result} ${body(result)}`,
  ];
  return file([definition(type)], sections, interfaces, mapping);
}
