import { hasSecret, type Json, secretPaths, type Value } from "@iac-interop/core-values";

export type JsonObject = ReadonlyMap<string, Json>;

/** What a Snapshot keeps under `native.terraform`, so that writing it back loses nothing. */
export interface StateNative {
  /** Such as `terraform_version` and `check_results`. */
  readonly extra: JsonObject;
  readonly outputExtra: ReadonlyMap<string, JsonObject>;
  /** Resources with no instance, each with its place in the list. */
  readonly emptyResources: readonly (readonly [number, JsonObject])[];
}

export interface InstanceNative {
  readonly resourceExtra: JsonObject;
  /** The fields that the model does not hold, and those whose value there is the same as their absence. */
  readonly extra: JsonObject;
  /** `sensitive_attributes` as it was read, which holds for as long as the value has the marks that it had then. */
  readonly listed: Json | undefined;
  readonly marks: string;
}

export const marksOf = (value: Value): string => (hasSecret(value) ? JSON.stringify(secretPaths(value)) : "");

export const STATE_VERSION = 4;
