import { secretTexts } from "@iac-interop/core-resources/internal";
import type { Value } from "@iac-interop/core-values";
import {
  child,
  children,
  formatNumber,
  mapChildren,
  markSecret,
  type Num,
  stepKey,
} from "@iac-interop/core-values/internal";
import type { Run } from "../model/ports.ts";
import type { KnownSecrets } from "../model/project.ts";
import { DISTINCT_LENGTH, secretFinder } from "./finder.ts";

/** Something that has values: an instance, a variable, a provider or an output. */
export interface Holder {
  readonly name: string;
  readonly value: Value;
  /** For an instance, what was written. */
  readonly config?: Value | undefined;
  /** The user declared its marks: it is a sensitive variable, or a provider's credentials. */
  readonly declared?: boolean;
  /** It is a managed resource, so a secret attribute that is not configured is one that its provider made. */
  readonly managed?: boolean;
}

const SECRET_NAME = /(^|_)(password|passphrase|secret|token|credentials|private_key|wo)(_|$)/;

function textOf({ data, type }: Value): string | undefined {
  if (typeof data === "string") return data;
  return type.kind === "number" && data !== null && data !== undefined ? formatNumber(data as Num) : undefined;
}

function plainTexts(value: Value): string[] {
  if (value.secret) return [];
  const text = textOf(value);
  return text === undefined ? children(value).flatMap(([, item]) => plainTexts(item)) : [text];
}

/** The secrets of a holder that are secret in themselves, and not just by where they were put. */
function certainTexts({ value, config, declared, managed }: Holder): string[] {
  if (declared) return secretTexts(value);
  const given = new Set(config && secretTexts(config));
  return [value, ...(config ? [config] : [])].flatMap((each) =>
    children(each).flatMap(([name]) => {
      const item = child(each, name)!;
      if (typeof item.data === "string" && SECRET_NAME.test(String(stepKey(name)))) return secretTexts(item);
      const generated = managed && (config === undefined || child(config, name)?.isNull);
      return generated ? secretTexts(item).filter((text) => !given.has(text)) : [];
    }),
  );
}

/**
 * Gathers the secrets that the marks tell of. A mark alone does not make a text secret everywhere: a VPC's id is still
 * public after it is put in a parameter store. So a marked text is left out where another instance has it in plain,
 * unless it is long, and is a sensitive variable, a credential, or something that a provider generated.
 *
 * `words` is text that any target must show, such as addresses and the names of attributes.
 */
export function gatherSecrets(holders: readonly Holder[], instances: readonly Holder[], words: string): KnownSecrets {
  const origins = new Map<string, string>();
  const certain = new Set<string>();
  const marked = ({ value, config }: Holder): string[] => [
    ...secretTexts(value),
    ...(config ? secretTexts(config) : []),
  ];
  for (const holder of [...instances, ...holders]) {
    for (const text of marked(holder)) if (!origins.has(text)) origins.set(text, holder.name);
    for (const text of certainTexts(holder)) {
      if (text.length < DISTINCT_LENGTH || certain.has(text)) continue;
      certain.add(text);
      origins.set(text, holder.name);
    }
  }

  const isLong = (text: string): boolean => text.length >= DISTINCT_LENGTH;
  const findDoubtful = secretFinder([...origins.keys()].filter((text) => isLong(text) && !certain.has(text)));
  for (const instance of instances) {
    const own = new Set(marked(instance));
    for (const text of plainTexts(instance.value)) {
      // A provider's copy of an instance's own secret says nothing.
      for (const seen of [text, ...findDoubtful(text)]) if (!certain.has(seen) && !own.has(seen)) origins.delete(seen);
    }
  }

  const long = [...origins.keys()].filter(isLong);
  const common = secretFinder(long)(words);
  const wholeOnly = new Set([...origins.keys()].filter((text) => !isLong(text) || common.has(text)));
  const findInside = secretFinder(long.filter((text) => !common.has(text)));
  return { origins, wholeOnly, findInside, holds: (text) => wholeOnly.has(text) || findInside(text).size > 0 };
}

/** Marks each string that holds a known secret, each long number that is one, and each map with one in a key. */
export function markKnown(value: Value, secrets: KnownSecrets): Value {
  if (value.secret || secrets.origins.size === 0) return value;
  const text = textOf(value);
  if (text !== undefined)
    return markSecret(value, value.type.kind === "string" ? secrets.holds(text) : secrets.findInside(text).size > 0);
  const keys = value.data instanceof Map ? [...value.data.keys()] : [];
  return markSecret(
    mapChildren(value, (item) => markKnown(item, secrets)),
    keys.some((key) => secrets.findInside(key).size > 0),
  );
}

/** Keeps the long secrets of these values out of every message. A short one would also hide ordinary words. */
export const concealValues = (run: Run, values: Iterable<Value>): void =>
  run.conceal([...values].flatMap(secretTexts).filter((text) => text.length >= DISTINCT_LENGTH));

export const concealKnown = (run: Run, { origins, wholeOnly }: KnownSecrets): void =>
  run.conceal([...origins.keys()].filter((text) => !wholeOnly.has(text)));

/** Keeps the credentials among the `KEY=VALUE` settings of a backend out of every message. */
export const concealSettings = (run: Run, settings: readonly string[]): void =>
  run.conceal(
    settings.flatMap(
      (each) => /^\w*(?:secret_key|access_key|token|password|conn_str|credentials)=(.+)/s.exec(each)?.[1] ?? [],
    ),
  );
