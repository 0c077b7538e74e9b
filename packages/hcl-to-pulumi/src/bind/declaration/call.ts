import type { Type } from "@iac-interop/core-values";
import type { Expression } from "@iac-interop/hcl";
import type { Module, ModuleCall } from "@iac-interop/hcl/internal";
import * as js from "../../tree/build.ts";
import { camel } from "../../tree/names.ts";
import type { Expr, Statement, Sym } from "../../tree/nodes.ts";
import type { Code } from "../code.ts";
import { compileAs } from "../expression/literal.ts";
import { groupedName, groupOption } from "../module/components.ts";
import type { Deferral } from "../module/order.ts";
import { refuse, type Scope, type Unit } from "../scope.ts";
import { ANY, instanceOf, orNull, type Shape, timed } from "../shape/shape.ts";
import { accepted, shapeOfType } from "../shape/terraform-type.ts";
import { typeOf } from "../shape/typescript-type.ts";
import { dependencyList } from "./depends-on.ts";
import { declare, expand, resourceName } from "./expansion.ts";
import {
  parentOption,
  passedProviders,
  providerBlock,
  providerClass,
  providerCode,
  providerKey,
  typeOfKey,
} from "./provider.ts";
import { deployedBehind } from "./references.ts";
import { createFirstArgument } from "./replacement-order.ts";

/** `deferred` are the parts of its arguments that depend on the call's own outputs. */
export function compileModuleCall(scope: Scope, call: ModuleCall, deferred: readonly Deferral[]): Statement[] {
  const { unit } = scope;
  const callee = unit.compilation.interfaces.get(call.module)!;
  for (const { child } of call.providers ?? []) {
    if (providerBlock(call.module, providerKey(call.module, child))) {
      refuse(
        scope,
        child.range,
        "module-has-provider",
        "This module has its own block for the provider that is passed to it.",
        "Replace that block with configuration_aliases.",
      );
    }
  }
  const waiting = new Map<Expression, Code>();
  const promises = deferred.map((part) => {
    const { output, resolve, shape } = deferredNames(unit, call, part);
    waiting.set(part.value, { node: js.ref(output), shape: timed(shape, "output") });
    return js.constant(js.array(js.ref(output), js.ref(resolve)), {
      ...js.helper("deferred"),
      typeArgument: typeOf(shape),
    });
  });

  const made = expand({ ...scope, deferred: waiting }, call, (inner, name) => {
    const given = call.arguments.map(({ name: variable, value, comments }) => {
      const code = compileArgument(inner, call, variable, value, call.module.variables.get(variable)!.type);
      callee.accept(variable, code.shape);
      if (unit.mayBeSecret.has(value) || deferred.some(({ path }) => path[0] === variable))
        callee.acceptSecret(variable);
      return js.property(callee.keyOf(variable), code, { comments });
    });
    const passed = [...passedProviders(unit.module, call)].map(([key, own]) => {
      const instance = call.providers?.find(({ child }) => providerKey(call.module, child) === key)?.parent.key;
      return [key, providerCode(inner, own, instance)] as const;
    });
    const aliased = passed
      .filter(([key]) => key.includes("."))
      .map(([key, own]) => js.property(callee.providerKeyOf(key), own ?? inherited(unit, typeOfKey(key))));
    const defaults = passed.filter(([key]) => !key.includes(".")).flatMap(([, own]) => own ?? []);
    const dependsOn = dependencyList(inner, deployedBehind(unit.module, call.dependsOn));
    if (dependsOn || unit.compilation.interfaces.get(unit.module)?.waits) callee.makeWait();
    const options = [
      ...parentOption(unit),
      ...groupOption(scope),
      ...(defaults.length > 0 ? [js.property("providers", js.array(...defaults))] : []),
      ...(dependsOn ? [js.property("dependsOn", dependsOn)] : []),
    ];
    const order = createFirstArgument(unit, call);
    const args = js.object([...given, ...aliased, ...(order ? [js.property(callee.createFirstKey, order)] : [])], true);
    const compiled = callee.compiled();
    const node = js.withOptions(js.call(js.ref(callee.symbol), name, args), options);
    return { node, shape: instanceOf(compiled.outputs), promised: compiled.unit.awaits };
  });
  const isRepeated = call.count ?? call.forEach ?? call.enabled;
  const stays = isRepeated && hasDestroyProvisioner(call.module);
  const marker = stays ? [js.run(js.helper("moduleCall", resourceName(unit, groupedName(scope) ?? call.name)))] : [];
  return declare(scope, `module.${call.name}`, { ...made, before: [...marker, ...promises] });
}

const hasDestroyProvisioner = ({ resources, calls }: Module): boolean =>
  [...resources.values()].some(({ provisioners }) => provisioners.some(({ when }) => when === "destroy")) ||
  [...calls.values()].some(({ module }) => hasDestroyProvisioner(module));

function inherited({ symbols, compilation }: Unit, type: string): Expr {
  const token = `${compilation.official(type)?.mapping.package ?? type}:index:Provider`;
  return js.as(js.method(symbols.get("parent")!, "getProvider", js.literal(token)), providerClass(compilation, type));
}

function compileArgument(scope: Scope, call: ModuleCall, name: string, value: Expression, type: Type): Code {
  const secret = call.module.variables.get(name)!.sensitive;
  return compileAs({ ...scope, label: `${call.name}_${name}`, secret }, value, type);
}

export function deferredNames(
  unit: Unit,
  call: ModuleCall,
  { path, type }: Deferral,
): { output: Sym; resolve: Sym; shape: Shape } {
  const owner = `deferred ${call.name} ${JSON.stringify(path)}`;
  // The value is not bound yet, so its type is the widest that the variable allows, once all in it is known.
  const shape = type.kind === "dynamic" ? ANY : orNull(accepted(shapeOfType(type, true), type));
  const words = [
    [call.name, path.at(-1)!],
    [call.name, ...path],
  ];
  return {
    output: unit.names.take(owner, ...words.map((each) => camel(...each))),
    resolve: unit.names.take(`resolve ${owner}`, ...words.map((each) => camel("resolve", ...each))),
    shape,
  };
}

/** Gives a deferred part of an argument its value, now that all it refers to exists. */
export function resolveArgument(scope: Scope, call: ModuleCall, part: Deferral): Statement {
  const value = compileArgument(scope, call, part.path[0]!, part.value, part.type);
  return js.run(js.call(js.ref(deferredNames(scope.unit, call, part).resolve), value));
}
