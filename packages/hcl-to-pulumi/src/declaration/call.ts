import type { Attribute, ModuleCall } from "@iac-interop/hcl/internal";
import type { Code } from "../code/code.ts";
import { callWithOptions } from "../code/layout.ts";
import { camel } from "../code/names.ts";
import { property, quote } from "../code/text.ts";
import { compileAs } from "../expression/literal.ts";
import { refuse, type Scope, type Unit } from "../scope.ts";
import { ANY, instanceOf, orNull, timed, type Shape } from "../shape/shape.ts";
import { accepted, shapeOfType } from "../shape/terraform-type.ts";
import { typeText } from "../shape/typescript-type.ts";
import { dependencyList } from "./depends-on.ts";
import { declare, expand } from "./expansion.ts";
import { parentOption, passedProviders, providerBlock, providerCode, providerKey, typeOfKey } from "./provider.ts";
import { deployedBehind } from "./references.ts";
import { groupOption } from "../project/components.ts";

/** `deferred` are the arguments that depend on the call's own outputs. */
export function compileModuleCall(scope: Scope, call: ModuleCall, deferred: ReadonlySet<Attribute>): string {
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
  const promises = [...deferred].map((argument) => {
    const { output, resolve, shape } = deferredNames(unit, call, argument);
    return `const [${output}, ${resolve}] = tf.deferred<${typeText(shape)}>();`;
  });

  const made = expand(scope, call, (inner, name) => {
    const lines = call.arguments.map((argument) => {
      const code = deferred.has(argument) ? deferredCode(unit, call, argument) : compileArgument(inner, call, argument);
      callee.accept(argument.name, code.shape);
      return unit.compilation.comments.around(
        argument.comments,
        `${property(callee.keyOf(argument.name), code.text)},`,
      );
    });
    const passed = [...passedProviders(unit.module, call)].map(([key, own]) => {
      const instance = call.providers?.find(({ child }) => providerKey(call.module, child) === key)?.parent.key;
      return [key, providerCode(inner, own, instance)] as const;
    });
    const aliased = passed
      .filter(([key]) => key.includes("."))
      .map(([key, own]) => `${property(callee.providerKeyOf(key), own ?? inherited(unit, typeOfKey(key)))},\n`);
    const defaults = passed.filter(([key]) => !key.includes(".")).flatMap(([, own]) => own ?? []);
    const dependsOn = dependencyList(inner, deployedBehind(unit.module, call.dependsOn));
    if (dependsOn || unit.compilation.interfaces.get(unit.module)?.waits) callee.makeWait();
    const options = [
      ...parentOption(unit),
      ...groupOption(scope),
      ...(defaults.length > 0 ? [`providers: [${defaults.join(", ")}]`] : []),
      ...(dependsOn ? [`dependsOn: ${dependsOn}`] : []),
    ];
    const body = [...lines, ...aliased].join("").trimStart();
    const compiled = callee.compiled();
    const text = callWithOptions(callee.name, [name], `{${body && "\n"}${body}}`, options);
    return { text, shape: instanceOf(compiled.outputs), promised: compiled.unit.awaits };
  });
  return declare(scope, `module.${call.name}`, { ...made, before: promises });
}

function inherited(unit: Unit, type: string): string {
  return `${unit.symbols.get("parent")?.text}.getProvider(${quote(`${unit.compilation.official(type)?.mapping.package ?? type}:index:Provider`)}) as ${unit.compilation.sdk(type)}.Provider`;
}

function compileArgument(scope: Scope, call: ModuleCall, { name, value, range }: Attribute): Code {
  const variable = call.module.variables.get(name);
  if (!variable)
    return refuse(scope, range, "invalid-configuration", `The module ${call.name} has no variable named ${name}.`);
  return compileAs({ ...scope, label: `${call.name}_${name}`, secret: variable.sensitive }, value, variable.type);
}

export function deferredNames(
  unit: Unit,
  call: ModuleCall,
  { name }: Attribute,
): { output: string; resolve: string; shape: Shape } {
  const type = call.module.variables.get(name)!.type;
  const owner = `deferred ${call.name}.${name}`;
  // The value is not compiled yet, so its type is the widest that the variable allows, once all in it is known.
  const shape = type.kind === "dynamic" ? ANY : orNull(accepted(shapeOfType(type, true), type));
  return {
    output: unit.names.take(owner, camel(call.name, name)),
    resolve: unit.names.take(`resolve ${owner}`, camel("resolve", call.name, name)),
    shape,
  };
}

function deferredCode(unit: Unit, call: ModuleCall, argument: Attribute): Code {
  const { output, shape } = deferredNames(unit, call, argument);
  return { text: output, shape: timed(shape, "output") };
}

/** Gives a deferred argument its value, now that all it refers to exists. */
export function resolveArgument(scope: Scope, call: ModuleCall, argument: Attribute): string {
  return `${deferredNames(scope.unit, call, argument).resolve}(${compileArgument(scope, call, argument).text});`;
}
