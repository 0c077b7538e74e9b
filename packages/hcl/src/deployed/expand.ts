import { isKnown, type Value } from "@iac-interop/core-values";
import {
  asBool,
  asNumber,
  asString,
  boolType,
  isWhole,
  markSecret,
  nullValue,
  numberType,
  numberValue,
  objectValue,
  toDouble,
  tupleValue,
} from "@iac-interop/core-values/internal";
import { at } from "../config/block-reader.ts";
import type { Resource } from "../config/model.ts";
import { isMapping, iterate } from "../eval/access.ts";
import { evaluate, type Scope } from "../eval/evaluate.ts";
import { required } from "../eval/operators.ts";
import { limits } from "../limits.ts";
import type { Expression } from "../syntax/ast.ts";
import { HclError } from "../syntax/error.ts";
import { withVariable } from "./decode-body.ts";
import type { InstanceKey } from "./model.ts";

type Repeated = Partial<Pick<Resource, "count" | "forEach" | "enabled">>;

/** One instance of a block, with `count` or `each` in its scope. */
export interface Repetition {
  readonly key: InstanceKey | undefined;
  readonly scope: Scope;
  readonly secretKey: boolean;
}

function known(expression: Expression, what: string, scope: Scope): Value {
  const value = evaluate(expression, scope);
  if (value.type.kind === "set" ? isKnown(value) : value.known) return value;
  throw new HclError(
    `${what} depends on a value that is not in state; apply the configuration first`,
    expression.range,
  );
}

export function expand({ count, forEach, enabled }: Repeated, scope: Scope): Repetition[] {
  if (count) {
    const n = at(count.range, "count", () => asNumber(required(known(count, "count", scope), numberType, "the value")));
    const length = toDouble(n);
    if (!isWhole(n) || length < 0 || length > limits.expansion) {
      throw new HclError(`count must be a whole number from 0 to ${limits.expansion}`, count.range);
    }
    return Array.from({ length }, (_, key) => {
      return { key, scope: withVariable(scope, "count", objectValue([["index", numberValue(key)]])), secretKey: false };
    });
  }
  if (forEach) {
    const collection = known(forEach, "for_each", scope);
    if (collection.isNull || !(isMapping(collection.type) || collection.type.kind === "set")) {
      throw new HclError("for_each must be a map, or a set of strings", forEach.range);
    }
    // Terraform refuses a secret here, but it marks less than this does: what passes through terraform_data is plain there.
    const { secret } = collection;
    return iterate(collection)!.map(([key, value]) => ({
      key: at(forEach.range, "a key of for_each", () => asString(key)),
      scope: withVariable(scope, "each", markSecret(objectValue(Object.entries({ key, value })), secret)),
      secretKey: secret,
    }));
  }
  const exists =
    !enabled ||
    at(enabled.range, "enabled", () => asBool(required(known(enabled, "enabled", scope), boolType, "the value")));
  return exists ? [{ key: undefined, scope, secretKey: false }] : [];
}

/** What a reference to the whole block gives. */
export function gather(
  { count, forEach }: Repeated,
  instances: readonly (readonly [InstanceKey | undefined, Value])[],
): Value {
  if (count) return tupleValue(instances.map(([, value]) => value));
  if (forEach) return objectValue(instances.map(([key, value]) => [String(key), value]));
  return instances[0]?.[1] ?? nullValue();
}
