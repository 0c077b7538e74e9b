import type { Snapshot } from "@iac-interop/core-resources";
import {
  formatAddress,
  formatModule,
  formatProviderAddress,
  type Instance,
  type Stored,
} from "@iac-interop/core-resources/internal";
import { hasSecret, type Json, reveal, type Value } from "@iac-interop/core-values";
import { JsonNumber, stringifyJson, within } from "@iac-interop/core-values/internal";
import { encodeJson } from "../codec/json-encode.ts";
import { typeText } from "../codec/type-json.ts";
import { marksOf, STATE_VERSION, type InstanceNative, type JsonObject, type StateNative } from "./native.ts";
import { listMarks } from "./sensitive-paths.ts";

/** JSON text to write as it is, which is what the writer does with a number's. */
const verbatim = (text: string | number): Json => new JsonNumber(String(text));

/** The fields in Terraform's order, where an undefined one is left out unless it was read. Then the rest that was read. */
function object(fields: Record<string, Json | undefined>, extra: JsonObject = new Map()): Json {
  const members = new Map<string, Json>();
  for (const name in fields) {
    const item = fields[name] === undefined ? extra.get(name) : fields[name];
    if (item !== undefined) members.set(name, item);
  }
  for (const [name, item] of extra) if (!Object.hasOwn(fields, name)) members.set(name, item);
  return members;
}

const plain = (value: Value): Value => (hasSecret(value) ? reveal(value) : value);

function document({ value, raw, schemaType }: Stored, marks = marksOf(value)): Json {
  return verbatim(encodeJson(marks ? reveal(value) : value, (raw ? undefined : schemaType) ?? value.type));
}

const nativeOf = (instance: Instance): InstanceNative | undefined =>
  instance.native?.terraform as InstanceNative | undefined;

function instanceJson(instance: Instance, ownProvider: boolean): Json {
  const { address, value, raw, identity, dependencies } = instance;
  const native = nativeOf(instance);
  const marks = marksOf(value);
  try {
    return object(
      {
        index_key: typeof address.key === "number" ? verbatim(address.key) : address.key,
        status: instance.status === "tainted" ? "tainted" : undefined,
        deposed: instance.deposed,
        provider: ownProvider ? formatProviderAddress(instance.provider) : undefined,
        schema_version: verbatim(instance.schemaVersion),
        [raw === "flatmap" ? "attributes_flat" : "attributes"]: document(instance, marks),
        sensitive_attributes: native?.marks === marks ? native.listed : listMarks(value, raw !== undefined),
        identity_schema_version: identity && verbatim(identity.schemaVersion),
        identity: identity && document(identity),
        private: instance.private?.length ? Buffer.from(instance.private).toString("base64") : undefined,
        dependencies: dependencies.length > 0 ? [...dependencies] : undefined,
        create_before_destroy: instance.createBeforeDestroy || undefined,
      },
      native?.extra,
    );
  } catch (error) {
    throw within(error, { key: formatAddress(address) });
  }
}

function resourceJson(instances: readonly Instance[]): Json {
  const [first] = instances as [Instance];
  const { module, mode, type, name } = first.address;
  const provider = formatProviderAddress(first.provider);
  // Where a provider has `for_each`, OpenTofu names it on each instance.
  const perInstance = instances.some(
    (each) => each.provider.key !== undefined || formatProviderAddress(each.provider) !== provider,
  );
  return object(
    {
      module: formatModule(module) || undefined,
      mode,
      type,
      name,
      each: undefined,
      provider: perInstance ? undefined : provider,
      instances: instances.map((each) => instanceJson(each, perInstance)),
    },
    nativeOf(first)?.resourceExtra,
  );
}

/** Writes a Snapshot as a Terraform state. That format holds secrets in clear, and so does the result. */
export function writeState(snapshot: Snapshot): string {
  const native = snapshot.native?.terraform as StateNative | undefined;
  const byResource = new Map<string, Instance[]>();
  for (const instance of snapshot.instances) {
    const resource = formatAddress({ ...instance.address, key: undefined });
    if (!byResource.get(resource)?.push(instance)) byResource.set(resource, [instance]);
  }
  const resources = [...byResource.values()].map(resourceJson);
  for (const [index, resource] of native?.emptyResources ?? []) resources.splice(index, 0, new Map(resource));

  const outputs = [...snapshot.outputs].map(([name, value]): [string, Json] => {
    const fields = {
      value: verbatim(encodeJson(plain(value), value.type)),
      type: verbatim(typeText(value.type)),
      sensitive: hasSecret(value) || undefined,
    };
    return [name, object(fields, native?.outputExtra.get(name))];
  });
  const fields = {
    version: verbatim(STATE_VERSION),
    terraform_version: undefined,
    serial: verbatim(snapshot.serial),
    lineage: snapshot.lineage,
    outputs: new Map(outputs),
    resources,
  };
  return `${stringifyJson(object(fields, native?.extra))}\n`;
}
