// Which plugin runs each provider.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { MAPPING_FILE } from "@iac-interop/hcl-to-pulumi/internal";
import type { PulumiCli } from "@iac-interop/pulumi-adapter/state";
import { BRIDGE_PLUGIN, readPluginMapping, type PulumiPlugin } from "@iac-interop/pulumi-adapter/internal/state";
import type { Manifest } from "../../../record/manifest.ts";
import { readMappings } from "../../../engines/pulumi/mappings.ts";
import type { MigrateOptions } from "../../../model/options.ts";
import { compareVersions } from "../../../engines/pulumi/packages.ts";
import { messageOf, type Run } from "../../../run/run.ts";
import type { EvaluatedProject } from "../../../model/project.ts";
import { officialPlugin } from "./official.ts";

/** By provider type. One that is absent runs on our host. */
export type Plugins = ReadonlyMap<string, PulumiPlugin>;

/** What Pulumi is asked to download where none is installed. */
const BRIDGE_VERSION = "1.1.0";

/** The newest version of each resource plugin in Pulumi's cache. */
async function installedPlugins(cli: PulumiCli): Promise<Map<string, string>> {
  const all = JSON.parse(await cli.run(["plugin", "ls", "--json"])) as {
    name: string;
    kind: string;
    version?: string;
  }[];
  const versioned = all.flatMap(({ name, kind, version }) =>
    kind === "resource" && version ? [[name, version] as const] : [],
  );
  return new Map(versioned.sort(([, a], [, b]) => compareVersions(a, b)));
}

/** The version of the bridge for a provider that is new to a project. Undefined where it has every provider on our host. */
export function bridgeOf({ target }: Manifest): string | undefined {
  if (target.providers === "hosted") return undefined;
  return Object.values(target.plugins ?? {}).find(({ kind }) => kind === "bridge")?.version ?? BRIDGE_VERSION;
}

/** The providers that have a resource, a data source or a block. The built-in one has no binary for Pulumi to run. */
function providersInUse({ providers, configuration, snapshot }: EvaluatedProject): EvaluatedProject["providers"] {
  const named = configuration.modules.flatMap(({ resources, providers: blocks, requiredProviders }) =>
    [...Array.from(resources.values(), ({ provider }) => provider), ...blocks.values()].map(
      ({ name }) => requiredProviders.get(name)?.source.type ?? name,
    ),
  );
  const stored = new Set(snapshot.instances.map(({ provider }) => provider.source));
  return new Map(
    [...providers].filter(([type, { found, address }]) => found && (named.includes(type) || stored.has(address))),
  );
}

/** Which of the two kinds of token a stack gets is for the user to say: with the other, every resource is made anew. */
export function checkProviderFlags({ providers: mode = "hosted", mappings = [] }: MigrateOptions): void {
  if (mode === "official" || mappings.length === 0) return;
  throw new Error(`--mapping gives an official package's names, and --providers is ${mode}. Add --providers official.`);
}

/** Chooses before anything is written. It reports each difference between the two sides' versions as it finds it. */
export async function choosePlugins(
  run: Run,
  cli: PulumiCli,
  source: EvaluatedProject,
  { providers: mode = "hosted", mappings: files = [] }: MigrateOptions,
): Promise<{ plugins: Plugins; notes: string[] }> {
  const [plugins, notes] = [new Map<string, PulumiPlugin>(), [] as string[]];
  if (mode === "hosted") return { plugins, notes };

  const [installed, mappings] = await Promise.all([run.engine(installedPlugins(cli)), readMappings(files)]);
  const refusals: string[] = [];
  for (const [type, provider] of providersInUse(source)) {
    try {
      const found =
        mode === "official" ? await officialPlugin(run, { cli, installed, mappings, source, provider }) : undefined;
      plugins.set(type, found?.plugin ?? { kind: "bridge", version: installed.get(BRIDGE_PLUGIN) ?? BRIDGE_VERSION });
      if (found?.mismatch) run.progress(`warning: ${found.mismatch}`);
      if (found?.mismatch) notes.push(found.mismatch);
      if (mode === "official" && !found)
        notes.push(`Pulumi has no package of its own for ${type}, so it runs on the bridge.`);
    } catch (error) {
      refusals.push(messageOf(error));
    }
  }
  const used = new Set(Array.from(plugins.values(), (plugin) => plugin.kind === "official" && plugin.mapping));
  for (const mapping of mappings.values()) {
    if (used.has(mapping) || refusals.length > 0) continue;
    notes.push(`The --mapping named ${mapping.name} was not used: no provider here has that name.`);
    run.progress(`warning: ${notes.at(-1)}`);
  }
  if (refusals.length > 0) throw new Error(refusals.join("\n"));
  return { plugins, notes };
}

export const recordPlugins = (plugins: Plugins): NonNullable<Manifest["target"]["plugins"]> =>
  Object.fromEntries(
    Array.from(plugins, ([type, plugin]) => [
      type,
      plugin.kind === "bridge" ? plugin : { kind: plugin.kind, version: plugin.version, npm: plugin.npm },
    ]),
  );

/** The plugins of a migration that was written earlier. */
export async function recallPlugins(out: string, { target }: Manifest): Promise<Plugins> {
  const recalling = Object.entries(target.plugins ?? {}).map(
    async ([type, plugin]): Promise<[string, PulumiPlugin]> => {
      if (plugin.kind === "bridge") return [type, plugin];
      const file = join(out, "sdks", type, MAPPING_FILE);
      try {
        return [type, { ...plugin, mapping: readPluginMapping(new TextDecoder().decode(await readFile(file))) }];
      } catch (cause) {
        throw new Error(`${file} cannot be read. Restore it from version control.`, { cause });
      }
    },
  );
  return new Map(await Promise.all(recalling));
}
