import type { Type } from "@iac-interop/core-values";
import {
  type Block,
  isCollectionType,
  type NestedBlock,
  nestedAttributeType,
  type Nesting,
  type ObjectType,
  objectType,
} from "@iac-interop/core-values/internal";
import { pluralize } from "./plural.ts";
import { camelCase, shortName } from "./tokens.ts";

/** How one Terraform attribute or block appears in Pulumi. */
export interface FieldMapping {
  readonly terraform: string;
  /** Its name in Pulumi. */
  readonly name: string;
  /** A list or set of at most one block, which Pulumi holds as one object or null. */
  readonly flattened: boolean;
  /** Its type in Terraform. A list of blocks is a list here, even if a dynamic attribute is inside. */
  readonly type: Type;
  /** Set for a nested block, and not for an attribute. */
  readonly block: Nesting | undefined;
  /** For the objects that it holds, directly or in collections. Keys of maps and of dynamic values never change. */
  readonly nested: Mapping | undefined;
  /** Set where a static plugin takes an asset or an archive in place of the attribute's text. */
  readonly asset?: AssetRule;
  /** A number that a static plugin holds as text. */
  readonly text?: boolean;
  /** A static plugin's package has another type for it, such as an enum. */
  readonly retyped?: boolean;
  readonly autoNamed?: boolean;
  /** What a static plugin or its package fills in, in place of the provider's own default. */
  readonly fallback?: unknown;
  /** The static plugin has no such field. */
  readonly absent?: boolean;
}

/** How the bridge gives an asset to the provider. */
export interface AssetRule {
  /** An asset as a file (0) or as its contents (1); an archive as a file (2) or as its contents (3). */
  readonly kind: number;
  /** For an archive: tar (1), tar.gz (2), or else zip. */
  readonly format: number;
}

/** How one Terraform block or object appears in Pulumi. */
export interface Mapping {
  readonly type: ObjectType;
  /** By Terraform's name. */
  readonly fields: ReadonlyMap<string, FieldMapping>;
  /** By Pulumi's name. */
  readonly names: ReadonlyMap<string, FieldMapping>;
}

/** Departures from the default rules, by Terraform's name, as the `fields` of Pulumi's `get-mapping` give them. */
export type Overrides = Readonly<Record<string, FieldOverride | undefined>>;
export interface FieldOverride {
  readonly name?: string;
  readonly maxItemsOne?: boolean;
  readonly asset?: AssetRule;
  /** The plugin makes up a value where the program gives none. */
  readonly autoNamed?: boolean;
  /** The plugin has a default of its own for it, of any kind. */
  readonly defaulted?: boolean;
  /** That default is taken from the environment first. */
  readonly fromEnv?: boolean;
  readonly fallback?: unknown;
  /** Its type in the plugin's package, where that is not the provider's. */
  readonly type?: string;
  readonly element?: FieldOverride;
  readonly fields?: Overrides;
}

export function mappingOf(fields: readonly FieldMapping[]): Mapping {
  return {
    type: objectType(fields.map(({ terraform, type }) => [terraform, type])),
    fields: new Map(fields.map((field) => [field.terraform, field])),
    names: new Map(fields.map((field) => [field.name, field])),
  };
}

/** The object type at the bottom of any collections. */
export function innerObject(type: Type): ObjectType | undefined {
  if (isCollectionType(type)) return innerObject(type.element);
  return type.kind === "object" ? type : undefined;
}

type Member = { type: Type; nested?: NestedBlock | undefined; block?: Nesting };

function derive(members: ReadonlyMap<string, Member>, overrides: Overrides): Mapping {
  const overrideOf = (name: string): FieldOverride => (Object.hasOwn(overrides, name) && overrides[name]) || {};
  const taken = new Set<string>();
  const fields = [...members.keys()].sort().map((terraform): FieldMapping => {
    const { type, nested, block } = members.get(terraform)!;
    const override = overrideOf(terraform);
    const many = type.kind === "list" || type.kind === "set";
    const flattened = many && (override.maxItemsOne ?? nested?.maxItems === 1);
    const plural = many && !flattened ? pluralize(terraform) : terraform;
    const free = !members.has(plural) || (overrideOf(plural).name ?? plural) !== plural;
    const wanted = override.name || camelCase(free ? plural : terraform);
    // `a_1` and `a1` have one camelCase name. The bridge loses one of them; here the later keeps Terraform's.
    const name = taken.has(wanted) ? terraform : wanted;
    taken.add(name);
    const inner = (override.element ?? override).fields ?? {};
    const object = innerObject(type);
    const below = nested ? blockMapping(nested.block, inner) : object && objectMapping(object, inner);
    const { asset, autoNamed, fallback } = override;
    const own = override.type === "string" && type.kind === "number" ? { text: true } : { retyped: true };
    const notes = {
      ...(asset && { asset }),
      ...(autoNamed && { autoNamed }),
      ...(fallback !== undefined && { fallback }),
      ...(override.type && own),
    };
    return { terraform, name, flattened, type, block, nested: below, ...notes };
  });
  return mappingOf(fields);
}

export function objectMapping(type: ObjectType, overrides: Overrides = {}): Mapping {
  return derive(new Map([...type.attributes].map(([name, attribute]) => [name, { type: attribute }])), overrides);
}

/** The names that Pulumi's bridge gives a block's fields. A data source has no other rules. */
export function blockMapping(block: Block, overrides: Overrides = {}): Mapping {
  const members = new Map<string, Member>(block.attributes);
  for (const [name, nested] of block.blocks) {
    members.set(name, { type: nestedAttributeType(nested), nested, block: nested.nesting });
  }
  return derive(members, overrides);
}

/** Gives each of these fields, if the block has it, the first of its other names that is free. */
function renames(block: Block, candidates: Record<string, readonly string[]>): Overrides {
  const has = (name: string): boolean => block.attributes.has(name) || block.blocks.has(name);
  return Object.fromEntries(
    Object.entries(candidates)
      .filter(([field]) => has(field))
      .map(([field, names]) => [field, { name: camelCase(names.find((name) => !has(name)) ?? `${field}_`) }]),
  );
}

/** `blockMapping`, with other names for what Pulumi reserves on a resource: `urn`, `pulumi`, and an `id` that can be set. */
export function resourceMapping(pkg: string, type: string, block: Block): Mapping {
  const [prefix, short] = [pkg.replaceAll("-", "_"), shortName(pkg, type)];
  const id = block.attributes.get("id");
  const idIsPulumis = id?.type.kind === "string" && !id.optional && !id.required;
  return blockMapping(
    block,
    renames(block, {
      urn: [`${prefix}_urn`],
      pulumi: ["pulumi_info"],
      ...(!idIsPulumis && { id: [`${short}_id`, `${prefix}_${short}_id`, "resource_id", `${prefix}_id`] }),
    }),
  );
}

/** `blockMapping` for a provider's configuration, in which the engine also keeps the key `version` for itself. */
export function providerMapping(pkg: string, block: Block): Mapping {
  const prefix = pkg.replaceAll("-", "_");
  const reserved = ["id", "urn", "version"].map((name) => [name, [`${prefix}_${name}`]]);
  return blockMapping(block, renames(block, Object.fromEntries(reserved)));
}
