import { join } from "node:path";
import { readOptional } from "./optional-file.ts";

export interface InstalledModule {
  /** The names of the calls that lead to it, joined by dots. The root's is empty. */
  readonly key: string;
  readonly source: string;
  readonly version?: string | undefined;
  /** As `path.module` gives it. */
  readonly dir: string;
}

/** The modules that `init` installed into a data directory. Empty if there are none. */
export async function readModuleManifest(dataDir: string): Promise<InstalledModule[]> {
  const file = join(dataDir, "modules", "modules.json");
  const text = await readOptional(file);
  if (!text) return [];
  try {
    const { Modules } = JSON.parse(text) as {
      Modules: { Key: string; Source: string; Version?: string; Dir: string }[];
    };
    return Modules.map(({ Key, Source, Version, Dir }) => ({
      key: Key,
      source: Source,
      version: Version,
      dir: Dir.replaceAll("\\", "/"),
    }));
  } catch (cause) {
    throw new Error(`${file} is damaged. Delete it, and run \`init\` again.`, { cause });
  }
}
