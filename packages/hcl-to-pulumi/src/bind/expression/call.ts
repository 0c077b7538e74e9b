import { fromJs, type Type, unknown, ValueError } from "@iac-interop/core-values";
import { isCollectionType, isPrimitiveType } from "@iac-interop/core-values/internal";
import {
  asReference,
  type Call,
  callFunction,
  type Expression,
  functionSignatures,
  type Signature,
} from "@iac-interop/hcl";
import { variableType, withoutEphemerals } from "@iac-interop/hcl/internal";
import * as hcl from "@iac-interop/hcl/internal/build";
import * as js from "../../tree/build.ts";
import { isPath } from "../../tree/visit.ts";
import { cast, type Code, failure, opened, receiver } from "../code.ts";
import { note, refuse, type Scope } from "../scope.ts";
import {
  ANY,
  elementOf,
  holdsInstances,
  isDynamic,
  isMapOfPrimitives,
  isPrimitive,
  makeOpaque,
  members,
  orNull,
  resolved,
  type Shape,
} from "../shape/shape.ts";
import { agreeAll, commonType, opaque, shapeOfType, typeOfShape } from "../shape/terraform-type.ts";
import { compileCan, compileTry } from "./attempt.ts";
import { asData, convertTo, passAs } from "./conversion.ts";
import { withTypedNulls } from "./exact.ts";
import { compile } from "./expression.ts";
import { lift, strictCall } from "./late.ts";
import { nativeCall, unordered } from "./native-call.ts";
import { compileProviderCall } from "./provider-call.ts";
import { carriesTypes, shapeRules } from "./shape-rules.ts";
import { ofFirstInstance } from "./first-instance.ts";

export function compileCall(outer: Scope, call: Call): Code {
  const name = call.name.replace(/^core::/, "");
  const scope = { ...outer, secret: name === "sensitive" || (outer.secret && /^(json|yaml|base64)encode$/.test(name)) };
  if (name.startsWith("provider::") && !functionSignatures().has(name)) return compileProviderCall(scope, call);
  if (name === "try" || name === "can") {
    const args = call.expandFinal ? expanded(name, call.args) : call.args;
    if (name === "try" ? args.length === 0 : args.length !== 1)
      return refuse(scope, call.range, "invalid-call", `${name} cannot take these arguments.`);
    return name === "try" ? compileTry(outer, args) : compileCan(scope, args[0]!);
  }
  if (name === "convert" && call.args.length === 2)
    return convertTo(asData(scope, compile(outer, call.args[0]!)), variableType(call.args[1]!));
  const signature = functionSignatures().get(name);
  if (!signature && scope.guard) {
    note(
      scope,
      call.range,
      "unknown-function",
      `There is no function named ${name}, so this call always fails, and the try or can around it goes on.`,
    );
    return failure(`there is no function named ${name}`);
  }
  if (!signature) return refuse(scope, call.range, "unknown-function", `There is no function named ${name}.`);
  const { parameters, variadic } = signature;
  if (
    !call.expandFinal &&
    (call.args.length < parameters.length || (call.args.length > parameters.length && !variadic))
  ) {
    return refuse(
      scope,
      call.range,
      "invalid-call",
      `${name} takes ${variadic ? "at least " : ""}${parameters.length} argument(s).`,
    );
  }
  if (name === "ephemeralasnull" && !call.expandFinal)
    return compile(scope, withoutEphemerals(scope.unit.module, call.args[0]!));
  if (signature.impure)
    note(scope, call.range, "impure-function", `${name}() gives a new result on every run, in Pulumi as in Terraform.`);

  const picked = call.expandFinal
    ? undefined
    : (ofFirstInstance(scope, call) ?? (name === "element" ? elementOfSplat(scope, call) : undefined));
  if (picked) return picked;
  const given = call.args.map((arg) => compile(scope, arg));
  if (name === "lookup" && given.length === 3 && !call.expandFinal) given[2] = asElementOf(given[0]!, given[2]!);
  if (name === "abspath") {
    note(
      scope,
      call.range,
      "path-into-source",
      "abspath() starts from the source's folder, because state holds that text.",
    );
    return strictCall(
      "abspathFrom",
      [scope.unit.compilation.rootPath(scope.unit, "path.cwd", scope.unit.compilation.options.sourceDir), ...given],
      shapeOfType(signature.returns),
    );
  }
  if (!call.expandFinal) {
    const native = nativeCall(scope, name, given);
    if (native) return native;
    const args = prepared(
      scope,
      name,
      given.map((arg) => asData(scope, arg)),
    );
    const code = runtimeCall(name, signature, args, false);
    const keys = name === "keys" ? unordered(name, args[0]!) : undefined;
    return keys ? { ...code, unordered: keys, total: args[0]!.total } : code;
  }

  const fixed = given.slice(0, -1).map((arg) => asData(scope, arg));
  return lift(scope, [asData(scope, given.at(-1)!)], (rest) => {
    const list = rest.shape.kind === "array" ? receiver(opened(rest)) : js.helper("sequence", rest);
    return runtimeCall(name, signature, [...fixed, { node: js.spread(list), shape: elementOf(rest.shape) }], true);
  });
}

/** The arguments of `try(list...)` or `can(list...)`. No element can fail, so only the first counts, and it must be there. */
function expanded(name: string, args: readonly Expression[]): Expression[] {
  const [list, zero] = [args.at(-1)!, hcl.number("0")];
  const first = hcl.index(hcl.call("concat", hcl.tuple([]), list), zero);
  return [...args.slice(0, -1), name === "try" ? first : hcl.call("one", list)];
}

