import type { Block } from "@iac-interop/core-values/internal";
import type { ConfigBody, Resource } from "@iac-interop/hcl/internal";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import * as js from "../../tree/build.ts";
import type { Property } from "../../tree/nodes.ts";
import { compile } from "../expression/expression.ts";
import { note, refuse, type Scope } from "../scope.ts";
import { holdsOutputs } from "../shape/shape.ts";
import { compileNested } from "./arguments.ts";
import { providerType } from "./installed.ts";

/** A resource's body and options, with its `timeouts` block where its plugin takes it. */
export function placeTimeouts(
  scope: Scope,
  { body, provider }: Resource,
  block: Block,
  mapping: Mapping,
): { body: ConfigBody; options: Property[] } {
  const { compilation, module } = scope.unit;
  const written = body.items.find((item) => (item.kind === "attribute" ? item.name : item.type) === "timeouts");
  const field = mapping.fields.get("timeouts");
  if (!written || !field?.nested || !compilation.options.plugins?.has(providerType(module, provider.name)))
    return { body, options: [] };
  const rest = { ...body, items: body.items.filter((item) => item !== written) };

  // Most official classes take an option in place of the block.
  if (field.absent) {
    const code = compileNested(scope, body, block, field);
    if (holdsOutputs(code.shape))
      refuse(scope, written.range, "late-value", "Pulumi needs timeouts at once.", "Derive them from plain variables.");
    return { body: rest, options: [js.property("customTimeouts", js.helper("timeouts", code))] };
  }

  const set = written.kind === "block" ? written.body.items : [];
  const stated = set.filter((item) => item.kind === "attribute" && !compile(scope, item.value).shape.nullable);
  if (stated.length === field.nested.fields.size) return { body, options: [] };
  const names = [...field.nested.fields.keys()].join(", ");
  note(
    scope,
    written.range,
    "timeouts-left-out",
    `These timeouts are left out: Pulumi's bridge fails on any that do not set all of ${names}. The provider's defaults apply.`,
  );
  return { body: rest, options: [] };
}
