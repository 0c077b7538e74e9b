// The schemas of the types that the tests compile, so that those tests need no provider.
// `recorded-schemas.e2e.test.ts` holds them to the real ones.
import { fileURLToPath } from "node:url";
import { terraformProvider } from "@iac-interop/core-resources";
import { TERRAFORM_PROVIDER_SOURCE } from "@iac-interop/core-resources/internal";
import { providerVersions, readFiles } from "@iac-interop/testbed";
import { typeFromJson, typeToJson } from "@iac-interop/tf-bridge";

export const RECORDED = fileURLToPath(new URL("../../../vectors/schemas", import.meta.url));
const KINDS = ["resources", "dataSources", "ephemerals", "identities", "functions"];

/** A schema or a function's signature, with each type and each table of members changed. */
function mapped(item, changeType, changeTable) {
  const inner = (each) => mapped(each, changeType, changeTable);
  function change(name, value) {
    if (name === "type" || name === "returns") return changeType(value);
    if (name === "attributes" || name === "blocks") return changeTable(value, ([key, each]) => [key, inner(each)]);
    return Array.isArray(value) ? value.map(inner) : typeof value === "object" ? inner(value) : value;
  }
  // Descriptions are the words of the providers' authors, so they stay out, as do the flags that are not set.
  const kept = Object.entries(item).filter(([name, value]) => value && name !== "description");
  return Object.fromEntries(kept.map(([name, value]) => [name, change(name, value)]));
}
const toJson = (item) => mapped(item, typeToJson, (table, change) => Object.fromEntries(Array.from(table, change)));
const fromJson = (json) => mapped(json, typeFromJson, (table, change) => new Map(Object.entries(table).map(change)));

/** A file has a line `[kind, type, schema]` for each type. This gives its text, with the schemas of a provider. */
export function record(text, schemas) {
  const lineOf = ([kind, type]) =>
    JSON.stringify([kind, type, toJson(kind === "provider" ? schemas.provider : schemas[kind].get(type))]);
  return text.replace(/.+/g, (line) => lineOf(JSON.parse(line)));
}

/** By provider type, as the compiler takes them. */
export async function recordedProviders() {
  const builtIn = { address: TERRAFORM_PROVIDER_SOURCE, version: "1.0.0", schemas: await terraformProvider.schemas() };
  const providers = new Map([["terraform", builtIn]]);
  for (const [file, text] of Object.entries(readFiles(RECORDED))) {
    const name = file.replace(".jsonl", "");
    const schemas = Object.fromEntries(KINDS.map((kind) => [kind, new Map()]));
    for (const [kind, type, json] of text.match(/.+/g).map((line) => JSON.parse(line))) {
      const schema = { version: 0, ...fromJson(json) };
      if (kind === "provider") schemas.provider = schema;
      else schemas[kind].set(type, schema);
    }
    const address = `registry.opentofu.org/hashicorp/${name}`;
    providers.set(name, { address, version: providerVersions[name], schemas });
  }
  return providers;
}
