import type { Type } from "@iac-interop/core-values";
import {
  boolType,
  collectionType,
  dynamicType,
  numberType,
  objectType,
  type ObjectType,
  stringType,
} from "@iac-interop/core-values/internal";
import type { FieldOverride, Overrides } from "./mapping.ts";

/** How a plugin names one resource type, or its own settings. */
export interface MappedFields {
  readonly overrides: Overrides;
  /** The fields as the plugin knew them, which may be those of an older provider. Absent where the file does not say. */
  readonly type: ObjectType | undefined;
}

export interface MappedResourceType extends MappedFields {
  readonly token: string;
}

/** What `pulumi package get-mapping terraform PLUGIN` prints. */
export interface PluginMapping {
  /** The Terraform provider's name, such as `google-beta`. */
  readonly name: string;
  /** The Pulumi package, such as `gcp`. */
  readonly package: string;
  /** The plugin's version, and that of the Terraform provider inside it. Either may be untold. */
  readonly version: string | undefined;
  readonly providerVersion: string | undefined;
  /** The plugin is a provider from `defineProvider`. */
  readonly isDefined: boolean;
  readonly config: MappedFields;
  /** Terraform's type for each token. */
  readonly types: ReadonlyMap<string, string>;
  /** By Terraform's type. */
  resource(type: string): MappedResourceType | undefined;
  dataSource(type: string): MappedResourceType | undefined;
  /** The file's text with these types only. */
  excerpt(resources: Iterable<string>, dataSources: Iterable<string>): string;
}

type Entries = Readonly<Record<string, unknown>>;

const isEntries = (json: unknown): json is Entries => typeof json === "object" && json !== null && !Array.isArray(json);
const entries = (json: unknown): Entries => (isEntries(json) ? json : {});
const member = (json: unknown, key: string): unknown =>
  Object.hasOwn(entries(json), key) ? entries(json)[key] : undefined;
const text = (json: unknown): string | undefined => (typeof json === "string" && json !== "" ? json : undefined);

const PRIMITIVES: Readonly<Record<number, Type>> = { 1: boolType, 2: numberType, 3: numberType, 4: stringType };
const COLLECTIONS: Readonly<Record<number, "list" | "map" | "set">> = { 5: "list", 6: "map", 7: "set" };

const objectOf = (schemas: unknown): ObjectType =>
  objectType(Object.entries(entries(schemas)).map(([name, schema]) => [name, typeOf(schema)]));

function typeOf(schema: unknown): Type {
  const code = member(schema, "type") as number;
  const kind = COLLECTIONS[code];
  if (!kind) return PRIMITIVES[code] ?? dynamicType;
  const [resource, inner] = ["resource", "schema"].map((key) => member(member(schema, "element"), key));
  // The bridge writes a single object as a map that has fields.
  if (resource) return kind === "map" ? objectOf(resource) : collectionType(kind, objectOf(resource));
  return collectionType(kind, inner ? typeOf(inner) : stringType);
}

/** What `name` holds at the bottom of any collections. */
function innermost(json: unknown, down: (json: unknown) => unknown, name: (json: unknown) => unknown): unknown {
  const below = down(json);
  return (below ? innermost(below, down, name) : undefined) ?? name(json);
}

