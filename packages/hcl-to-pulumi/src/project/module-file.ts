import type { Output, Variable } from "@iac-interop/hcl/internal";
import { named, type Code } from "../code/code.ts";
import { mentions, property } from "../code/text.ts";
import type { Compilation } from "../compilation.ts";
import { compileParameter, type Parameter } from "../declaration/module-variable.ts";
import { neededProviders, providerName, typeOfKey } from "../declaration/provider.ts";
import { nativeMember } from "../expression/access.ts";
import { asData } from "../expression/conversion.ts";
import { lift } from "../expression/late.ts";
import { objectCode } from "../expression/literal.ts";
import type { Scope, Unit } from "../scope.ts";
import { NEVER, objectOf, type Instance, type Shape } from "../shape/shape.ts";
import { typeText } from "../shape/typescript-type.ts";
import { importsFor } from "./imports.ts";
import { commentsOf } from "./meta-comments.ts";
import type { ModuleInterface } from "./module-interface.ts";
import { compileUnit, openUnit, printStatements } from "./unit.ts";

export interface CompiledModule {
  readonly unit: Unit;
  readonly text: string;
  /** What a call of it gives. */
  readonly outputs: Instance;
}

/** A module as a file with one function, the interface of its arguments and that of its outputs. */
export function compileModule(compilation: Compilation, signature: ModuleInterface): CompiledModule {
  const { comments } = compilation;
  const unit = openUnit(compilation, signature.module);
  const take = (role: string, other: string): string => {
    const name = unit.names.take(role, role, other);
    unit.symbols.set(role, named(name, NEVER));
    return name;
  };
  const [name, args, opts, parent] = [
    take("name", "moduleName"),
    take("args", "moduleArgs"),
    take("opts", "moduleOpts"),
    take("parent", "component"),
  ];

  const parameters = new Map<Variable, Parameter>();
  const outputs = new Map<Output, Code>();
  const statements = compileUnit(unit, {
    variable(scope, variable) {
      parameters.set(
        variable,
        compileParameter(scope, variable, signature.keyOf(variable.name), signature.passed.get(variable.name)),
      );
      return "";
    },
    output(_, output, value) {
      outputs.set(output, value);
      return "";
    },
  });

  const returned = [...outputs].map(
    ([output, code]) => `${property(signature.outputKeyOf(output.name), code.text)},\n`,
  );
  const results = [...outputs].map(([output, code]) =>
    comments.around(
      commentsOf(signature.module, output),
      `${comments.doc(output.description)}${signature.outputKeyOf(output.name)}: ${typeText(code.shape)};`,
    ),
  );
  if (signature.component) {
    returned.push(`${property(signature.component, parent)},\n`);
    results.push(
      `/** The module as a whole, for \`dependsOn\`. */\n${signature.component}: pulumi.ComponentResource;\n`,
    );
  }
  const closing = signature.module.files.map((file) => comments.lines(file.closingComments)).join("");
  const body = `${printStatements(unit, statements, ({ kind }) => kind !== "variable" && kind !== "output")}${closing}${returned.length > 0 ? `\nreturn {\n${returned.join("")}};` : ""}`;

  const aliases = [...neededProviders(signature.module)].filter((key) => key.includes("."));
  const members = [
    ...[...parameters].map(([variable, { member }]) =>
      comments.around(
        { ...commentsOf(signature.module, variable), blankBefore: variable.comments.detached.length > 0 },
        member,
      ),
    ),
    ...aliases.map((key) => `${signature.providerKeyOf(key)}: ${compilation.sdk(typeOfKey(key))}.Provider;\n`),
  ];
  const used = [...parameters.values()].filter((parameter) => mentions(body, parameter.name));
  const patterns = [
    ...used.flatMap(({ pattern }) => pattern ?? []),
    ...aliases.map((key) => property(signature.providerKeyOf(key), providerName(unit, key)!)),
  ];
  const component = `new tf.Module(${name}, ${opts});`;
  const result = results.length > 0 ? signature.outputsType : "void";
  const code = [
    members.length > 0
      ? `export interface ${signature.argsType} {\n${members.join("")}}\n`
      : `export type ${signature.argsType} = Record<string, never>;\n`,
    results.length > 0 ? `export interface ${signature.outputsType} {\n${results.join("")}}\n` : "",
    `export ${unit.awaits ? "async " : ""}function ${signature.name}(${name}: string, ${args}: ${signature.argsType}, ${opts}?: pulumi.ComponentResourceOptions): ${unit.awaits ? `Promise<${result}>` : result} {`,
    [
      ...(patterns.length > 0 ? [`const { ${patterns.join(", ")} } = ${args};`] : []),
      ...used.flatMap(({ statement }) => statement ?? []),
      mentions(body, parent) ? `const ${parent} = ${component}` : component,
    ].join("\n"),
    `${body}}`,
  ].join("\n");

  const shapes = new Map(
    [...outputs].map(([output, { shape }]) => [output.name, "literal" in shape ? { ...shape, literal: false } : shape]),
  );
  return {
    unit,
    text: `${importsFor(compilation, signature.path, code)}\n${code}\n`,
    outputs: outputsOf(signature, results.length > 0 ? signature.outputsType : "void", shapes),
  };
}

function outputsOf(signature: ModuleInterface, typeName: string, shapes: ReadonlyMap<string, Shape>): Instance {
  const member = (from: Code, name: string, scope: Scope): Code =>
    lift(scope, [from], (plain) => nativeMember(plain, signature.outputKeyOf(name), shapes.get(name)!));
  return {
    typeName,
    asData: objectOf(shapes),
    member: (from, name, scope) => (shapes.has(name) ? member(from, name, scope) : undefined),
    whole: (from, scope) =>
      objectCode(new Map([...shapes.keys()].map((name) => [name, asData(scope, member(from, name, scope))]))),
  };
}
