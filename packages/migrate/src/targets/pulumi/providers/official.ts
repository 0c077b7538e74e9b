// Finding a provider's own Pulumi package, and comparing the provider inside it with the source's.
import type { PulumiCli } from "@iac-interop/pulumi-adapter/state";
import { readPluginMapping, type PluginMapping, type PulumiPlugin } from "@iac-interop/pulumi-adapter/internal/state";
import { some } from "../../../checks/check.ts";
import { NATIVE, packageFor } from "../../../engines/pulumi/packages.ts";
import type { Run } from "../../../run/run.ts";
import { providerType, type EvaluatedProject, type InstalledProvider } from "../../../model/project.ts";
import { npm } from "../npm.ts";

interface Request {
  readonly cli: PulumiCli;
  readonly installed: ReadonlyMap<string, string>;
  readonly mappings: ReadonlyMap<string, PluginMapping>;
  readonly source: EvaluatedProject;
  readonly provider: InstalledProvider;
}

const bare = (version: string): string => version.replace(/^v/, "");

/** A plugin does not always say which provider it holds, and then only their schemas tell. */
function mismatchOf({ source, provider }: Request, mapping: PluginMapping, name: string): string | undefined {
  const own = `${provider.address} ${provider.version}`;
  const theirs = mapping.providerVersion && bare(mapping.providerVersion);
  if (theirs === provider.version) return undefined;
  if (theirs && theirs.split(".")[0] !== provider.version.split(".")[0]) {
    throw new Error(
      `${name} holds version ${theirs} of the provider, and the source has ${own}. Bring one to the other's major version, or use --providers bridge.`,
    );
  }
  if (theirs) return `${name} holds version ${theirs} of the provider, and the source has ${own}.`;

  const used = new Set(
    source.snapshot.instances.flatMap(({ address }) => (address.mode === "managed" ? address.type : [])),
  );
  const differing = [...used].flatMap((type) => {
    const [block, known] = [provider.schemas.resources.get(type)?.block, mapping.resource(type)?.type?.attributes];
    if (!block || !known) return [];
    const ours = new Set([...block.attributes.keys(), ...block.blocks.keys()]);
    const odd = [...ours, ...known.keys()].filter((field) => ours.has(field) !== known.has(field));
    return odd.flatMap((field) => (field === "id" || field === "timeouts" ? [] : `${type}.${field}`));
  });
  if (differing.length === 0) return undefined;
  return `${name} does not say which version of the provider it holds, and its schema differs from that of ${own} in ${some(differing)}.`;
}

/** The npm package that a plugin's schema names. */
async function npmName(run: Run, cli: PulumiCli, plugin: string): Promise<string | undefined> {
  const schema = await run.engine(cli.run(["package", "get-schema", plugin]));
  return (JSON.parse(schema) as { language?: { nodejs?: { packageName?: string } } }).language?.nodejs?.packageName;
}

/** Undefined where Pulumi has no package for the provider. */
export async function officialPlugin(
  run: Run,
  request: Request,
): Promise<{ plugin: PulumiPlugin; mismatch: string | undefined } | undefined> {
  const { cli, installed, mappings, provider } = request;
  const type = providerType(provider.address);
  const known = packageFor(provider.address);
  const given = [...mappings.values()].find((each) => each.name === type || each.package === (known ?? type));
  const name = given?.package ?? known ?? type;
  const present = installed.get(name);
  if (!given && (NATIVE.test(type) || (!present && !known))) return undefined;
  if (!given && !present) {
    throw new Error(
      `Pulumi's ${name} plugin is not installed, and only it knows its names for ${provider.address}. ` +
        `Run \`pulumi plugin install resource ${name}\`, or give its --mapping.`,
    );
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
  if (typeof version !== "string")
    throw new Error(
      `npm cannot find ${wanted}, the package for ${provider.address}. Check its registry, or use --providers bridge.`,
    );
  const plugin = { kind: "official", version, npm: pkg, mapping } as const;
  return { plugin, mismatch: mismatchOf(request, mapping, `${pkg} ${version}`) };
}
