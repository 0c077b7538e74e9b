// Before: const roles = on ? [new aws.IamRole(...)] : [];
//         if (on) new aws.IamRolePolicy("p", { role: roles[0].name });
//         export const arn = roles[0]?.arn ?? null;
// After:  const role = on ? new aws.IamRole(...) : undefined;
//         if (on) new aws.IamRolePolicy("p", { role: role?.name });
//         export const arn = role?.arn ?? null;
//
// Terraform fails on `roles[0]` if there is none, and `role?.name` would quietly leave an argument unset. So a block
// stays an array unless each use either tolerates its absence, or stands where its condition is known to hold.
import { conditional, literal, member, ref } from "../tree/build.ts";
import { constantsIn } from "../tree/declarations.ts";
import type { Names } from "../tree/names.ts";
import type { Call, Constant, Expr, File, Node, Sym } from "../tree/nodes.ts";
import { keyOf, visit } from "../tree/visit.ts";
import { conjuncts, rewriteGuarded } from "./guards.ts";

interface Single {
  readonly symbol: Sym;
  readonly test: Expr;
  readonly instance: Expr;
}

function singleOf({ value, singular }: Constant, symbol: Sym = { name: "" }): Single | undefined {
  if (!singular || value.kind !== "conditional" || value.whenTrue.kind !== "array") return undefined;
  return { symbol, test: value.test, instance: value.whenTrue.items[0]!.value };
}

/** Whether a condition follows from what is known. A constant stands for its value on both sides. */
function follows(test: Expr, known: readonly Expr[], constants: ReadonlyMap<Sym, Constant>): boolean {
  const parts = (fact: Expr): Expr[] =>
    fact.kind === "ref" && constants.has(fact.symbol) ? conjuncts(constants.get(fact.symbol)!.value) : [];
  const facts = new Set(known);
  for (const fact of facts) for (const part of parts(fact)) facts.add(part);
  const keys = new Set(Array.from(facts, keyOf));
  const holds = (fact: Expr): boolean => keys.has(keyOf(fact)) || (parts(fact).length > 0 && parts(fact).every(holds));
  return conjuncts(test).every(holds);
}

function singularize(
  files: readonly File[],
  singles: ReadonlyMap<Sym, Single>,
  constants: ReadonlyMap<Sym, Constant>,
): File[] {
  const named = (node: Node): Single | undefined => (node.kind === "ref" ? singles.get(node.symbol) : undefined);
  const first = (node: Node): Single | undefined =>
    node.kind === "member" && node.key === 0 ? named(node.object) : undefined;

  function withArguments(call: Call, known: readonly Expr[]): Call | undefined {
    const args = call.args.at(-1);
    if (!call.takesUndefined || args?.kind !== "object") return undefined;
    const members = args.members.map((each) => {
      const { value } = each;
      const single = each.kind === "property" && value.kind === "member" ? first(value.object) : undefined;
      const isThere = single && value.kind === "member" && follows(single.test, known, constants);
      return isThere ? { ...each, value: member(ref(single.symbol), value.key, true) } : each;
    });
    return { ...call, args: call.args.with(-1, { ...args, members }) };
  }

  function change(node: Node, known: readonly Expr[]): Node | undefined {
    if (node.kind === "call") return withArguments(node, known);
    if (node.kind === "member" && node.optional && first(node.object))
      return { ...node, object: ref(first(node.object)!.symbol) };
    if (node.kind === "property" && node.key === "dependsOn" && named(node.value))
      return { ...node, value: ref(named(node.value)!.symbol) };
    if (node.kind !== "const" || !named(node.target)) return undefined;
    const { symbol, test, instance } = singleOf(node, named(node.target)!.symbol)!;
    return { ...node, target: ref(symbol), value: conditional(test, instance, literal(undefined)) };
  }
  return files.map((file) => rewriteGuarded(file, change));
}

export function optionalInstances(files: readonly File[], names: Names): File[] {
  const constants = constantsIn(files);
  const singles = new Map(
    [...constants].flatMap(([symbol, each]) => (singleOf(each) ? [[symbol, singleOf(each)!] as const] : [])),
  );
  // A trial shows which arrays have a use that cannot be rewritten.
  for (const file of singularize(files, singles, constants))
    visit(file, (node) => void (node.kind === "ref" && singles.delete(node.symbol)));
  for (const [array, single] of singles)
    singles.set(array, { ...single, symbol: names.take(`one of ${array.name}`, ...constants.get(array)!.singular!) });
  return singularize(files, singles, constants);
}
