// A provider's own Pulumi package, such as `@pulumi/aws`, has a build of the provider inside its plugin.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { MAPPING_FILE } from "@iac-interop/hcl-to-pulumi/internal";
import {
  generatedNames,
  pluginLayout,
  type PulumiPlugin,
  readPluginMapping,
} from "@iac-interop/pulumi-adapter/internal/state";
import type { PulumiCli } from "@iac-interop/pulumi-adapter/state";
import semver from "semver";
import { NATIVE, packageFor } from "../../../engines/pulumi/packages.ts";
import { cachedPlugins } from "../../../engines/pulumi/plugins.ts";
import type { Run } from "../../../model/ports.ts";
import {
  type EvaluatedProject,
  type InstalledProvider,
  managedInstances,
  providerType,
} from "../../../model/project.ts";
import { note, refusal } from "../../../text/diagnostics.ts";
import { some } from "../../../text/words.ts";
import { npm } from "../npm.ts";
import { bridge, bridgeRunner } from "./bridge.ts";
import { hostedRunner } from "./hosted.ts";
import type { ProviderMode, ProviderRunner, RunnerRequest } from "./runner.ts";

type OfficialPlugin = PulumiPlugin & { kind: "official" };

function officialRunner(provider: InstalledProvider, plugin: OfficialPlugin): ProviderRunner {
  const layout = pluginLayout(providerType(provider.address), provider.schemas, plugin);
  return {
    ...bridgeRunner(provider, plugin.version),
    plugin,
    layout,
    // A package's version is its plugin's, and so decides that of the provider inside.
    dependencies: { [plugin.npm]: plugin.version },
    // The compiler refuses a type that the package lacks.
    bridgedLayout: (type) => plugin.mapping.resource(type) && layout.resources.byType(type),
    hasGeneratedName: (state, config, each) => generatedNames(state, config, each, true).length > 0,
    keepBinary: hostedRunner(provider).keepBinary,
  };
}

const bare = (version: string): string => version.replace(/^v/, "");

/** How the provider in a package differs from the source's. If the plugin states no version, only the schemas can tell. */
function mismatchOf(
  { snapshot }: EvaluatedProject,
  provider: InstalledProvider,
  { mapping, npm, version }: OfficialPlugin,
): string | undefined {
  const own = `${provider.address} ${provider.version}`;
  if (mapping.providerVersion) {
    const theirs = bare(mapping.providerVersion);
    const summary = `${npm} ${version} holds version ${theirs} of the provider, and the source has ${own}.`;
    if (semver.coerce(theirs)?.major === semver.major(provider.version))
      return theirs === provider.version ? undefined : summary;
    throw refusal("provider-version", summary, "Bring one to the other's major version, or use --providers bridge.");
  }
  const differing = [...new Set(managedInstances(snapshot).map(({ address }) => address.type))].flatMap((type) => {
    const [block, known] = [provider.schemas.resources.get(type)?.block, mapping.resource(type)?.type?.attributes];
    if (!block || !known) return [];
    const ours = new Set([...block.attributes.keys(), ...block.blocks.keys()]);
    const odd = [...ours, ...known.keys()].filter((field) => ours.has(field) !== known.has(field));
    return odd.flatMap((field) => (field === "id" || field === "timeouts" ? [] : `${type}.${field}`));
  });
  if (differing.length === 0) return undefined;
  return `${npm} ${version} does not say which version of the provider it holds, and its schema differs from that of ${own} in ${some(differing)}.`;
}

/** The npm package that a plugin's schema names. */
async function npmName(run: Run, cli: PulumiCli, plugin: string): Promise<string | undefined> {
  const schema = await run.engine(cli.run(["package", "get-schema", plugin]));
  return (JSON.parse(schema) as { language?: { nodejs?: { packageName?: string } } }).language?.nodejs?.packageName;
}

/** Finds the package for a provider. It gives undefined where Pulumi has none. */
async function findPackage(
  { address }: InstalledProvider,
  { run, cli, mappings }: RunnerRequest,
): Promise<OfficialPlugin | undefined> {
  const type = providerType(address);
  const known = packageFor(address);
  const given = [...mappings.values()].find((each) => each.name === type || each.package === (known ?? type));
  const name = given?.package ?? known ?? type;
  const present = cachedPlugins(run.env, name)[0]?.version;
  if (!given && (NATIVE.test(type) || (!present && !known))) return undefined;
  if (!given && !present) {
    const summary = `Pulumi's ${name} plugin is not installed, and only it knows its names for ${address}.`;
    throw refusal("no-mapping", summary, `Run \`pulumi plugin install resource ${name}\`, or give its --mapping.`);
  }

  const asking = ["package", "get-mapping", "terraform", `${name}@${present}`];
  const mapping = given ?? readPluginMapping(await run.engine(cli.run(asking)));
  const stated = given?.version && bare(given.version) !== "0.0.0" ? bare(given.version) : present;
  const pkg = (!known && present && (await npmName(run, cli, `${name}@${present}`))) || `@pulumi/${name}`;
  const wanted = stated ? `${pkg}@${stated}` : pkg;
  const version = await npm(run, ["view", "--json", "--", wanted, "version"]).then(
    (text) => (text ? (JSON.parse(text) as unknown) : undefined),
    () => undefined,
  );
  run.signal.throwIfAborted();
  if (typeof version === "string") return { kind: "official", version, npm: pkg, mapping };
  throw refusal(
    "no-package",
    `npm cannot find ${wanted}, the package for ${address}.`,
    "Check its registry, or use --providers bridge.",
  );
}

export const official: ProviderMode = {
  async choose(provider, request) {
    const plugin = await findPackage(provider, request);
    if (!plugin) {
      const summary = `Pulumi has no package of its own for ${providerType(provider.address)}, so it runs on the bridge.`;
      request.notes.push(note("no-package", summary));
      return bridge.choose(provider, request);
    }
    const mismatch = mismatchOf(request.project, provider, plugin);
    if (mismatch) request.notes.push(note("provider-version", mismatch));
    return officialRunner(provider, plugin);
  },

  async restore(provider, record, dir) {
    const file = join(dir, "sdks", providerType(provider.address), MAPPING_FILE);
    try {
      const mapping = readPluginMapping(new TextDecoder().decode(await readFile(file)));
      return officialRunner(provider, { ...(record as OfficialPlugin), mapping });
    } catch {
      throw refusal("damaged-file", `${file} cannot be read.`, "Restore it from version control.");
    }
  },
};
