// What the engine stores with an object, beside its attributes: its private state and its identity.
import type { Value } from "@iac-interop/core-values";
import { objectValue } from "@iac-interop/core-values/internal";
import { member } from "../rules/shape.ts";
import type { PrivateState } from "./definitions.ts";
import type { LoweredResource } from "./lower.ts";

export function readPrivate(bytes: Uint8Array | undefined): PrivateState {
  return { ...(bytes?.length ? (JSON.parse(new TextDecoder().decode(bytes)) as PrivateState | null) : null) };
}

export function writePrivate(state: PrivateState): Uint8Array | undefined {
  const text = JSON.stringify(state);
  return text === "{}" ? undefined : new TextEncoder().encode(text);
}

/** The identity of an object, which is some of its own fields. Undefined if it has none, or does not exist. */
export function identityOf({ identity }: LoweredResource, state: Value): Value | undefined {
  if (identity.length === 0 || state.isNull) return undefined;
  return objectValue(identity.map(({ terraform }) => [terraform, member(state, terraform)]));
}
