import { readFile } from "node:fs/promises";
import { type PluginMapping, readPluginMapping } from "@iac-interop/pulumi-adapter/internal/state";
import { messageOf, refusal } from "../../text/diagnostics.ts";

/** Reads the files of `--mapping`. The result is by Pulumi package, such as `gcp`. */
export async function readMappings(files: readonly string[] = []): Promise<Map<string, PluginMapping>> {
  const mappings = new Map<string, PluginMapping>();
  for (const file of new Set(files)) {
    const bytes = await readFile(file).catch(({ code }: NodeJS.ErrnoException) => {
      throw refusal("invalid-mapping", `The mapping ${file} cannot be read (${code}).`, "Check its path.");
    });
    try {
      const mapping = readPluginMapping(new TextDecoder().decode(bytes));
      if (mappings.has(mapping.package))
        throw new Error(`Another --mapping is for the package ${mapping.package} too. Give one of them.`);
      mappings.set(mapping.package, mapping);
    } catch (error) {
      throw refusal("invalid-mapping", `${file}: ${messageOf(error)}`);
    }
  }
  return mappings;
}
