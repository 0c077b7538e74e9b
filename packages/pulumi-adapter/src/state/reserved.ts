import { type LiftedType, liftTypes } from "../wire/lifted-types.ts";
import { isWireObject, unwrapSecret, type Wire, type WireObject, wireSecret } from "../wire/wire.ts";

/** The one output that holds what the bridge's layout cannot. Pulumi does not display a name that starts with `__`. */
export const RESERVED = "__iacInterop";
const FORMAT_VERSION = 1;

export interface Reserved {
  /** The JSON text of the `Shape` that the outputs were written with, so that a later schema need not guess it. */
  readonly shape?: string;
  readonly types?: readonly LiftedType[];
  readonly identity?: { readonly schemaVersion: number; readonly raw?: "json" | "flatmap"; readonly value: Wire };
  /** The outputs are a stored document of an older schema, which the provider has not yet upgraded. */
  readonly raw?: "json" | "flatmap";
  /** Its create failed halfway. */
  readonly tainted?: true;
  /** Terraform's `id`, where Pulumi's ID is not the same. */
  readonly id?: Wire;
  /** Its last update or replacement, if a `replace_triggered_by` names it: when, and which attributes. */
  readonly changed?: { readonly at: number; readonly attributes: readonly string[] } | undefined;
  /** The JSON text of its destroy-time provisioners. */
  readonly onDestroy?: Wire | undefined;
  /** The last refresh could not read it with the provider's stored settings. */
  readonly unread?: true;
  /** Only in a data source's result: the fields that hold a secret, which the SDK does not tell apart. */
  readonly secrets?: readonly string[];
  /** Only in a preview: the change that is still to be made. */
  readonly planned?: "create" | "update";
}

/** Takes the types out of `properties`, and adds the reserved output. */
export function withReserved(properties: WireObject, reserved: Omit<Reserved, "types">): WireObject {
  const { plain, types, secret } = liftTypes(properties);
  const text = JSON.stringify(types);
  const lifted = types.length > 0 && { types: secret ? wireSecret(text) : text };
  return { ...plain, [RESERVED]: { version: FORMAT_VERSION, ...(reserved as WireObject), ...lifted } };
}

/** Undefined for outputs that something else wrote, such as the bridge. */
export function readReserved(wire: Wire | undefined): Reserved | undefined {
  const fields = unwrapSecret(wire);
  if (!isWireObject(fields)) return undefined;
  if (fields.version !== FORMAT_VERSION) {
    throw new Error(
      `This resource's state has format ${String(fields.version)}, which needs a later release of iac-interop.`,
    );
  }
  return { ...fields, types: JSON.parse((unwrapSecret(fields.types) as string | null) ?? "[]") as LiftedType[] };
}

/** The engine keeps these among a provider's settings. It changes `version` by itself, so that is never compared. */
export const ENGINE_KEYS: readonly string[] = ["version", "pluginDownloadURL", "__internal"];
