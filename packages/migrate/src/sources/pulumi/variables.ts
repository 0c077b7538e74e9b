import type { Type, Value } from "@iac-interop/core-values";
import { formatType, isCollectionType, isPrimitiveType, markSecret } from "@iac-interop/core-values/internal";
import { type Expression, parseExpression } from "@iac-interop/hcl";
import type { Block } from "@iac-interop/hcl/internal";
import { attribute, block, bool } from "@iac-interop/hcl/internal/build";
import { snakeCase } from "../../engines/terraform/hcl/names.ts";
import { DISTINCT_LENGTH } from "../../secrets/finder.ts";
import { jsonText } from "../../text/words.ts";
import { claim } from "./names.ts";

/** The sensitive variables that stand for secrets. A secret that is used twice is one variable. */
export interface Variables {
  readonly values: ReadonlyMap<string, Value>;
  /** `label` names it, unless the stack's config had it under a key. */
  refer(value: Value, label: string): Expression;
  blocks(): Block[];
}

/** A module call has arguments of these names, so no variable may. */
const RESERVED = ["source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals"];

/** The keys of an object in a secret are secret too, so such a type is not written. */
const isKeyless = (type: Type): boolean => isPrimitiveType(type) || (isCollectionType(type) && isKeyless(type.element));

export function sensitiveVariables(secretConfig: ReadonlyMap<string, string>): Variables {
  const keys = new Map<unknown, string>(Array.from(secretConfig, ([key, text]) => [text, key]));
  const values = new Map<string, Value>();
  const names = new Map<string, string>();
  const taken = new Set(RESERVED);
  return {
    values,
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
    blocks: () =>
      Array.from(values, ([name, { type }]) =>
        block(
          "variable",
          [name],
          [
            attribute("type", parseExpression(isKeyless(type) ? formatType(type) : "any")),
            attribute("sensitive", bool(true)),
          ],
        ),
      ),
  };
}
