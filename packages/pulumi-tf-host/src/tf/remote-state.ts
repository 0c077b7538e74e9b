import { type Builder, fromJs, hasSecret, type Type, type Value, ValueError } from "@iac-interop/core-values";
import {
  asEntries,
  describeType,
  type Infer,
  isCollectionType,
  isPrimitiveType,
  markSecret,
  plainType,
  typeEquals,
} from "@iac-interop/core-values/internal";
import { known } from "@iac-interop/pulumi-adapter";
import { fromWire, type WireObject } from "@iac-interop/pulumi-adapter/internal/state";
import type { Dynamic } from "@iac-interop/tf-std";
import { toPlain } from "@iac-interop/tf-std/internal";
import * as pulumi from "@pulumi/pulumi";
import { configAt, LINKS_KEY } from "../state/config-keys.ts";
import { retype } from "../state/retype.ts";
import { sensitive } from "./secrets.ts";

type Types = Readonly<Record<string, Builder>>;

export interface RemoteStateArgs {
  backend: pulumi.Input<string>;
  config?: unknown;
  workspace?: pulumi.Input<string | null>;
  /** Values for the outputs that the state lacks. */
  defaults?: unknown;
  /** The body of OpenTofu's `encryption` block, whose `remote_state_data_sources` opens the state. `TF_ENCRYPTION` adds to it. */
  encryption?: pulumi.Input<string>;
  /** The data source's name, in `remote_state_data_sources` and in the config `iac-interop:stacks`. */
  name?: string;
}

/** An object's type is only a hint for some of its members, so such an output has no static type. */
type OutputOf<B extends Builder> =
  Infer<B> extends string | number | boolean | (string | number | boolean)[] | Record<string, string>
    ? pulumi.Input<Infer<B>>
    : Dynamic;

type Settings = Record<"backend" | "config" | "workspace" | "defaults", Dynamic>;

export type RemoteState<T extends Types> = {
  outputs: { [Name in keyof T]: OutputOf<T[Name]> } & Record<string, Dynamic>;
} & Settings;

async function stateOutputs(settings: object, dir: string): Promise<ReadonlyMap<string, Value>> {
  const { readRemoteOutputs } = await import("@iac-interop/tf-bridge/internal");
  const given = fromJs(await known(settings, "A setting of a remote state"));
  return readRemoteOutputs(given, dir).catch((error: Error) => {
    throw new pulumi.RunError(error.message);
  });
}

/** Terraform does not store an output that is null, so one is left out here too. */
async function referencedOutputs(name: string, stack: string): Promise<ReadonlyMap<string, Value>> {
  const full = stack.split("/").length === 2 ? `${pulumi.getOrganization()}/${stack}` : stack;
  const reference = new pulumi.StackReference(name, { name: full });
  const [outputs, secrets] = await new Promise<[WireObject, string[]]>((resolve) =>
    pulumi.all([reference.outputs, reference.secretOutputNames]).apply(resolve),
  );
  const entries = [...asEntries(fromWire(outputs))].filter(([, value]) => !value.isNull);
  return new Map(entries.map(([key, value]) => [key, markSecret(value, secrets?.includes(key))]));
}

const plainOf = (value: Value): unknown => (hasSecret(value) ? sensitive(toPlain(value)) : toPlain(value));

/** The outputs of another stack, as `PROJECT/STACK` or in full, through a reference of this name. A secret one is a secret Output. */
export async function stackOutputs(name: string, stack: string): Promise<Record<string, Dynamic>> {
  return Object.fromEntries(Array.from(await referencedOutputs(name, stack), ([key, value]) => [key, plainOf(value)]));
}

const isChecked = (type: Type): boolean => isPrimitiveType(isCollectionType(type) ? type.element : type);

/**
 * Terraform's `terraform_remote_state`. A sensitive output is a secret Output. A local path starts at `dir`, and any
 * other backend is read through `tofu` or `terraform`, which must be on PATH. If the stack's config
 * `iac-interop:stacks` has a stack under this `name`, the outputs come from a reference to that stack instead.
 * `types` has the types of some outputs. The program fails if it reads one of these that is missing, or has another type.
 */
export function remoteState<T extends Types>(
  args: RemoteStateArgs & { types: T },
  dir?: string,
): Promise<RemoteState<T>>;
export function remoteState(
  args: RemoteStateArgs,
  dir?: string,
): Promise<{ outputs: Record<string, Dynamic> } & Settings>;
export async function remoteState<T extends Types>(
  { defaults, encryption, name, types, ...settings }: RemoteStateArgs & { types?: T },
  dir = ".",
): Promise<RemoteState<T>> {
  const stack = new Map(Object.entries(configAt(LINKS_KEY, pulumi.Config) ?? {})).get(name ?? "") as string | undefined;
  const found = await (stack
    ? referencedOutputs(name!, stack)
    : stateOutputs({ ...settings, encryption: encryption ?? null, name: name ?? null }, dir));
  const hints = new Map(Object.entries(types ?? {}).map(([key, type]) => [key, plainType(type)]));
  const outputs: Record<string, unknown> = Object.fromEntries(Object.entries(defaults ?? {}));
  function define(key: string, get: () => unknown, enumerable: boolean): void {
    Object.defineProperty(outputs, key, { get, enumerable, configurable: true });
  }
  const fail = (reason: string): never => {
    throw new ValueError("type", `${stack ? `the stack ${stack}` : `the remote state ${name}`} ${reason}`);
  };
  for (const key of hints.keys())
    if (!Object.hasOwn(outputs, key)) define(key, () => fail(`has no output ${key}`), false);
  for (const [key, given] of found) {
    const hint = hints.get(key);
    const value = stack || (hint && isChecked(hint)) ? retype(given, hint) : given;
    const plain = plainOf(value);
    const fits = !hint || !isChecked(hint) || typeEquals(value.type, hint);
    const misfit = `has ${describeType(value.type)} as its output ${key}; change its entry in the program's \`types\``;
    define(key, () => (fits ? plain : fail(misfit)), true);
  }
  return { config: null, workspace: null, ...settings, defaults: defaults ?? null, outputs } as RemoteState<T>;
}
