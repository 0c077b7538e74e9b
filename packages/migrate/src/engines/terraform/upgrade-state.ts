import { type Snapshot, upgradeObject } from "@iac-interop/core-resources";
import { formatAddress, type Instance } from "@iac-interop/core-resources/internal";
import { hasSecret, reveal, ValueError } from "@iac-interop/core-values";
import { asEntries, impliedType, markPaths, objectValue, type Schema } from "@iac-interop/core-values/internal";
import { decodeJson, encodeJson } from "@iac-interop/tf-bridge";
import type { Run } from "../../model/ports.ts";
import { isManaged, type Providers, providerType, schemaOf } from "../../model/project.ts";
import { messageOf, refusal } from "../../text/diagnostics.ts";
import { withProvider } from "./providers.ts";

/** With no provider to ask, attributes that the schema lacks are dropped where they are null or will be read again. */
function refit(instance: Instance, { block, version }: Schema): Instance {
  const schemaType = impliedType(block);
  const entries = [...asEntries(instance.value)];
  const document = reveal(
    objectValue(
      entries.filter(([name, item]) => schemaType.attributes.has(name) || (isManaged(instance) && !item.isNull)),
    ),
  );
  try {
    const secret = entries.flatMap(([name, item]) => (hasSecret(item) ? [[name]] : []));
    const value = markPaths(decodeJson(encodeJson(document, document.type), schemaType), secret);
    return { ...instance, value, schemaType, schemaVersion: version, raw: undefined };
  } catch (error) {
    if (error instanceof ValueError) return instance;
    throw error;
  }
}

/** Brings what an older provider stored up to the locked one's schemas, as the source's next plan would. */
export async function upgradeState(run: Run, snapshot: Snapshot, providers: Providers): Promise<Snapshot> {
  const instances = snapshot.instances.map((instance) => {
    const provider = providers.get(providerType(instance.provider.source));
    const schema = schemaOf(providers, instance.provider.source, instance.address);
    if (!provider && isManaged(instance)) {
      const uses = `${formatAddress(instance.address)} needs the provider ${instance.provider.source}`;
      throw refusal(
        "provider-not-installed",
        `${uses}, which is not in the lock file.`,
        "Run `init` in the project, and try again.",
      );
    }
    return instance.raw && schema && (!isManaged(instance) || !provider?.found) ? refit(instance, schema) : instance;
  });

  for (const [type, { found }] of providers) {
    const isOld = (each: Instance): boolean =>
      isManaged(each) && providerType(each.provider.source) === type && (each.raw ?? each.identity?.raw) !== undefined;
    if (!instances.some(isOld)) continue;
    await withProvider(run, found, async (provider) => {
      for (const [index, prior] of instances.entries()) {
        if (!isOld(prior)) continue;
        run.signal.throwIfAborted();
        const { object } = await upgradeObject(provider, { type: prior.address.type, prior }).catch(
          (error: unknown) => {
            const problem = `The state of ${formatAddress(prior.address)} does not fit the locked provider: ${messageOf(error)}`;
            throw refusal("state-unreadable", problem, "Run `apply -refresh-only` in the project, and try again.");
          },
        );
        instances[index] = { ...prior, raw: undefined, identity: undefined, ...object };
      }
    });
  }
  return { ...snapshot, instances };
}
