import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Provider } from "@iac-interop/core-resources";
import { convert, parseJson, valueFromJson, type Value } from "@iac-interop/core-values";
import { asEntries, emptyBlock, impliedType, objectValue } from "@iac-interop/core-values/internal";
import { parseUrn } from "../state/names.ts";

// Pulumi tells a provider nothing of a resource's module but its URN. So each module's `provider_meta` is in a file.

const FILE = "provider-meta.json";
const FORMAT = 1;

/** A package's entries, by the names of the calls that lead to their module, joined by dots. */
export async function readProviderMeta(projectDir: string, name: string): Promise<ReadonlyMap<string, Value>> {
  const file = join(projectDir, FILE);
  if (!existsSync(file)) return new Map();
  try {
    const document = asEntries(valueFromJson(parseJson(new TextDecoder().decode(await readFile(file)))));
    if (document.get("format")?.data !== FORMAT) throw new Error(`this release reads only format ${FORMAT}`);
    const providers = document.get("providers");
    const entries = providers && asEntries(providers).get(name);
    return entries ? asEntries(entries) : new Map();
  } catch (cause) {
    throw new Error(`${file} cannot be read: ${(cause as Error).message}. Restore it from version control.`, { cause });
  }
}

/** Gives, for a resource's URN, the provider with the `provider_meta` of that resource's module. */
export async function withModuleMeta(
  provider: Provider,
  metas: ReadonlyMap<string, Value>,
): Promise<(urn: string) => Provider> {
  const { meta: schema } = await provider.schemas();
  return (urn) => {
    const module = parseUrn(urn)
      ?.module.map(({ name }) => name)
      .join(".");
    const given = module === undefined ? undefined : metas.get(module);
    if (!given) return provider;
    const fault = (reason: string): Error =>
      new Error(`${FILE}, under ${JSON.stringify(module)}: ${reason}. Correct the entry, or delete it.`);
    if (!schema || !provider.withMeta) throw fault("the provider takes no provider_meta");
    try {
      const unset = asEntries(emptyBlock(schema.block));
      const stranger = [...asEntries(given).keys()].find((name) => !unset.has(name));
      if (stranger !== undefined) throw new Error(`the provider's provider_meta has no ${stranger}`);
      return provider.withMeta(
        convert(objectValue(new Map([...unset, ...asEntries(given)])), impliedType(schema.block)),
      );
    } catch (error) {
      throw fault((error as Error).message);
    }
  };
}
