import type { DefinedProvider } from "@iac-interop/core-resources";
import { definitionNamed, type Field, type Lowered, type Shape } from "@iac-interop/core-resources/internal";
import { isValue, ValueError } from "@iac-interop/core-values";
import { children, markSecret, stepKey, atStep } from "@iac-interop/core-values/internal";
import type { TerraformMetaArguments } from "cdktf";
import type { Construct } from "constructs";
import type { ProviderSettings } from "./construct-types.ts";
import type { Element, Library } from "./library.ts";
import { literal } from "./literal.ts";
import { reference } from "./path.ts";

type Attributes = Record<string, unknown>;

export function constructClass(library: Library, provider: DefinedProvider, name?: string): unknown {
  if (name === undefined) return providerClass(library, provider);
  const { resources, dataSources } = provider.lowered;
  const isData = name.startsWith("data.") || (dataSources.has(name) && !resources.has(name));
  const lowered = definitionNamed<Lowered>(isData ? dataSources : resources, name.replace(/^data\./, ""));
  const Base = (isData ? library.TerraformDataSource : library.TerraformResource) as Library["TerraformResource"];

  return class extends Base {
    readonly #attributes: Attributes;

    constructor(scope: Construct, id: string, config: TerraformMetaArguments = {}) {
      const { dependsOn, count, provider: chosen, lifecycle, forEach, provisioners, connection, ...inputs } = config;
      const attributes = fieldsOf(library, inputs, lowered.inputs);
      const meta = { dependsOn, count, provider: chosen, lifecycle, forEach, provisioners, connection };
      super(scope, id, { ...meta, terraformResourceType: lowered.type });
      this.#attributes = attributes;
      for (const field of [...lowered.inputs, ...lowered.outputs]) {
        if (!(field.name in this))
          Object.defineProperty(this, field.name, { get: () => property(library, this, field) });
      }
      this.node.addValidation({ validate: () => undeclared(this, provider.name) });
    }

    protected override synthesizeAttributes(): Attributes {
      return this.#attributes;
    }
  };
}

function providerClass(library: Library, { name, version, lowered }: DefinedProvider): unknown {
  return class extends library.TerraformProvider {
    readonly #attributes: Attributes;
    readonly #alias: string | undefined;

    constructor(scope: Construct, id: string, { source, alias, ...settings }: ProviderSettings) {
      if (!source) throw new TypeError(`The provider ${name} needs a source, such as example.com/acme/${name}.`);
      const attributes = fieldsOf(library, settings, lowered.config.inputs);
      const terraformGeneratorMetadata = { providerName: name, providerVersion: version };
      super(scope, id, { terraformResourceType: name, terraformProviderSource: source, terraformGeneratorMetadata });
      this.#attributes = attributes;
      this.#alias = alias;
    }

    override get alias(): string | undefined {
      return this.#alias;
    }

    protected override synthesizeAttributes(): Attributes {
      return this.#attributes;
    }
  };
}

/** Terraform would take an undeclared provider for HashiCorp's one of that name, and download it. */
function undeclared({ cdktfStack: stack }: Element, name: string): string[] {
  if (stack.allProviders().some(({ terraformResourceType }) => terraformResourceType === name)) return [];
  if (stack.toTerraform().terraform?.required_providers?.[name]) return [];
  return [`The stack has no provider ${name}. Add: new (constructClass(provider))(stack, "${name}", { source })`];
}

/** Strings and numbers are tokens, as in generated bindings. All else is a reference that goes on. */
function property(library: Library, element: Element, { terraform, type }: Field): unknown {
  const path = reference(library, element, [terraform]);
  if (type.kind === "string") return library.Token.asString(path);
  return type.kind === "number" ? library.Token.asNumber(path) : path;
}

/** What a container holds. Undefined for a token, a null or anything else that has no members yet. */
function membersOf(library: Library, data: unknown): [string | number, unknown][] | undefined {
  if (isValue(data)) {
    if (!data.known || data.isNull || typeof data.data !== "object") return undefined;
    return children(data).map(([step, child]) => [stepKey(step), markSecret(child, data.secret)]);
  }
  if (typeof data !== "object" || data === null || library.Token.isUnresolved(data)) return undefined;
  if (library.TerraformElement.isTerraformElement(data)) return undefined;
  if (Array.isArray(data) || data instanceof Set) return [...[...data].entries()];
  return data instanceof Map ? [...data] : Object.entries(data);
}

function fieldsOf(library: Library, data: unknown, fields: readonly Field[]): Attributes {
  const given = (membersOf(library, data) ?? []).filter(([, member]) => member !== undefined);
  const entries = given.flatMap(([name, member]) => {
    const field = fields.find((candidate) => candidate.name === name);
    const known = fields.map((candidate) => candidate.name).join(", ");
    if (!field) throw new ValueError("type", `there is no such input; there are: ${known}`, [name]);
    if (field.block && (member === null || (isValue(member) && member.isNull))) return [];
    return [[field.terraform, atStep(name, () => written(library, member, field))]];
  });
  return Object.fromEntries(entries) as Attributes;
}

/** The input under Terraform's names. Its data goes through `lit`, so text stays text and keys stay as they are. */
function written(library: Library, data: unknown, shape: Shape): unknown {
  const members = shape.unnamed ? undefined : membersOf(library, data);
  if (!members && shape.block) {
    throw new ValueError(
      "type",
      "Terraform needs a block written out; put tokens in its fields, or override it with a dynamic block",
    );
  }
  if (!members) return literal(library, data);
  const inner = (member: unknown, key: string | number): unknown =>
    atStep(key, () => written(library, member, shape.members![shape.builder.kind === "tuple" ? Number(key) : 0]!));
  const renamed = shape.fields
    ? fieldsOf(library, data, shape.fields)
    : shape.builder.kind === "map"
      ? Object.fromEntries(members.map(([key, member]) => [key, inner(member, key)]))
      : members.map(([key, member]) => inner(member, key));
  return shape.block ? renamed : literal(library, renamed);
}
