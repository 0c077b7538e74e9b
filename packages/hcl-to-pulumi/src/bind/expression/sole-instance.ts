// The idioms that read an attribute of a block with one instance or none, such as `one(aws_vpc.main[*].id)`.
import { asReference, type Call, type Expression } from "@iac-interop/hcl";
import * as js from "../../tree/build.ts";
import { type Code, either } from "../code.ts";
import { numberCode } from "../constants.ts";
import type { Scope } from "../scope.ts";
import { isSolid, join } from "../shape/shape.ts";
import { attribute, index } from "./access.ts";
import { stringCode } from "./conversion.ts";
import { compile, NULL_CODE } from "./expression.ts";

/** The splat of such an idiom, and what it gives if there is no instance. */
function partsOf(name: string, [first, second, ...more]: Call["args"]): [Expression, Code] | undefined {
  if (more.length > 0) return undefined;
  if (name === "one" && first && !second) return [first, NULL_CODE];
  if (name === "join" && first?.kind === "string" && second) return [second, stringCode("")];
  const isFirst = name === "element" && second?.kind === "number" && second.text === "0";
  if (!isFirst || first?.kind !== "call" || first.name !== "concat" || first.args.length !== 2 || first.expandFinal)
    return undefined;
  const [list, rest] = first.args;
  const fallback = rest!.kind === "tuple" ? rest!.items[0]?.value : undefined;
  return fallback?.kind === "string" && fallback.value === "" ? [list!, stringCode("")] : undefined;
}

/** `vpcs[0]?.id ?? fallback`, if a call is such an idiom. */
export function ofSoleInstance(scope: Scope, name: string, { args }: Call): Code | undefined {
  const [splat, fallback] = partsOf(name, args) ?? [];
  if (splat?.kind !== "splat" || !fallback || !asReference(splat.source)) return undefined;
  if (splat.each.kind !== "attribute" || splat.each.object.kind !== "splatItem") return undefined;
  const source = compile(scope, splat.source);
  if (source.shape.kind !== "array" || !source.shape.atMostOne || !isSolid(source.shape)) return undefined;
  const found = attribute(scope, index(scope, source, numberCode(0)), splat.each.name);
  const isNull = fallback.literal === null;
  if (!found.optional || !(isNull || (found.shape.kind === "string" && !found.shape.nullable))) return undefined;
  const shape = { ...join(found.shape, fallback.shape), hasUntypedNull: isNull };
  return {
    ...either(js.binary("??", found.optional, fallback), shape, [found, fallback]),
    total: true,
    marked: found.marked,
  };
}
