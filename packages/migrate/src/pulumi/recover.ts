import {
  secretTexts,
  upgradeObject,
  type Instance,
  type Provider,
  type ResourceObject,
} from "@iac-interop/core-resources";
import { objectValue, ValueError, type Value } from "@iac-interop/core-values";
import {
  fromWire,
  objectFromOutputs,
  type BridgedLayout,
  type CheckpointResource,
} from "@iac-interop/pulumi-adapter/state";
import { compareVersions } from "../pulumi-packages.ts";
import { some } from "../checks/check.ts";
import { toolTitle } from "../report/words.ts";
import { messageOf, type Run } from "../run.ts";
import { withProvider } from "../source/providers.ts";
import { DISTINCT_LENGTH } from "../source/secret-finder.ts";
import { argumentsOf, validated } from "./arguments.ts";
import { assetCollector, type AssetFile } from "./assets.ts";
import { typeOf, type Backing } from "./backing.ts";
import { closures, dependencyFinder } from "./dependencies.ts";
import { isOwned, isRoot, providerUrnOf, shortUrn } from "./entries.ts";
import { lifecycleOf } from "./lifecycle.ts";
import type { Moved, MovedProvider, MovedResource } from "./moved.ts";
import { componentsOf, outputNames, providerAliases, resourceNames } from "./names.ts";
import { readerFor, type Reader } from "./readers.ts";
import type { Installed } from "./requirements.ts";
import { markMoved } from "./secrecy.ts";
import type { Stack } from "./stack.ts";
import { programDirOf, refuse, type Survey } from "./survey.ts";

interface Read {
  readonly entry: CheckpointResource;
  readonly backing: Backing;
  readonly type: string;
  readonly layout: BridgedLayout;
  readonly object: ResourceObject;
  readonly config: Value;
}

const OTHER_VERSION =
  "If the stack was deployed with another version of the provider, name that with --provider-source.";

/** The provider upgrades an older schema's state, and normalises one that only the mapping recovered. */
async function settle(provider: Provider, read: Read): Promise<Read> {
  const { entry, backing, type, layout } = read;
  const isExact = backing.kind === "hosted" || entry.outputs?.__pulumi_raw_state_delta !== undefined;
  const isCurrent = isExact && !read.object.raw && !read.object.identity?.raw;
  const { object } = isCurrent ? read : await upgradeObject(provider, { type, prior: read.object });
  const { block } = layout.schema;
  const { config, faults } = await validated(provider, type, argumentsOf(read.config, object.value, block), block);
  if (faults.length > 0) throw new Error(`The provider rejects its inputs: ${some(faults)}`);
  return { ...read, object, config };
}

function readOutputs(stack: Stack, refusals: string[], notes: string[]): Map<string, Value> {
  const stored = stack.entries.find(isRoot)?.outputs ?? {};
  return new Map(
    [...outputNames(Object.keys(stored))].flatMap(([was, name]): [string, Value][] => {
      if (name !== was)
        notes.push(`The output ${JSON.stringify(was)} is now ${name}, since Terraform allows no such name.`);
      try {
        return [[name, fromWire(stored[was]!)]];
      } catch (error) {
        if (!(error instanceof ValueError)) throw error;
        refusals.push(`The output ${was}: ${error.message}.`);
        return [];
      }
    }),
  );
}

