import {
  type CheckpointResource,
  isWireObject,
  isWireSecret,
  mappingOfShape,
  type Shape,
  type Wire,
} from "@iac-interop/pulumi-adapter/internal/state";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import type { Diagnostic } from "../../model/diagnostic.ts";
import { obstacle } from "../../text/diagnostics.ts";
import { some } from "../../text/words.ts";
import { eachObject, shortUrn } from "./entries.ts";
import type { PulumiStack } from "./stack.ts";

interface StoredSecret {
  readonly urn: string;
  readonly property: string;
  /** It is known to have been null before the export too. */
  readonly unset: boolean;
  readonly envelope: Readonly<Record<string, Wire>>;
}

const namesIn = ({ fields }: Mapping): string[] =>
  [...fields.values()].flatMap(({ name, nested }) => [name, ...(nested ? namesIn(nested) : [])]);

/** Our host stores a sensitive attribute that is not set as a secret null, and records which ones are set. */
function namesInUse({ outputs }: CheckpointResource): Set<unknown> | undefined {
  const shape = isWireObject(outputs?.__iacInterop) ? outputs.__iacInterop.shape : undefined;
  return typeof shape === "string" ? new Set(namesIn(mappingOfShape(JSON.parse(shape) as Shape))) : undefined;
}

function secretsIn(entry: CheckpointResource): StoredSecret[] {
  const { urn, inputs, outputs } = entry;
  const inUse = namesInUse(entry);
  const found: StoredSecret[] = [];
  for (const properties of [inputs, outputs]) {
    eachObject(properties, (envelope, path) => {
      if (!isWireSecret(envelope)) return;
      const unset = properties === outputs && envelope.value === null && inUse?.has(path.at(-1)) === false;
      found.push({ urn, property: String(path[0]), envelope, unset });
    });
  }
  return found;
}

const isHollow = (envelope: StoredSecret["envelope"]): boolean => !("value" in envelope || "ciphertext" in envelope);

const holdsMask = (wire: Wire | undefined): boolean => JSON.stringify(wire ?? null).includes('"[secret]"');

/** A fresh export has every secret. A file may have been exported without them, or with a wrong passphrase. */
export function lostSecrets({ entries }: PulumiStack): Diagnostic[] {
  const secrets = entries.flatMap(secretsIn).filter(({ unset }) => !unset);
  const allNull = secrets.every(({ envelope }) => envelope.value === null);
  const advice = "Export the stack again with --show-secrets and the right passphrase, or leave --state out.";
  const listed = (lost: readonly Pick<StoredSecret, "urn" | "property">[], how: string): Diagnostic[] => {
    const byUrn = new Map<string, Set<string>>();
    for (const { urn, property } of lost) byUrn.set(urn, (byUrn.get(urn) ?? new Set<string>()).add(property));
    return Array.from(byUrn, ([urn, names]) =>
      obstacle("lost-secrets", `${shortUrn(urn)} has secrets that ${how} (${some([...names])}).`, advice, {
        address: urn,
      }),
    );
  };
  const masked = entries.flatMap(({ urn, inputs, outputs }) =>
    [...Object.entries(inputs ?? {}), ...Object.entries(outputs ?? {})].flatMap(([property, wire]) =>
      holdsMask(wire) ? [{ urn, property }] : [],
    ),
  );
  return [
    ...listed(
      secrets.filter(({ envelope }) => "ciphertext" in envelope),
      "are still encrypted",
    ),
    ...listed([...secrets.filter(({ envelope }) => allNull || isHollow(envelope)), ...masked], "the export blanked"),
  ];
}
