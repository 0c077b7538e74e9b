// The Markdown pages that Terraform's and OpenTofu's registries show, from a provider's definition.
import type { DefinedProvider } from "@iac-interop/core-resources";
import {
  type Field,
  fieldNotes,
  holdsSecret,
  type Lowered,
  type LoweredFunction,
  type Shape,
} from "@iac-interop/core-resources/internal";

const KINDS = { resources: "Resource", "data-sources": "Data Source", "ephemeral-resources": "Ephemeral Resource" };

function typeText({ builder: { kind, rules }, block, fields, members }: Shape): string {
  if (block) return members ? `${kind} of blocks` : "block";
  if (fields) return "object";
  if (kind === "tuple") return `tuple(${members!.map(typeText).join(", ")})`;
  if (members) return `${kind}(${typeText(members[0]!)})`;
  return kind === "dynamic" ? "any" : rules.integer ? "whole number" : kind;
}

const fieldsIn = ({ fields, members }: Shape): readonly Field[] => fields ?? (members?.[0] ? fieldsIn(members[0]) : []);

function fieldLines(fields: readonly Field[], areInputs: boolean, indent = ""): string[] {
  return fields.flatMap((field) => {
    const { presence, rules } = field.builder;
    const isRequired = presence === "required" && !(field.block && field.members);
    const facts = [
      typeText(field),
      areInputs && (isRequired ? "required" : "optional"),
      fieldsIn(field).length === 0 && holdsSecret(field) && "sensitive",
    ];
    const text = [fieldNotes(field), rules.deprecated && `Deprecated: ${rules.deprecated}`].filter(Boolean).join(" ");
    const line = `${indent}- \`${field.terraform}\` (${facts.filter(Boolean).join(", ")}) ${text.replaceAll("\n", `\n${indent}  `)}`;
    return [line.trimEnd(), ...fieldLines(fieldsIn(field), areInputs, `${indent}  `)];
  });
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`## ${title}`, lines.join("\n")] : [];
}

function page(title: string, description: string | undefined, parts: readonly string[]): string {
  const header = `---\npage_title: ${JSON.stringify(title)}\ndescription: ${JSON.stringify(description ?? "")}\n---`;
  return `${[header, `# ${title}`, description, ...parts].filter(Boolean).join("\n\n")}\n`;
}

function typePage(kind: string, { type, schema, inputs, outputs }: Lowered, more: readonly string[] = []): string {
  return page(`${type} (${kind})`, schema.block.description, [
    ...section("Arguments", fieldLines(inputs, true)),
    ...section("Attributes", fieldLines(outputs, false)),
    ...more,
  ]);
}

function functionPage(provider: string, { type, definition, parameters, returns }: LoweredFunction): string {
  const call = `provider::${provider}::${type}(${parameters.map(({ terraform }) => terraform).join(", ")})`;
  return page(`${type} (Function)`, definition.description, [
    `\`${call}\` returns a value of the type ${typeText(returns)}.`,
    ...section("Arguments", fieldLines(parameters, true)),
  ]);
}

/** The pages by their paths below `docs/`. */
export function registryDocs(
  { name, version, description, lowered }: DefinedProvider,
  namespace: string,
): Map<string, string> {
  const required = `${name} = { source = "${namespace}/${name}", version = "${version}" }`;
  const example = `\`\`\`terraform\nterraform {\n  required_providers {\n    ${required}\n  }\n}\n\`\`\``;
  const needs = "This provider needs Node.js 20.19 or later on PATH.";
  const settings = section("Settings", fieldLines(lowered.config.inputs, true));
  const pages = new Map([["index.md", page(`${name} Provider`, description, [example, needs, ...settings])]]);
  const add = (folder: keyof typeof KINDS, each: Lowered, more?: string[]): unknown =>
    pages.set(`${folder}/${each.type.slice(name.length + 1)}.md`, typePage(KINDS[folder], each, more));
  for (const resource of lowered.resources.values()) {
    const { read, import: byText } = resource.definition;
    const identity = resource.identity.map(({ terraform }) => `\`${terraform}\``).join(", ");
    const ways = `An \`import\` block takes its \`id\`${identity && `, or an \`identity\` of ${identity}`}.`;
    add("resources", resource, section("Import", read || byText ? [ways] : []));
  }
  for (const each of lowered.dataSources.values()) add("data-sources", each);
  for (const each of lowered.ephemerals.values()) add("ephemeral-resources", each);
  for (const each of lowered.functions.values()) pages.set(`functions/${each.type}.md`, functionPage(name, each));
  return pages;
}
