import { children, type Expression, type Reference } from "@iac-interop/hcl";
import { type Declaration, type Import, type Module, referencesIn } from "@iac-interop/hcl/internal";
import * as js from "../../tree/build.ts";
import type { Expr, Statement } from "../../tree/nodes.ts";
import { cast, named } from "../code.ts";
import { need } from "../expression/conversion.ts";
import { compileData } from "../expression/expression.ts";
import { groupedName } from "../module/components.ts";
import { bind, note, type Scope } from "../scope.ts";
import { ANY } from "../shape/shape.ts";
import { DYNAMIC } from "../shape/typescript-type.ts";
import { providerType } from "./installed.ts";
import { pairOf } from "./pair.ts";

// An `import` block goes on adopting: a new key of its `for_each`, or a new stack, takes over an object that exists.

/** The names in an address, each with the index that follows it. */
function stepsOf(node: Expression): { name: string; key?: Expression }[] {
  if (node.kind === "identifier") return [{ name: node.name }];
  const steps = stepsOf(children(node)[0] as Expression);
  if (node.kind === "attribute") return [...steps, { name: node.name }];
  return node.kind === "index" ? [...steps.slice(0, -1), { ...steps.at(-1)!, key: node.key }] : steps;
}

/** The imports into a resource of the root, or into anything below a module call. */
function importsInto({ imports }: Module, declaration: Declaration): Import[] {
  const address =
    declaration.kind === "call" ? `module.${declaration.name}` : declaration.kind === "resource" && declaration.address;
  const start = ({ to }: Import): string =>
    stepsOf(to)
      .slice(0, 2)
      .map(({ name }) => name)
      .join(".");
  return imports.filter((each) => start(each) === address);
}

/** What the imports into a declaration refer to. Their statements stand just before it. */
export function inImports(module: Module, declaration: Declaration): Reference[] {
  return importsInto(module, declaration).flatMap(({ to, id, identity, forEach }) =>
    referencesIn(id, identity, forEach, ...stepsOf(to).map(({ key }) => key)),
  );
}

/** The resource that an address names, with its module. */
function targetOf(root: Module, names: readonly string[]): { module: Module; provider: string } | undefined {
  const [first, second, ...rest] = names;
  const call = first === "module" ? root.calls.get(second!) : undefined;
  const resource = root.resources.get(`${first}.${second}`);
  return call ? targetOf(call.module, rest) : resource && { module: root, provider: resource.provider.name };
}

function compileImport(outer: Scope, { to, id, identity, forEach, range }: Import): Statement[] {
  const { unit } = outer;
  const steps = stepsOf(to);
  const target = targetOf(
    unit.module,
    steps.map(({ name }) => name),
  );
  if (
    !(id ?? identity) ||
    !target ||
    unit.compilation.options.plugins?.has(providerType(target.module, target.provider))
  ) {
    note(
      outer,
      range,
      "import-left-out",
      "An import on Pulumi's own plugins is not carried over.",
      "Give a new instance Pulumi's `import` option instead.",
    );
    return [];
  }
  const [key, value] = ["key", "value"].map((name) =>
    named(outer.names.take(`import ${name}`, name, `${name}ToImport`), ANY),
  );
  const scope = forEach ? bind(outer, "each", pairOf({ key: key!, value: value! })) : outer;
  const keyOf = (given: Expression | undefined): (string | Expr)[] =>
    given ? ["[", js.helper("key", compileData(scope, given)), "]"] : [];
  // Each `module` and the resource's type stand at the even places.
  const names = steps
    .filter((_, i) => i % 2 === 1)
    .flatMap((step, i) => [i > 0 ? `.${step.name}` : (groupedName(outer) ?? step.name), ...keyOf(step.key)]);
  const adopt = js.run(
    js.helper(
      "adopt",
      js.literal(steps.at(-2)!.name),
      js.template(names),
      id ? need(scope, compileData(scope, id), "string") : compileData(scope, identity!),
    ),
  );
  if (!forEach) return [adopt];
  const given = compileData(outer, forEach);
  const collection = given.shape.timing === "now" ? given : { node: js.awaited(js.helper("known", given)), shape: ANY };
  const source = js.as(js.helper("entries", cast(collection, ANY)), DYNAMIC);
  return [{ kind: "for", target: js.array(key!, value!), source, statements: [adopt] }];
}

/** The statements for the imports into the declaration in scope. */
export function compileImports(scope: Scope): Statement[] {
  const { unit, declaration } = scope;
  return unit.isRoot ? importsInto(unit.module, declaration).flatMap((each) => compileImport(scope, each)) : [];
}
