// Which arguments an official package can be given as they are.
import type { Type } from "@iac-interop/core-values";
import { isCollectionType } from "@iac-interop/core-values/internal";
import type { FieldMapping } from "@iac-interop/pulumi-adapter/internal/state";
import * as js from "../../tree/build.ts";
import type { Code } from "../code.ts";
import { members, type Shape } from "../shape/shape.ts";

export const WAY_ROUND = "Use a newer plugin, or --providers bridge.";

/** Such a package takes no null, converts nothing, and would turn a bigint into `{}`. */
function fits(shape: Shape, type: Type): boolean {
  if (shape.nullable) return false;
  if (shape.kind === "never") return true;
  if (!isCollectionType(type)) return shape.kind === type.kind && (shape.kind !== "number" || shape.integer === true);
  const mayRepeat = type.kind === "set" && shape.kind === "array" && shape.flavor !== "set" && !shape.items;
  const isAlike = shape.kind === (type.kind === "map" ? "record" : "array");
  return isAlike && !mayRepeat && members(shape).every((member) => fits(member, type.element));
}

const ASSETS = ["FileAsset", "StringAsset", "FileArchive"];

/** An attribute's value for the package itself, or undefined if it has to be converted at run time. */
export function directly(code: Code, field: FieldMapping): Code | undefined {
  if (field.nested || field.flattened || field.retyped || field.text) return undefined;
  if (field.type.kind === "number" && typeof code.literal === "number") return code;
  if (!fits(code.shape, field.type)) return undefined;
  if (!field.asset) return code;
  const name = ASSETS[field.asset.kind];
  if (!name || code.shape.timing !== "now") return undefined;
  return { node: { ...js.call(js.dotted(js.PULUMI, `asset.${name}`), code), isNew: true }, shape: code.shape };
}
