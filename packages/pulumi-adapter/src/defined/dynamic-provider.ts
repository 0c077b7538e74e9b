// Pulumi serialises this code into each resource's state, and runs it there. So it imports nothing but constants.
import type * as pulumi from "@pulumi/pulumi";
import { SECRET_SIGNATURE, SIGNATURE_KEY } from "../wire/wire.ts";

type Props = Record<string, unknown>;
export type Steps = readonly (string | number)[];

/** Among inputs and outputs: the JSON text of the paths of their secrets, which reach a dynamic provider as plain values. */
export const SECRET_PATHS = "__secretPaths";

/** Among inputs, for a provider with no `update`: the names of those that have changed. */
const CHANGED = "__changedInputs";

/** Shorter text turns up inside other text by chance. */
const DISTINCT_LENGTH = 8;

function pathsIn(props: Props | undefined): Steps[] {
  return JSON.parse((props?.[SECRET_PATHS] as string | undefined) ?? "[]") as Steps[];
}

function withoutPaths(props: Props): Props {
  return Object.fromEntries(Object.entries(props).filter((entry) => entry[0] !== SECRET_PATHS && entry[0] !== CHANGED));
}

function sorted(js: unknown): unknown {
  if (typeof js !== "object" || js === null) return js ?? null;
  return Array.isArray(js)
    ? js.map((item) => sorted(item))
    : Object.keys(js)
        .sort()
        .map((key) => [key, sorted((js as Props)[key])]);
}

/** Only `check` is given the old inputs. For a new resource they are empty. */
function changedInputs(olds: Props, news: Props): string[] {
  const names = Object.keys(olds).length === 0 ? [] : Object.keys(withoutPaths({ ...olds, ...news }));
  return names.filter(
    (name) => name !== "__provider" && JSON.stringify(sorted(olds[name])) !== JSON.stringify(sorted(news[name])),
  );
}

function textsIn(js: unknown): string[] {
  if (typeof js === "object" && js !== null) return Object.values(js).flatMap((item) => textsIn(item));
  return typeof js === "string" && js !== "" ? [js] : [];
}

/** Outputs that Pulumi can store, with each secret, and each copy of one that was given, in its envelope. */
async function storable(outs: unknown, declared: readonly Steps[], given: readonly Props[]): Promise<Props> {
  const texts = given.flatMap((props) =>
    pathsIn(props).flatMap((path) =>
      textsIn(path.reduce<unknown>((js, step) => (js as Props | undefined)?.[step], props)),
    ),
  );
  const wanted = declared.concat(given.flatMap((props) => pathsIn(props))).map((path) => JSON.stringify(path));
  const found: Steps[] = [];

  async function convert(item: unknown, path: Steps, inSecret: boolean): Promise<unknown> {
    let js = await item;
    const output = js as { __pulumiOutput?: boolean; isSecret: Promise<boolean>; promise(): Promise<unknown> } | null;
    let secret = wanted.includes(JSON.stringify(path));
    if (output?.__pulumiOutput) {
      secret = secret || (await output.isSecret);
      js = await output.promise();
    }
    if ((js as Props | null)?.[SIGNATURE_KEY] === SECRET_SIGNATURE) [secret, js] = [true, (js as Props).value];
    if (js === undefined || js === null || typeof js === "function") return js === null ? null : undefined;
    if (typeof js === "bigint") js = String(js);
    if (js instanceof Date) js = js.toJSON();
    const text = js;
    if (typeof text === "string" && path[0] !== "__provider") {
      secret = secret || texts.some((each) => (each.length < DISTINCT_LENGTH ? text === each : text.includes(each)));
    }
    if (typeof js === "object" && js !== null) {
      const listed = Array.isArray(js) || js instanceof Set;
      const entries = listed
        ? Array.from(Array.from(js as unknown[]).entries())
        : js instanceof Map
          ? Array.from(js)
          : Object.entries(js);
      const members: [string, unknown][] = [];
      for (const entry of entries)
        members.push([entry[0], await convert(entry[1], path.concat(entry[0]), inSecret || secret)]);
      js = listed
        ? members.map((entry) => entry[1] ?? null)
        : Object.fromEntries(members.filter((entry) => entry[1] !== undefined));
    }
    if (!secret || inSecret) return js;
    found.push(path);
    return { [SIGNATURE_KEY]: SECRET_SIGNATURE, value: js };
  }

  const props = (await convert(outs ?? {}, [], false)) as Props;
  if (found.length > 0) props[SECRET_PATHS] = JSON.stringify(found);
  return props;
}

/** The same provider, with results that lose neither a resource nor a secret. */
export function guarded(
  existing: pulumi.dynamic.ResourceProvider,
  secrets: readonly Steps[],
): pulumi.dynamic.ResourceProvider {
  const provider: pulumi.dynamic.ResourceProvider = {
    async create(inputs) {
      const result = await existing.create(withoutPaths(inputs));
      return { id: result.id, outs: await storable(result.outs, secrets, [inputs]) };
    },
    // Without an `update`, or without `outs` from it, Pulumi would forget every output.
    async update(id, olds, news) {
      if (!existing.update && news[CHANGED])
        throw new Error(
          `${news[CHANGED]} changed, and this provider has no update. Add one, or have its diff ask for a replacement.`,
        );
      const result = await existing.update?.(id, withoutPaths(olds), withoutPaths(news));
      return { outs: await storable(result?.outs ?? withoutPaths(olds), secrets, [olds, news]) };
    },
    async read(id, props) {
      const result = existing.read ? await existing.read(id, withoutPaths(props)) : { id, props: withoutPaths(props) };
      return { ...result, props: await storable(result.props, secrets, [props]) };
    },
    async check(olds, news) {
      const result = await existing.check?.(withoutPaths(olds), withoutPaths(news));
      const changed = existing.update ? [] : changedInputs(olds ?? {}, result?.inputs ?? news);
      const inputs = result?.inputs ? await storable(result.inputs, [], [news]) : news;
      return { ...result, inputs: changed.length > 0 ? { ...inputs, [CHANGED]: changed.join(", ") } : inputs };
    },
    async configure(request) {
      await existing.configure?.(request);
    },
    async delete(id, props) {
      await existing.delete?.(id, withoutPaths(props));
    },
  };
  if (existing.diff) provider.diff = (id, olds, news) => existing.diff!(id, withoutPaths(olds), withoutPaths(news));
  return provider;
}
