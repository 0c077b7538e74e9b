// How a block is written against its provider's package: a generated one, or an official one such as `@pulumi/aws`.
import { ephemeralDataSource } from "@iac-interop/core-resources/internal";
import { type Block, isPrimitiveType } from "@iac-interop/core-values/internal";
import type { ConfigBody, Resource } from "@iac-interop/hcl/internal";
import { type Mapping, resourceMapping } from "@iac-interop/pulumi-adapter/state";
import { blockMapping } from "@iac-interop/pulumi-adapter/internal/state";
import type { Code } from "../code/code.ts";
import { property } from "../code/text.ts";
import { lift } from "../expression/late.ts";
import { refuse, type Scope } from "../scope.ts";
import { dataSourceNames, resourceNames } from "../sdk/index.ts";
import { memberPath, type Defaults } from "../sdk/official.ts";
import type { Instance } from "../shape/shape.ts";
import { compileArguments, type IsSecret } from "./arguments.ts";
import { attributesOf } from "./attributes.ts";
import { WAY_ROUND } from "./direct.ts";

export interface Binding {
  readonly mapping: Mapping;
  /** The class, or a data source's function. With `Output` after it, that gives an Output. */
  readonly callee: string;
  /** A function that could be given no argument has no parameter for them. */
  readonly takesArguments: boolean;
  readonly instance: Instance;
  compileArguments(scope: Scope, body: ConfigBody): Code;
}

/** The arguments as they are where the package takes them so, and else through the generated `helper`. */
export function officialArguments(
  scope: Scope,
  body: ConfigBody,
  { block, mapping, helper }: { block: Block; mapping: Mapping; helper: string },
  { isSecret, defaults = {} }: { isSecret?: IsSecret; defaults?: Defaults | undefined } = {},
): Code {
  const direct = { fits: true };
  const plain = compileArguments({ ...scope, direct }, body, block, mapping, isSecret);
  if (!direct.fits) {
    const code = compileArguments(scope, body, block, mapping, isSecret);
    return { ...code, text: `${helper}.args(${code.text})` };
  }
  const given = new Set(body.items.map((item) => item.kind === "attribute" && mapping.fields.get(item.name)?.name));
  const added = Object.entries(defaults).flatMap(([name, value]) =>
    given.has(name) ? [] : `${property(name, JSON.stringify(value))}, // The Terraform provider's default.\n`,
  );
  return added.length > 0 ? { ...plain, text: `${plain.text.slice(0, -1).trimEnd()}\n${added.join("")}}` } : plain;
}

/** An attribute that is always set, and is a primitive, is read from the package's own object. */
function viewed(typeName: string, view: Instance, helper: string, block: Block, mapping: Mapping): Instance {
  const through = (scope: Scope, from: Code, read: (exact: Code) => Code): Code =>
    lift(scope, [from], (plain) =>
      read({ text: `${helper}.of(${plain.text})`, shape: plain.shape, total: plain.total }),
    );
  return {
    typeName,
    asData: view.asData,
    whole: (from, scope) => through(scope, from, (exact) => view.whole(exact, scope)),
    member(from, name, scope) {
      const [field, attribute] = [mapping.fields.get(name), block.attributes.get(name)];
      if (!field) return undefined;
      if (field.absent)
        return refuse(
          scope,
          scope.declaration.range,
          "not-in-package",
          `${typeName} has nothing for the attribute ${name}.`,
          WAY_ROUND,
        );
      const isSet = attribute?.required || (attribute?.computed && !scope.guard);
      const isOwn = isPrimitiveType(field.type) && !field.asset && !field.text && !field.retyped;
      if (name === "id" ? field.name === "id" : isSet && isOwn) return view.member(from, name, scope);
      return through(scope, from, (exact) => view.member(exact, name, scope)!);
    },
  };
}

/** Undefined, with a refusal, where the package lacks the type. */
export function bindingOf(scope: Scope, resource: Resource, pkg: string, block: Block): Binding | undefined {
  const { compilation } = scope.unit;
  const { mode, type, range } = resource;
  const [plugin, isResource] = [compilation.options.plugins?.get(pkg), mode === "managed"];
  if (plugin && mode === "ephemeral") {
    refuse(
      scope,
      range,
      "not-in-package",
      "Pulumi's own providers have no ephemeral resources.",
      "Use --providers hosted.",
    );
    return undefined;
  }
  const data = dataSourceNames(pkg, mode === "ephemeral" ? ephemeralDataSource(type) : type);
  const [own, view] = (isResource ? Array(2).fill(resourceNames(pkg, type).class) : [data.read, data.result]).map(
    (name) => `${compilation.generated(pkg)}.${name}`,
  ) as [string, string];
  if (plugin?.kind !== "official") {
    const mapping = isResource ? resourceMapping(pkg, type, block) : blockMapping(block);
    return {
      mapping,
      callee: own,
      takesArguments: true,
      instance: attributesOf(view, block, mapping, isResource),
      compileArguments: (inner, body) => compileArguments(inner, body, block, mapping),
    };
  }

  const mapped = isResource ? plugin.mapping.resource(type) : plugin.mapping.dataSource(type);
  if (!mapped) {
    refuse(
      scope,
      range,
      "not-in-package",
      `${plugin.npm} ${plugin.version} has nothing for ${isResource ? "" : "data."}${type}.`,
      WAY_ROUND,
    );
    return undefined;
  }
  const { mapping } = compilation.layout(pkg)[isResource ? "resources" : "dataSources"].byType(type);
  const callee = `${compilation.sdk(pkg)}.${memberPath(mapped.token, isResource)}`;
  const typeName = isResource ? callee : `${compilation.sdk(pkg)}.${memberPath(mapped.token, true)}Result`;
  const settable = [...block.attributes].flatMap(([name, each]) => (each.optional || each.required ? name : []));
  const defaults = isResource ? compilation.options.defaults?.get(type) : undefined;
  return {
    mapping,
    callee,
    takesArguments: [...settable, ...block.blocks.keys()].some((name) => mapped.type?.attributes.has(name) ?? true),
    instance: viewed(typeName, attributesOf(view, block, mapping, isResource), own, block, mapping),
    compileArguments: (inner, body) => officialArguments(inner, body, { block, mapping, helper: own }, { defaults }),
  };
}
