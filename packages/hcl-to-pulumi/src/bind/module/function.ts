import type { Output, Variable } from "@iac-interop/hcl/internal";
import * as js from "../../tree/build.ts";
import type { Field, File, Statement, Sym, TypeNode } from "../../tree/nodes.ts";
import { symbolsIn } from "../../tree/visit.ts";
import { type Code, named } from "../code.ts";
import type { Compilation } from "../compilation.ts";
import { compileParameter, type Parameter } from "../declaration/module-variable.ts";
import { refuseOtherMoves } from "../declaration/moved.ts";
import { neededProviders, providerClass, providerName, typeOfKey } from "../declaration/provider.ts";
import { nativeMember } from "../expression/access.ts";
import { asData } from "../expression/conversion.ts";
import { lift } from "../expression/late.ts";
import { objectCode } from "../expression/literal.ts";
import type { Scope, Unit } from "../scope.ts";
import { type Instance, NEVER, objectOf, type Shape } from "../shape/shape.ts";
import { pulumiType, typeOf } from "../shape/typescript-type.ts";
import { commentsOf } from "./meta-comments.ts";
import type { ModuleInterface } from "./module-interface.ts";
import { closingComments, compileUnit, openUnit, sectionsOf, spaced } from "./unit.ts";

export interface CompiledModule {
  readonly unit: Unit;
  readonly file: File;
  /** What a call of it gives. */
  readonly outputs: Instance;
}

const field = (name: string, type: TypeNode, more?: Partial<Field>): Field => ({
  kind: "field",
  name,
  optional: false,
  type,
  ...more,
});

const CREATE_FIRST_DOC =
  "The resources that `create_before_destroy` spreads to from what depends on them in this call, by their addresses.";

/** A module as a file with one function, the interface of its arguments and that of its outputs. */
export function compileModule(compilation: Compilation, signature: ModuleInterface): CompiledModule {
  const { module } = signature;
  const unit = openUnit(compilation, module);
  const take = (role: string, other: string): Sym => {
    unit.symbols.set(role, named(unit.names.take(role, role, other), NEVER));
    return unit.names.take(role);
  };
  const [name, args, opts, parent] = [
    take("name", "moduleName"),
    take("args", "moduleArgs"),
    take("opts", "moduleOpts"),
    take("parent", "component"),
  ];
  const createFirst = compilation.orders.differsIn(module) ? [take("createFirst", "createFirstAddresses")] : [];

  refuseOtherMoves(unit);
  const parameters = new Map<Variable, Parameter>();
  const outputs = new Map<Output, Code>();
  const steps = compileUnit(unit, {
    variable(scope, variable) {
      if (signature.secrets.has(variable.name)) unit.mayBeSecret.add(variable);
      const passed = signature.passed.get(variable.name);
      parameters.set(variable, compileParameter(scope, variable, signature.keyOf(variable.name), passed));
      return [];
    },
    output: (output, value) => (outputs.set(output, value), []),
  });

  const returned = Array.from(outputs, ([output, code]) => js.property(signature.outputKeyOf(output.name), code));
  const results = Array.from(outputs, ([output, code]) =>
    field(signature.outputKeyOf(output.name), typeOf(code.shape), {
      doc: output.description,
      comments: commentsOf(module, output),
    }),
  );
  if (signature.component) {
    returned.push(js.property(signature.component, js.ref(parent)));
    results.push(
      field(signature.component, pulumiType("ComponentResource"), { doc: "The module as a whole, for `dependsOn`." }),
    );
  }
  const body = [
    ...sectionsOf(unit, steps, ({ kind }) => kind !== "variable" && kind !== "output"),
    ...closingComments(module.files),
    ...(returned.length > 0 ? [spaced({ kind: "return", value: js.object(returned, true) })] : []),
  ];

  const aliases = [...neededProviders(module)].filter((key) => key.includes("."));
  const strings: TypeNode = { kind: "arrayType", element: js.namedType("string") };
  const fields = [
    ...Array.from(parameters, ([variable, parameter]) => ({
      ...parameter.field,
      comments: { ...commentsOf(module, variable), blankBefore: variable.comments.detached.length > 0 },
    })),
    ...aliases.map((key) => field(signature.providerKeyOf(key), providerClass(compilation, typeOfKey(key)))),
    ...createFirst.map(() => field(signature.createFirstKey, strings, { optional: true, doc: CREATE_FIRST_DOC })),
  ];
  const mentioned = symbolsIn(body);
  const used = [...parameters.values()].filter(({ symbol }) => mentioned.has(symbol));
  const patterns = [
    ...used.flatMap(({ pattern }) => pattern ?? []),
    ...aliases.map((key) => js.property(signature.providerKeyOf(key), providerName(unit, key)!)),
    ...createFirst.map((symbol) => js.property(signature.createFirstKey, js.binary("=", js.ref(symbol), js.array()))),
  ];
  const component = { ...js.method(js.TF, "Module", js.ref(name), js.ref(opts)), isNew: true };
  const result = js.namedType(results.length > 0 ? js.ref(signature.outputsType) : "void");
  const statements: Statement[] = [
    { kind: "interface", name: signature.argsType, fields, isExported: true },
    ...(results.length > 0
      ? [{ kind: "interface", name: signature.outputsType.name, fields: results, isExported: true } as const]
      : []),
    {
      kind: "function",
      name: signature.symbol.name,
      parameters: [
        field(name.name, js.namedType("string")),
        field(args.name, js.namedType(signature.argsType)),
        field(opts.name, pulumiType("ComponentResourceOptions"), { optional: true }),
      ],
      returns: unit.awaits ? js.namedType("Promise", result) : result,
      isAsync: unit.awaits,
      statements: [
        ...ownFiles(unit),
        ...(patterns.length > 0 ? [js.constant(js.object(patterns), js.ref(args))] : []),
        ...used.flatMap(({ statement }) => statement ?? []),
        mentioned.has(parent) ? js.constant(parent, component) : js.run(component),
        ...body,
      ],
    },
  ];

  const shapes = new Map(
    [...outputs].map(([output, { shape }]) => [output.name, "literal" in shape ? { ...shape, literal: false } : shape]),
  );
  return {
    unit,
    file: { kind: "file", path: compilation.placed(signature.path), statements },
    outputs: outputsOf(signature, result, shapes, unit),
  };
}

/** A renewed dependency keeps the text of its `path.module`, and has its files beside its code. */
function ownFiles({ compilation: { options, configuration }, module }: Unit): Statement[] {
  const mounts = (module === configuration.modules[1] && options.package?.mounts) || [];
  return mounts.map((pair) => js.run(js.helper("mount", ...pair.map(js.literal))));
}

function outputsOf(
  signature: ModuleInterface,
  type: TypeNode,
  shapes: ReadonlyMap<string, Shape>,
  unit: Unit,
): Instance {
  const member = (from: Code, name: string, scope: Scope): Code => ({
    ...lift(scope, [from], (plain) => nativeMember(plain, signature.outputKeyOf(name), shapes.get(name)!)),
    marked: signature.module.outputs.get(name)!.sensitive,
    mayBeSecret: unit.mayBeSecret.has(signature.module.outputs.get(name)!),
  });
  return {
    type,
    asData: objectOf(shapes),
    member: (from, name, scope) => (shapes.has(name) ? member(from, name, scope) : undefined),
    whole: (from, scope) =>
      objectCode(new Map([...shapes.keys()].map((name) => [name, asData(scope, member(from, name, scope))]))),
  };
}
