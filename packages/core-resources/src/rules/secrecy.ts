import { hasSecret, type Value } from "@iac-interop/core-values";
import {
  child,
  children,
  equals,
  formatNumber,
  isPrimitiveType,
  mapChildren,
  markPaths,
  markSecret,
  markSensitive,
  secretSteps,
  type Num,
} from "@iac-interop/core-values/internal";
import type { Diagnostic } from "../diagnostics.ts";
import type { ProviderSchemas } from "../provider.ts";

/** Shorter text turns up inside other text by chance. */
const DISTINCT_LENGTH = 8;

function texts(value: Value, wanted: "secret" | "plain", inside = false): string[] {
  const secret = inside || value.secret;
  const { data, type } = value;
  if (data === null || data === undefined || data === "" || typeof data === "boolean") return [];
  if (typeof data !== "string" && type.kind !== "number")
    return children(value).flatMap(([, item]) => texts(item, wanted, secret));
  return secret === (wanted === "secret") ? [typeof data === "string" ? data : formatNumber(data as Num)] : [];
}

/** The text of each secret string and number in a value. */
export const secretTexts = (value: Value): string[] => texts(value, "secret");

/** Adds the marks that a resource's schema calls for. */
export function markBySchema(schemas: ProviderSchemas, type: string, value: Value): Value {
  const schema = schemas.resources.get(type);
  const marked = schema ? markSensitive(value, schema.block) : value;
  const copies = schemas.copies?.get(type);
  if (!copies) return marked;
  return mapChildren(marked, (item, name) => {
    const original = copies.has(name as string) ? child(marked, copies.get(name as string)!) : undefined;
    return original ? markPaths(item, secretSteps(original)) : item;
  });
}

/**
 * Puts the marks of what was sent on a provider's answer: by path, and on text into which the provider copied a
 * secret, as from `tags` to `tags_all`.
 */
export function markLike(answer: Value, sent: Value): Value {
  if (!hasSecret(sent)) return answer;
  const plain = texts(sent, "plain");
  const secrets = secretTexts(sent).filter(
    (text) => text.length >= DISTINCT_LENGTH && !plain.some((other) => other.includes(text)),
  );
  const markCopies = (value: Value): Value => {
    const { data } = value;
    if (value.secret) return value;
    return typeof data === "string"
      ? markSecret(
          value,
          secrets.some((text) => data.includes(text)),
        )
      : mapChildren(value, markCopies);
  };
  return markCopies(markPaths(answer, secretSteps(sent)));
}

/** What was secret stays secret for as long as it keeps its value. */
export function markUnchanged(value: Value, prior: Value): Value {
  if (!hasSecret(prior)) return value;
  if (prior.secret && equals(value, prior)) return markSecret(value);
  if (value.type.kind === "set") return markSecret(value, prior.secret);
  return mapChildren(value, (item, step) => {
    const before = child(prior, step);
    return before ? markUnchanged(item, before) : item;
  });
}

/** Whether some content is secret in `value` and plain in `other`, which has the same shape. */
export function isMoreSecret(value: Value, other: Value): boolean {
  if (other.secret || !hasSecret(value)) return false;
  const members = children(value);
  if (members.length === 0) return !value.isNull && isPrimitiveType(value.type);
  return members.some(([step]) => isMoreSecret(child(value, step)!, child(other, step) ?? other));
}

const pattern = (text: string): string =>
  text.replace(/[^\w ]/gu, (char) => `\\u{${char.codePointAt(0)!.toString(16)}}`);

/** Text with each secret taken out, quoted forms too. A short secret goes only where it stands as a word. */
export function redactText(text: string, secrets: Iterable<string>): string {
  const forms = [...secrets].flatMap((secret) => [secret, secret.trim(), JSON.stringify(secret).slice(1, -1)]);
  return forms
    .filter((form) => form !== "" && text.includes(form))
    .sort((a, b) => b.length - a.length)
    .reduce(
      (rest, form) =>
        rest.replaceAll(
          form.length >= DISTINCT_LENGTH ? form : new RegExp(`(?<!\\w)${pattern(form)}(?!\\w)`, "gu"),
          "[secret]",
        ),
      text,
    );
}

/** Providers quote the values that they reject. */
export function redact(diagnostics: readonly Diagnostic[], secrets: readonly string[]): Diagnostic[] {
  return diagnostics.map((diagnostic) => ({
    ...diagnostic,
    summary: redactText(diagnostic.summary, secrets),
    ...(diagnostic.detail !== undefined && { detail: redactText(diagnostic.detail, secrets) }),
  }));
}
