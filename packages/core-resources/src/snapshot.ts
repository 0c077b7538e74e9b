import type { Value } from "@iac-interop/core-values";
import type { Address, ProviderAddress } from "./address.ts";
import type { Stored } from "./provider.ts";

/** One remote object: all that its provider needs to be given back. `value` carries its secret marks. */
export interface ResourceObject extends Stored {
  readonly private?: Uint8Array | undefined;
  readonly identity?: Stored | undefined;
  /** A tainted object was not made whole, and the next plan replaces it. */
  readonly status: "ready" | "tainted";
}

/** What one tool's format holds and the model has no place for, by tool. Only that tool's adapter reads it. */
export type Native = Readonly<Record<string, unknown>>;

export interface Instance extends ResourceObject {
  readonly address: Address;
  readonly provider: ProviderAddress;
  /** The blocks that it depends on, as `configAddress` writes them. */
  readonly dependencies: readonly string[];
  /** The replacement order. Terraform also sets it on whatever such an instance depends on. */
  readonly createBeforeDestroy: boolean;
  /** Set on an object that was replaced and still waits to be deleted. It shares its successor's address. */
  readonly deposed?: string | undefined;
  readonly native?: Native | undefined;
}

/** What is deployed, in no tool's words. */
export interface Snapshot {
  /** Names one history of state; `serial` counts the writes to it. */
  readonly lineage: string;
  readonly serial: number;
  /** Managed resources and data sources. */
  readonly instances: readonly Instance[];
  readonly outputs: ReadonlyMap<string, Value>;
  readonly native?: Native | undefined;
}
