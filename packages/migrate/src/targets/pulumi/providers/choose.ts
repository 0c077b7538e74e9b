import type { PulumiCli } from "@iac-interop/pulumi-adapter/state";
import { readMappings } from "../../../engines/pulumi/mappings.ts";
import type { Diagnostic } from "../../../model/diagnostic.ts";
import type { PluginRecord, TargetRecord } from "../../../model/manifest.ts";
import type { MigrateOptions } from "../../../model/options.ts";
import type { Run } from "../../../model/ports.ts";
import { type EvaluatedProject, type InstalledProvider, type Providers, providerType } from "../../../model/project.ts";
import { diagnosticsOf, note, refusal, Refusal } from "../../../text/diagnostics.ts";
import { bridge } from "./bridge.ts";
import { hosted } from "./hosted.ts";
import { official } from "./official.ts";
import { pluginsOf, type ProviderRunner, type Runners } from "./runner.ts";

const modes = { hosted, bridge, official };

/** Whether a provider has a resource, a data source or a block. The built-in one has no binary for a plugin to run. */
function needsPlugin({ configuration, snapshot }: EvaluatedProject, { address, found }: InstalledProvider): boolean {
  const named = configuration.modules.flatMap(({ resources, providers: blocks, requiredProviders }) =>
    [...Array.from(resources.values(), ({ provider }) => provider), ...blocks.values()].map(
      ({ name }) => requiredProviders.get(name)?.source.type ?? name,
    ),
  );
  const isStored = snapshot.instances.some(({ provider }) => provider.source === address);
  return found !== undefined && (isStored || named.includes(providerType(address)));
}

/** Checks `--providers` and `--mapping`, and gives the function that chooses a project's runners. That gives every refusal at once. */
export async function runnerChooser(
  run: Run,
  { providers: mode = "hosted", mappings: files = [] }: Pick<MigrateOptions, "providers" | "mappings">,
): Promise<(cli: PulumiCli, project: EvaluatedProject) => Promise<{ runners: Runners; notes: Diagnostic[] }>> {
  // The user must say which kind of token a stack gets, because with the other kind every resource would be made anew.
  if (mode !== "official" && files.length > 0)
    throw refusal(
      "unfit-flag",
      `--mapping gives an official package's names, and --providers is ${mode}.`,
      "Add --providers official.",
    );
  const mappings = await readMappings(files);

  return async (cli, project) => {
    const runners = new Map<string, ProviderRunner>();
    const [notes, obstacles]: [Diagnostic[], Diagnostic[]] = [[], []];
    for (const [type, provider] of project.providers) {
      await modes[needsPlugin(project, provider) ? mode : "hosted"]
        .choose(provider, { run, cli, project, mappings, notes })
        .then(
          (runner) => runners.set(type, runner),
          (error: unknown) => obstacles.push(...diagnosticsOf(error)),
        );
    }
    if (obstacles.length > 0) throw new Refusal(obstacles);
    const used = new Set(Array.from(runners.values(), ({ plugin }) => plugin && "mapping" in plugin && plugin.mapping));
    for (const { name } of [...mappings.values()].filter((mapping) => !used.has(mapping)))
      notes.push(note("unused-mapping", `The --mapping named ${name} was not used: no provider here has that name.`));
    for (const { summary } of notes) run.progress(`warning: ${summary}`);
    return { runners, notes };
  };
}

/** The plugins as the manifest records them. An official package's mapping is in the project, and is left out. */
export function recordPlugins(runners: Runners): TargetRecord["plugins"] {
  const records = Array.from(
    pluginsOf(runners),
    ([type, plugin]) => [type, { ...plugin, mapping: undefined }] as const,
  );
  return records.length > 0 ? Object.fromEntries(records) : undefined;
}

/** The runners of a migration that was written earlier. */
export async function restoreRunners(
  dir: string,
  providers: Providers,
  plugins: Record<string, PluginRecord>,
): Promise<Runners> {
  const runners = new Map<string, ProviderRunner>();
  for (const [type, provider] of providers)
    runners.set(type, await modes[plugins[type]?.kind ?? "hosted"].restore(provider, plugins[type]!, dir));
  return runners;
}

export async function keepProviders(run: Run, runners: Runners): Promise<void> {
  for (const runner of runners.values()) await runner.keepBinary(run.env);
}