/** Step 2: each resource's attributes and arguments, as its Terraform provider has them. `fixed` is by URN. */
export async function recoverStack(
  run: Run,
  stack: Stack,
  { backings, secretAssets }: Survey,
  { providers: installed, engine }: Pick<Installed, "providers" | "engine">,
  fixed?: Readonly<Record<string, string>>,
): Promise<Moved> {
  const [refusals, notes]: [string[], string[]] = [[], []];
  const files = new Map<string, AssetFile>();
  const assetText = assetCollector(programDirOf(stack), files);
  const byUrn = new Map(stack.entries.map((entry) => [entry.urn, entry]));
  const conceal = (...values: Value[]): void =>
    run.conceal(values.flatMap(secretTexts).filter((text) => text.length >= DISTINCT_LENGTH));
  function refused({ urn }: CheckpointResource, error: unknown): [] {
    run.signal.throwIfAborted();
    const advice = error instanceof ValueError && error.code !== "type" ? "" : ` ${OTHER_VERSION}`;
    refusals.push(`${shortUrn(urn)}: ${messageOf(error).replace(/\.?$/, ".")}${advice}`);
    return [];
  }

  const readers = new Map<string, Reader>();
  for (const [urn, backing] of backings) {
    const provider = installed.get(typeOf(backing));
    if (!provider) throw new Error(`The lock file lacks the provider ${backing.source}. Run \`init\` in the project.`);
    readers.set(urn, readerFor(backing, provider.schemas, assetText));
  }
  const stored = stack.entries.filter(isOwned).flatMap((entry): Read[] => {
    const [backing, reader] = [backings.get(providerUrnOf(entry))!, readers.get(providerUrnOf(entry))!];
    try {
      const layout = reader.layout(entry.type);
      const [object, config] = [reader.object(entry, layout), reader.arguments(entry, layout)];
      conceal(object.value, config);
      return [{ entry, backing, type: layout.type, layout, object, config }];
    } catch (error) {
      return refused(entry, error);
    }
  });

  const old = stored.filter(({ object }) => object.raw).map(({ entry }) => shortUrn(entry.urn));
  if (old.length > 0)
    notes.push(
      `The state of these was written for an older provider. It was upgraded, which drops the attributes that are gone: ${some(old, 20)}.`,
    );
  const settled = new Map<Read, Read>();
  for (const [name, { found }] of installed) {
    const own = stored.filter(({ backing }) => typeOf(backing) === name);
    if (own.length === 0) continue;
    await withProvider(run, found, async (provider) => {
      for (const read of own) {
        await settle(provider, read).then(
          (done) => settled.set(read, done),
          (error: unknown) => refused(read.entry, error),
        );
      }
    });
  }
  const reads = stored.flatMap((read) => settled.get(read) ?? []);
  const names = resourceNames(reads, byUrn, fixed);
  const addresses = new Map(reads.map(({ entry, type }) => [entry.urn, `${type}.${names.get(entry.urn)}`]));
  const dependenciesOf = dependencyFinder(stack.entries, addresses);

  const providers = new Map<string, MovedProvider>();
  for (const [type, { address: source, schemas }] of installed) {
    const entries = [...backings].flatMap(([urn, backing]) => (typeOf(backing) === type ? [byUrn.get(urn)!] : []));
    for (const [urn, alias] of providerAliases(entries, type)) {
      const [entry, reader] = [byUrn.get(urn)!, readers.get(urn)!];
      try {
        const { config, own } = reader.settings(entry);
        if (own.length > 0)
          notes.push(`Only Pulumi's ${type} plugin has these settings, so they were left out: ${own.join(", ")}.`);
        const address = { module: [], source, ...(alias && { alias }) };
        const { block } = schemas.provider;
        providers.set(urn, { entry, type, address, block, config, ...dependenciesOf(entry, reader.settingNames) });
      } catch (error) {
        refused(entry, error);
      }
    }
  }
  const outputs = readOutputs(stack, refusals, notes);
  conceal(objectValue(outputs));
  refuse(refusals);

  const keepsIdentity = compareVersions(engine.version, "1.12") >= 0;
  if (!keepsIdentity && reads.some(({ object }) => object.identity))
    notes.push(
      `${toolTitle(engine.name)} ${engine.version} stores no resource identities, so they were left out. A later version reads them again in a refresh.`,
    );
  const linked = reads.map((read) => ({
    ...read,
    ...dependenciesOf(read.entry, read.layout.stored ?? read.layout.mapping),
  }));
  const all = closures(linked.map(({ entry, needs }) => [addresses.get(entry.urn)!, needs]));
  const resources = linked.map(({ entry, backing, type, layout, object, config, needs, origins }): MovedResource => {
    const address = addresses.get(entry.urn)!;
    const provider = providers.get(providerUrnOf(entry))!;
    const instance: Instance = {
      ...object,
      ...(!keepsIdentity && { identity: undefined }),
      address: { module: [], mode: "managed", type, name: names.get(entry.urn)! },
      provider: provider.address,
      dependencies: [...all.get(address)!].sort(),
      createBeforeDestroy: false,
    };
    return {
      ...{ entry, address, provider, instance, config, needs, origins },
      ...lifecycleOf(entry, layout, [object.value, config], (text) => notes.push(`${address} ${text}`)),
      block: layout.schema.block,
      marked: object.value,
      components: componentsOf(entry, byUrn),
      ...(backing.kind === "hosted" && { planned: (planned) => objectFromOutputs(planned, layout).value }),
    };
  });

  const assets = new Map(
    Array.from(files, ([path, file]) => [path, { ...file, secret: secretAssets.has(file.hash ?? "") }]),
  );
  const marked = markMoved(
    {
      providers: [...providers.values()],
      resources: new Map(resources.map((each) => [each.address, each])),
      outputs,
      assets,
    },
    stack.secretConfig,
  );
  run.conceal([...marked.secrets.origins.keys()].filter((text) => !marked.secrets.wholeOnly.has(text)));
  for (const [path, { made }] of files) {
    if (made)
      notes.push(
        `${path} was packed from the files as they are now, and Terraform does not pack it again when they change.`,
      );
  }
  return { ...marked, notes: [...notes, ...marked.notes] };
}
