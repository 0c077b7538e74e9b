// How a block is written against an official package, such as `@pulumi/aws`.
import { fromJs } from "@iac-interop/core-values";
import { type Block, isPrimitiveType } from "@iac-interop/core-values/internal";
import { type ConfigBody, noComments, type Resource } from "@iac-interop/hcl/internal";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import { type Defaults, memberPath } from "../../sdk/official.ts";
import * as js from "../../tree/build.ts";
import type { Expr, ObjectLiteral, TypeNode } from "../../tree/nodes.ts";
import type { Code } from "../code.ts";
import { valueNode } from "../constants.ts";
import { compileArguments, type IsSecret } from "../declaration/arguments.ts";
import { attributesOf } from "../declaration/attributes.ts";
import { lift } from "../expression/late.ts";
import { refuse, type Scope } from "../scope.ts";
import type { Instance } from "../shape/shape.ts";
import { type Binding, generatedNames } from "./binding.ts";
import { WAY_ROUND } from "./direct.ts";

const DEFAULT_COMMENT = { ...noComments, trailing: ["The Terraform provider's default."] };

/** The arguments as they are where the package takes them so, and else through the generated `helper`. */
export function officialArguments(
  scope: Scope,
  body: ConfigBody,
  { block, mapping, helper }: { block: Block; mapping: Mapping; helper: Expr },
  { isSecret, defaults = {} }: { isSecret?: IsSecret; defaults?: Defaults | undefined } = {},
): Code {
  const direct = { fits: true };
  const plain = compileArguments({ ...scope, direct }, body, block, mapping, isSecret);
  if (!direct.fits) {
    const code = compileArguments(scope, body, block, mapping, isSecret);
    return { ...code, node: js.method(helper, "args", code) };
  }
  const given = new Set(body.items.map((item) => item.kind === "attribute" && mapping.fields.get(item.name)?.name));
  const added = Object.entries(defaults).flatMap(([name, value]) =>
    given.has(name) ? [] : js.property(name, valueNode(fromJs(value)), { comments: DEFAULT_COMMENT }),
  );
  const node = plain.node as ObjectLiteral;
  return { ...plain, node: { ...node, members: [...node.members, ...added] } };
}

/** An attribute that is always set, and is a primitive, is read from the package's own object. */
function viewed(title: string, type: TypeNode, view: Instance, helper: Expr, block: Block, mapping: Mapping): Instance {
  const through = (scope: Scope, from: Code, read: (exact: Code) => Code): Code =>
    lift(scope, [from], (plain) =>
      read({ node: js.method(helper, "of", plain), shape: plain.shape, total: plain.total }),
    );
  return {
    type,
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
          `${title} has nothing for the attribute ${name}.`,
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
export function officialBinding(scope: Scope, resource: Resource, pkg: string, block: Block): Binding | undefined {
  const { compilation } = scope.unit;
  const { mode, type, range } = resource;
  const [plugin, isResource] = [compilation.official(pkg)!, mode === "managed"];
  const mapped = isResource ? plugin.mapping.resource(type) : plugin.mapping.dataSource(type);
  if (!mapped) {
    const summary = `${plugin.npm} ${plugin.version} has nothing for ${isResource ? "" : "data."}${type}.`;
    refuse(scope, range, "not-in-package", summary, WAY_ROUND);
    return undefined;
  }
  const { mapping } = compilation.layout(pkg)[isResource ? "resources" : "dataSources"].byType(type);
  const sdk = compilation.sdk(pkg);
  const [helper, view] = generatedNames(pkg, resource).map((name) => js.member(compilation.generated(pkg), name)) as [
    Expr,
    Expr,
  ];
  const result = memberPath(mapped.token, true) + (isResource ? "" : "Result");
  const settable = [...block.attributes].flatMap(([name, each]) => (each.optional || each.required ? name : []));
  const defaults = isResource ? compilation.options.defaults?.get(type) : undefined;
  const exact = attributesOf(js.namedType(view), block, mapping, isResource);
  return {
    mapping,
    callee: (late) => js.dotted(sdk, memberPath(mapped.token, isResource) + (late ? "Output" : "")),
    takesArguments: [...settable, ...block.blocks.keys()].some((name) => mapped.type?.attributes.has(name) ?? true),
    isGenerated: false,
    instance: viewed(
      `${sdk.symbol.name}.${result}`,
      js.namedType(js.dotted(sdk, result)),
      exact,
      helper,
      block,
      mapping,
    ),
    compileArguments: (inner, body) => officialArguments(inner, body, { block, mapping, helper }, { defaults }),
  };
}
