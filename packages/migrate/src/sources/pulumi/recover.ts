import type { Instance } from "@iac-interop/core-resources/internal";
import { type Value, ValueError } from "@iac-interop/core-values";
import { type CheckpointResource, fromWire, objectFromOutputs } from "@iac-interop/pulumi-adapter/internal/state";
import { compareVersions } from "../../engines/pulumi/packages.ts";
import { providerUrnOf } from "../../engines/pulumi/steps.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Run } from "../../model/ports.ts";
import { concealKnown, concealValues } from "../../secrets/known.ts";
import { note, obstacle, refusal } from "../../text/diagnostics.ts";
import { toolTitle } from "../../text/words.ts";
import { assetCollector, type AssetFile } from "./assets.ts";
import { isOurs, typeOf } from "./backing.ts";
import { closures, dependencyFinder } from "./dependencies.ts";
import { isOwned, isRoot } from "./entries.ts";
import { lifecycleOf } from "./lifecycle.ts";
import { componentsOf, outputNames, providerAliases, resourceNames } from "./names.ts";
import { readObjects, type Recovery, refused } from "./objects.ts";
import { type Reader, readerFor } from "./readers.ts";
import type { RecoveredProvider, RecoveredResource, RecoveredStack } from "./recovered.ts";
import type { Installed } from "./requirements.ts";
import { markRecovered } from "./secrecy.ts";
import type { PulumiStack } from "./stack.ts";
import { programDirOf, refuseAll, type Survey } from "./survey.ts";

/** By URN. */
function readProviders(
  recovery: Recovery,
  byUrn: ReadonlyMap<string, CheckpointResource>,
  dependenciesOf: ReturnType<typeof dependencyFinder>,
): Map<string, RecoveredProvider> {
  const { backings, installed, readers, notes } = recovery;
  const providers = new Map<string, RecoveredProvider>();
  for (const [type, { address: source, schemas }] of installed) {
    const entries = [...backings].flatMap(([urn, backing]) => (typeOf(backing) === type ? [byUrn.get(urn)!] : []));
    for (const [urn, alias] of providerAliases(entries, type)) {
      const [entry, reader] = [byUrn.get(urn)!, readers.get(urn)!];
      try {
        const { config, own } = reader.settings(entry);
        if (own.length > 0)
          notes.push(
            note(
              "setting-left-out",
              `Only Pulumi's ${type} plugin has these settings, so they were left out: ${own.join(", ")}.`,
            ),
          );
        const address = { module: [], source, ...(alias && { alias }) };
        const { block } = schemas.provider;
        providers.set(urn, { entry, type, address, block, config, ...dependenciesOf(entry, reader.settingNames) });
      } catch (error) {
        refused(recovery, entry, error);
      }
    }
  }
  return providers;
}

function readOutputs(stack: PulumiStack, { obstacles, notes }: Recovery): Map<string, Value> {
  const stored = stack.entries.find(isRoot)?.outputs ?? {};
  return new Map(
    [...outputNames(Object.keys(stored))].flatMap(([was, name]): [string, Value][] => {
      if (name !== was)
        notes.push(
          note(
            "output-renamed",
            `The output ${JSON.stringify(was)} is now ${name}, since Terraform allows no such name.`,
          ),
        );
      try {
        return [[name, fromWire(stored[was]!)]];
      } catch (error) {
        if (!(error instanceof ValueError)) throw error;
        obstacles.push(obstacle("unreadable-output", `The output ${was}: ${error.message}.`));
        return [];
      }
    }),
  );
}

/** Recovers each resource's attributes and arguments as its Terraform provider has them. `fixed` has earlier addresses, by URN. */
export async function recoverStack(
  run: Run,
  stack: PulumiStack,
  { backings, secretAssets }: Survey,
  { providers: installed, engine }: Pick<Installed, "providers" | "engine">,
  fixed?: Readonly<Record<string, string>>,
): Promise<RecoveredStack> {
  const [obstacles, notes]: [Diagnostic[], Diagnostic[]] = [[], []];
  const files = new Map<string, AssetFile>();
  const assetText = assetCollector(programDirOf(stack), files);
  const byUrn = new Map(stack.entries.map((entry) => [entry.urn, entry]));
  const readers = new Map<string, Reader>();
  for (const [urn, backing] of backings) {
    const provider = installed.get(typeOf(backing));
    if (!provider)
      throw refusal(
        "provider-not-installed",
        `The lock file lacks the provider ${backing.source}.`,
        "Run `init` in the project.",
      );
    readers.set(urn, readerFor(backing, provider.schemas, assetText));
  }
  const recovery: Recovery = { run, backings, installed, readers, notes, obstacles };
  const reads = await readObjects(recovery, stack.entries.filter(isOwned));
  const names = resourceNames(reads, byUrn, fixed);
  const addresses = new Map(reads.map(({ entry, type }) => [entry.urn, `${type}.${names.get(entry.urn)}`]));
  const dependenciesOf = dependencyFinder(stack.entries, addresses);

  const providers = readProviders(recovery, byUrn, dependenciesOf);
  const outputs = readOutputs(stack, recovery);
  concealValues(run, outputs.values());
  refuseAll(obstacles);

  const keepsIdentity = compareVersions(engine.version, "1.12.0-0") >= 0;
  const dropped = `${toolTitle(engine.name)} ${engine.version} stores no resource identities, so they were left out. A later version reads them again in a refresh.`;
  if (!keepsIdentity && reads.some(({ object }) => object.identity)) notes.push(note("identity-left-out", dropped));
  const linked = reads.map((read) => ({
    ...read,
    ...dependenciesOf(read.entry, read.layout.stored ?? read.layout.mapping),
  }));
  const all = closures(linked.map(({ entry, needs }) => [addresses.get(entry.urn)!, needs]));
  const resources = linked.map(
    ({ entry, backing, type, layout, object, config, needs, origins }): RecoveredResource => {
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
        ...lifecycleOf(entry, layout, [object.value, config], (text, advice) =>
          notes.push(note("option-differs", `${address} ${text}`, advice, { address })),
        ),
        block: layout.schema.block,
        marked: object.value,
        components: componentsOf(entry, byUrn),
        ...(isOurs(backing) && { planned: (planned) => objectFromOutputs(planned, layout).value }),
      };
    },
  );

  const assets = new Map(
    Array.from(files, ([path, file]) => [path, { ...file, secret: secretAssets.has(file.hash ?? "") }]),
  );
  const marked = markRecovered(
    {
      providers: [...providers.values()],
      resources: new Map(resources.map((each) => [each.address, each])),
      outputs,
      assets,
    },
    stack.secretConfig,
  );
  concealKnown(run, marked.secrets);
  for (const [path, { made }] of files) {
    const summary = `${path} was packed from the files as they are now, and Terraform does not pack it again when they change.`;
    if (made) notes.push(note("asset-packed", summary));
  }
  return { ...marked, notes: [...notes, ...marked.notes] };
}