/** The plugin's schema can flatten a list that Terraform's shows no bound for, so both go into the overrides. */
function overridesOf(fields: unknown, schemas: unknown): Overrides {
  const names = new Set([fields, schemas].flatMap((each) => Object.keys(entries(each))));
  return Object.fromEntries(
    Array.from(names, (terraform): [string, FieldOverride] => {
      const [field, schema] = [member(fields, terraform), member(schemas, terraform)];
      const name = text(member(field, "name"));
      const flag = member(field, "maxItemsOne") ?? (schema ? Number(member(schema, "maxItems")) === 1 : undefined);
      const asset = member(field, "asset");
      const inner = overridesOf(
        innermost(
          field,
          (json) => member(json, "element"),
          (json) => (Object.keys(entries(member(json, "fields"))).length > 0 ? member(json, "fields") : undefined),
        ),
        innermost(
          schema,
          (json) => member(member(json, "element"), "schema"),
          (json) => member(member(json, "element"), "resource"),
        ),
      );
      const fallback = member(member(field, "default"), "value");
      // A field with further types still takes the provider's.
      const retyped = (each: unknown): string | undefined =>
        member(each, "altTypes") ? undefined : text(member(each, "typeomitempty"));
      const type = retyped(field) ?? retyped(member(field, "element"));
      const override = {
        ...(type && { type }),
        ...(fallback !== undefined && { fallback }),
        ...(name && { name }),
        ...(typeof flag === "boolean" && { maxItemsOne: flag }),
        ...(isEntries(asset) && { asset: { kind: Number(asset.Kind ?? 0), format: Number(asset.Format ?? 0) } }),
        ...(member(member(field, "default"), "autonamed") === true && { autoNamed: true }),
        ...(isEntries(member(field, "default")) && { defaulted: true }),
        ...(Array.isArray(member(member(field, "default"), "envvars")) && { fromEnv: true }),
        fields: inner,
      };
      return [terraform, override];
    }),
  );
}

const fieldsOf = (fields: unknown, schemas: unknown): MappedFields => ({
  overrides: overridesOf(fields, schemas),
  type: isEntries(schemas) ? objectOf(schemas) : undefined,
});

const ADVICE = "`pulumi package get-mapping terraform PLUGIN` prints one.";

/** A mapping can run to 13 MB, so each type is worked out when it is asked for. */
export function readPluginMapping(content: string): PluginMapping {
  let json: unknown;
  try {
    json = JSON.parse(content.replace(/^\uFEFF/, ""));
  } catch {
    throw new Error(`This is not a mapping: it is not valid JSON in UTF-8. ${ADVICE}`);
  }
  const [name, resources, schemas] = [text(member(json, "name")), member(json, "resources"), member(json, "provider")];
  if (!name || !isEntries(resources))
    throw new Error(`This is not a mapping: it lacks "name" or "resources". ${ADVICE}`);
  const [types, shared] = [new Map<string, string>(), new Set<string>()];
  for (const [type, resource] of Object.entries(resources)) {
    const token = text(member(resource, "tok"));
    if (token?.split(":").length !== 3) throw new Error(`The mapping has no token for ${type}. ${ADVICE}`);
    if (types.has(token)) shared.add(token);
    types.set(token, type);
  }
  // Such a token does not tell its type. That stops only a stack that uses it.
  for (const token of shared) types.delete(token);
  const worked = new Map<unknown, MappedResourceType>();
  function lookUp(kind: "resources" | "dataSources", type: string): MappedResourceType | undefined {
    const found = member(member(json, kind), type);
    const token = text(member(found, "tok"));
    if (!token) return undefined;
    if (!worked.has(found))
      worked.set(found, { ...fieldsOf(member(found, "fields"), member(member(schemas, kind), type)), token });
    return worked.get(found);
  }
  return {
    name,
    package:
      ([...types.keys()][0] ?? text(member(Object.values(entries(member(json, "dataSources")))[0], "tok")))?.split(
        ":",
      )[0] ?? name,
    version: text(member(json, "version")),
    providerVersion: text(member(json, "tfProviderVersion")),
    isDefined: member(json, "iacInterop") !== undefined,
    config: fieldsOf(member(json, "config"), member(schemas, "schema")),
    types,
    resource: (type) => lookUp("resources", type),
    dataSource: (type) => lookUp("dataSources", type),
    excerpt(...wanted) {
      const [some, others] = wanted.map((each) => [...new Set(each)].sort());
      const only = (from: unknown): Entries => ({
        ...entries(from),
        functions: undefined,
        resources: Object.fromEntries(some!.map((type) => [type, member(member(from, "resources"), type)])),
        dataSources: Object.fromEntries(others!.map((type) => [type, member(member(from, "dataSources"), type)])),
      });
      return `${JSON.stringify({ ...only(json), provider: only(schemas) })}\n`;
    },
  };
}
