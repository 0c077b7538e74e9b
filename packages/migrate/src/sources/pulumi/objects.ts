// Each resource's stored object and arguments, as its Terraform provider has them.
import { type Provider, upgradeObject } from "@iac-interop/core-resources";
import type { ResourceObject } from "@iac-interop/core-resources/internal";
import { type Value, ValueError } from "@iac-interop/core-values";
import { type BridgedLayout, type CheckpointResource, DELTA } from "@iac-interop/pulumi-adapter/internal/state";
import { providerUrnOf } from "../../engines/pulumi/steps.ts";
import { withProvider } from "../../engines/terraform/providers.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Run } from "../../model/ports.ts";
import { concealValues } from "../../secrets/known.ts";
import { messageOf, note, obstacle } from "../../text/diagnostics.ts";
import { some } from "../../text/words.ts";
import { argumentsOf, validated } from "./arguments.ts";
import { type Backing, isOurs, typeOf } from "./backing.ts";
import { shortUrn } from "./entries.ts";
import type { Reader } from "./readers.ts";
import type { Installed } from "./requirements.ts";

/** What the parts of a recovery share. `backings` and `readers` are by the URN of a provider. */
export interface Recovery {
  readonly run: Run;
  readonly backings: ReadonlyMap<string, Backing>;
  readonly installed: Installed["providers"];
  readonly readers: ReadonlyMap<string, Reader>;
  readonly notes: Diagnostic[];
  readonly obstacles: Diagnostic[];
}

export interface Read {
  readonly entry: CheckpointResource;
  readonly backing: Backing;
  readonly type: string;
  readonly layout: BridgedLayout;
  readonly object: ResourceObject;
  readonly config: Value;
}

const OTHER_VERSION =
  "If the stack was deployed with another version of the provider, name that with --provider-source.";

/** Records that an entry cannot be read. */
export function refused({ run, obstacles }: Recovery, { urn }: CheckpointResource, error: unknown): [] {
  run.signal.throwIfAborted();
  const advice = error instanceof ValueError && error.code !== "type" ? "" : OTHER_VERSION;
  obstacles.push(
    obstacle("unreadable-resource", `${shortUrn(urn)}: ${messageOf(error).replace(/\.?$/, ".")}`, advice, {
      address: urn,
    }),
  );
  return [];
}

/** The provider upgrades an older schema's state, and normalises one that only the mapping recovered. */
async function settle(provider: Provider, read: Read): Promise<Read> {
  const { entry, backing, type, layout } = read;
  const isExact = isOurs(backing) || entry.outputs?.[DELTA] !== undefined;
  const isCurrent = isExact && !read.object.raw && !read.object.identity?.raw;
  const { object } = isCurrent ? read : await upgradeObject(provider, { type, prior: read.object });
  const { block } = layout.schema;
  const { config, faults } = await validated(provider, type, argumentsOf(read.config, object.value, block), block);
  if (faults.length > 0) throw new Error(`The provider rejects its inputs: ${some(faults)}`);
  return { ...read, object, config };
}

/** An entry that cannot be read is left out, with a refusal. */
export async function readObjects(recovery: Recovery, entries: readonly CheckpointResource[]): Promise<Read[]> {
  const { run, backings, installed, readers, notes } = recovery;
  const stored = entries.flatMap((entry): Read[] => {
    const [backing, reader] = [backings.get(providerUrnOf(entry))!, readers.get(providerUrnOf(entry))!];
    try {
      const layout = reader.layout(entry.type);
      const [object, config] = [reader.object(entry, layout), reader.arguments(entry, layout)];
      concealValues(run, [object.value, config]);
      return [{ entry, backing, type: layout.type, layout, object, config }];
    } catch (error) {
      return refused(recovery, entry, error);
    }
  });

  const old = stored.filter(({ object }) => object.raw).map(({ entry }) => shortUrn(entry.urn));
  const upgraded = `The state of these was written for an older provider. It was upgraded, which drops the attributes that are gone: ${some(old, 20)}.`;
  if (old.length > 0) notes.push(note("state-upgraded", upgraded));
  const settled = new Map<Read, Read>();
  for (const [name, { found }] of installed) {
    const own = stored.filter(({ backing }) => typeOf(backing) === name);
    if (own.length === 0) continue;
    await withProvider(run, found, async (provider) => {
      for (const read of own) {
        await settle(provider, read).then(
          (done) => settled.set(read, done),
          (error: unknown) => refused(recovery, read.entry, error),
        );
      }
    });
  }
  return stored.flatMap((read) => settled.get(read) ?? []);
}