/** `element(subnets[*].id, i)` is the `id` of one subnet, and reads better so. */
function elementOfSplat(scope: Scope, { args: [list, position] }: Call): Code | undefined {
  if (list!.kind !== "splat" || !asReference(list!.source)) return undefined;
  const one = nativeCall(scope, "element", [compile(scope, list!.source), compile(scope, position!)]);
  return one && compile({ ...scope, splatItem: one }, list!.each);
}

/** The arguments, with whatever the function needs of their Terraform types and a plain value does not carry. */
function prepared(scope: Scope, name: string, args: readonly Code[]): readonly Code[] {
  const shapes = args.map((arg) => arg.shape);
  // A null of a known type can decide the one type that these take.
  const type = name === "coalesce" ? commonType(shapes) : undefined;
  if (type && isPrimitiveType(type)) return args.map((arg) => passAs(arg, type));
  if (name === "coalescelist") return args.map(emptyIfNull);
  // Lists are given one element type, and tuples are not.
  const elements = shapes.map(elementOf);
  if (name === "concat" && elements.every(isPrimitive) && !agreeAll(elements))
    scope.unit.compilation.requireExact(scope.unit.module, scope.declaration);
  return args;
}

/** A map gives the default of `lookup` its own element type. An object does not. */
function asElementOf({ shape }: Code, fallback: Code): Code {
  const converts = isMapOfPrimitives(shape) && !holdsInstances(fallback.shape);
  return converts ? passAs(fallback, typeOfShape(elementOf(shape))) : fallback;
}

/** `coalescelist` skips a null list, and refuses a null that has no type. */
function emptyIfNull(list: Code): Code {
  const { shape } = list;
  if (shape.kind !== "array" || !shape.nullable || shape.hasUntypedNull) return list;
  if (shape.timing !== "now" || !isPath(list.node)) return withTypedNulls(list);
  return {
    node: js.binary("??", list, js.array()),
    shape: { ...shape, nullable: false, items: undefined },
    vague: true,
  };
}

/** Whether TypeScript lets a value pass for a parameter. The function does Terraform's conversions itself. */
function passes(shape: Shape, type: Type): boolean {
  if (type.kind === "dynamic" || shape.kind === "any" || shape.kind === "never") return true;
  if (isPrimitiveType(type)) return isPrimitive(shape);
  return (
    isCollectionType(type) &&
    shape.kind === (type.kind === "map" ? "record" : "array") &&
    members(shape).every((member) => passes(member, type.element))
  );
}

function runtimeCall(name: string, signature: Signature, args: readonly Code[], spread: boolean): Code {
  const rule = shapeRules.get(name);
  // A spread stands for any number of arguments, and two show how they unify.
  const shapes = [...args, ...(spread ? args.slice(-1) : [])].map((arg) => arg.shape);
  const result = rule?.(shapes, spread) ?? { shape: inferred(name, signature, args, spread), strict: true };
  const typed = args.every((arg, i) =>
    passes(arg.shape, (signature.parameters[i] ?? signature.variadic)?.type ?? signature.returns),
  );
  const spreadFits = !spread || (signature.variadic !== undefined && args.length > signature.parameters.length);
  const code = strictCall(name, args, result.shape);
  const helper: Code = { node: js.member(js.TF, name.replace(/^.*::/, "")), shape: ANY };
  const callee = typed && spreadFits && !result.untyped ? helper : cast(helper, ANY);
  const monomorphic = !rule && typed && spreadFits && !isOpen(signature.returns);
  const isTypedAny = signature.returns.kind === "dynamic" && !carriesTypes(name);
  const isPrecise =
    monomorphic ||
    (isTypedAny && isDynamic(result.shape)) ||
    (result.precise && (!isOpen(signature.returns) || name === "keys" || args.every((arg) => !arg.vague)));
  return {
    node: js.call(callee, ...(result.untyped && !spread && UNIFIES.test(name) ? args.map(withTypedNulls) : args)),
    shape: result.strict ? code.shape : result.shape,
    vague: !isPrecise,
    isTypedAny,
  };
}

/** The functions that give their arguments one type, in which the type of a null counts too. */
const UNIFIES = /^(coalesce|distinct|to(list|set)|set(union|intersection|subtract))$/;

const isOpen = (type: Type): boolean => type.kind === "dynamic" || (isCollectionType(type) && isOpen(type.element));

/** The result's type, as the function itself gives it for unknown arguments. */
function inferred(name: string, signature: Signature, args: readonly Code[], spread: boolean): Shape {
  let type = signature.returns;
  if (isOpen(type) && !spread && !signature.readsFiles) {
    const values = args.map(({ literal, shape }) =>
      literal === undefined ? unknown(typeOfShape(resolved(shape))) : fromJs(literal),
    );
    try {
      type = callFunction(name, values).type;
    } catch (error) {
      // The call will fail when it runs, which a `try` around it may be there to catch.
      if (!(error instanceof ValueError)) throw error;
    }
  }
  const shape = shapeOfType(type, isOpen(signature.returns));
  const isUndeclared = makeOpaque(args.map((arg) => arg.shape));
  return orNull(isUndeclared ? opaque(shape) : shape, signature.mayReturnNull === true && shape.kind !== "any");
}
