import type { Type, Value } from "@iac-interop/core-values";
import {
  asString,
  children,
  formatType,
  hasDynamicType,
  isCollectionType,
  isPrimitiveType,
  markSecret,
  typeEquals,
} from "@iac-interop/core-values/internal";
import { type Expression, parseExpression } from "@iac-interop/hcl";
import type { Block } from "@iac-interop/hcl/internal";
import { attribute, block, bool } from "@iac-interop/hcl/internal/build";
import { snakeCase } from "@iac-interop/pulumi-cdktf/internal";
import { differences } from "../../model/compare.ts";
import { DISTINCT_LENGTH } from "../../secrets/finder.ts";
import { jsonText } from "../../text/words.ts";
import { claim } from "./names.ts";
import { delimited } from "./references.ts";
import type { PulumiStack } from "./stack.ts";

/** The variables that stand for secrets and for plain config. A secret that is used twice is one variable. */
export interface Variables {
  readonly values: ReadonlyMap<string, Value>;
  /** `label` names it, unless the stack's config had it under a key. */
  refer(value: Value, label: string): Expression;
  /** Whether a text is the value of a secret config key. */
  isSecretConfig(text: string): boolean;
  /** The variable for a plain value that the stack's config has. A short one must also be given to an argument that is named like its key. */
  fromConfig(value: Value, label: string): Expression | undefined;
  /** A plain text, cut at each value of the config that stands in it between delimiters. */
  withinText(text: string): (string | Expression)[];
  /** Drops each variable that these names do not include, and declares the others. */
  blocks(used: ReadonlySet<string>): Block[];
}

/** A module call has arguments of these names, so no variable may. */
const RESERVED = ["source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals"];

/** The keys of an object in a secret are secret too, so such a type is not written. */
const isKeyless = (type: Type): boolean => isPrimitiveType(type) || (isCollectionType(type) && isKeyless(type.element));

/** A config value of fewer characters is equal to other things by chance. */
const LEAST_LENGTH = 3;

export function variablesFor({
  secretConfig,
  plainConfig,
}: Pick<PulumiStack, "secretConfig" | "plainConfig">): Variables {
  const keys = new Map<unknown, string>(Array.from(secretConfig, ([key, text]) => [text, key]));
  const values = new Map<string, Value>();
  const names = new Map<string, string>();
  const taken = new Set(RESERVED);
  function configured(key: string, value: Value): Expression {
    const name = names.get(key) ?? claim(taken, snakeCase(key));
    names.set(key, name);
    if (!values.has(name)) values.set(name, value);
    return parseExpression(`var.${name}`);
  }
  function withinText(text: string): (string | Expression)[] {
    const inside = [...plainConfig].filter(
      ([, { data }]) =>
        typeof data === "string" &&
        data.length >= LEAST_LENGTH &&
        !/^(\d+|true|false)$/.test(data) &&
        delimited(text, data) >= 0,
    );
    const [key, value] = inside.sort(([, a], [, b]) => asString(b).length - asString(a).length)[0] ?? [];
    if (!value) return text === "" ? [] : [text];
    const at = delimited(text, asString(value));
    return [
      ...withinText(text.slice(0, at)),
      configured(key!, value),
      ...withinText(text.slice(at + asString(value).length)),
    ];
  }
  return {
    values,
    withinText,
    isSecretConfig: (text) => keys.has(text),
    fromConfig(value, label) {
      const text = isPrimitiveType(value.type) ? jsonText(value).replace(/^"(.*)"$/s, "$1") : undefined;
      const isTelling =
        text === undefined
          ? children(value).length > 0
          : value.type.kind === "string" && text.length >= LEAST_LENGTH && !/^(\d+|true|false)$/.test(text);
      const isNamedLike = (key: string): boolean =>
        snakeCase(key)
          .split("_")
          .some((word) => word.length > 2 && label.split("_").at(-1) === word);
      const matches = [...plainConfig].filter(([, own]) =>
        text === undefined ? differences(own, value, { untyped: true }).length === 0 : jsonText(own) === `"${text}"`,
      );
      const [key] =
        matches.find(([each]) => isNamedLike(each)) ?? (isTelling && matches.length === 1 ? matches[0]! : []);
      const earlier = key && values.get(names.get(key) ?? "");
      return key && (!earlier || typeEquals(earlier.type, value.type)) ? configured(key, value) : undefined;
    },
    refer(value, label) {
      const json = jsonText(value);
      // Short values are equal by chance, and one variable would tie them together.
      const isDistinct = keys.has(value.data) || json.length >= DISTINCT_LENGTH + '""'.length;
      const identity = formatType(value.type) + json + (isDistinct ? "" : values.size);
      const name = names.get(identity) ?? claim(taken, snakeCase(keys.get(value.data) ?? label));
      names.set(identity, name);
      values.set(name, markSecret(value));
      return parseExpression(`var.${name}`);
    },
    blocks(used) {
      for (const name of values.keys()) if (!used.has(name)) values.delete(name);
      return Array.from(values, ([name, { type, secret }]) =>
        block(
          "variable",
          [name],
          [
            attribute(
              "type",
              parseExpression(isKeyless(type) || (!secret && !hasDynamicType(type)) ? formatType(type) : "any"),
            ),
            ...(secret ? [attribute("sensitive", bool(true))] : []),
          ],
        ),
      );
    },
  };
}
