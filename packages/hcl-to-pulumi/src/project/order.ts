import { type Reference, references } from "@iac-interop/hcl";
import {
  inConditions,
  referencesIn,
  type Attribute,
  type Declaration,
  type Module,
  type ModuleCall,
  type Variable,
} from "@iac-interop/hcl/internal";
import { inImports } from "../declaration/import.ts";
import { passedProviders, providerBlock, providerKey } from "../declaration/provider.ts";
import { addressOfDeclaration, declarationOf, reached, referencesOf } from "../declaration/references.ts";
import { remark, type Remark } from "../program.ts";

// Terraform's declarations have no order, and a program's have. Each stays where it was, unless something earlier needs it.

/** One statement, or a few that belong together. */
export interface Step {
  readonly declaration: Declaration;
  /** A variable's validations come apart from it, and so does a module's argument that waits for the module itself. */
  readonly part: "main" | "validations" | Attribute;
  readonly needs: Set<Step>;
}

export interface Order {
  readonly steps: readonly Step[];
  /** Module arguments that are given as a deferred Output, and resolved by a later step. */
  readonly deferred: ReadonlySet<Attribute>;
  readonly refusals: readonly Remark[];
}

/** Variables first and outputs last. Between them `main.tf` leads, as it does for a reader. */
function inReadingOrder(module: Module): Declaration[] {
  const files = module.files.toSorted(
    (a, b) => Number(b.name.startsWith("main.")) - Number(a.name.startsWith("main.")),
  );
  const all = new Set(
    files.flatMap((file) =>
      file.declarations.flatMap((each) => (each.kind === "check" && each.data ? [each.data, each] : [each])),
    ),
  );
  const rank = ({ kind }: Declaration): number => (kind === "variable" ? 0 : kind === "output" ? 2 : 1);
  return [...all].sort((a, b) => rank(a) - rank(b));
}

const orders = new WeakMap<Module, Order>();

export function orderOf(module: Module): Order {
  if (!orders.has(module)) orders.set(module, arrange(module));
  return orders.get(module)!;
}

function arrange(module: Module): Order {
  const deferred = new Set<Attribute>();
  for (;;) {
    const sorted = sort(stepsOf(module, deferred));
    if ("steps" in sorted) return { steps: sorted.steps, deferred, refusals: [] };
    const breaking = argumentsOnCycle(module, sorted.cycle).filter((argument) => !deferred.has(argument));
    if (breaking.length === 0) {
      const names = sorted.cycle.map(({ declaration }) => addressOfDeclaration(declaration)).join(", ");
      const message = `These need each other before their instances are known, which a program cannot arrange: ${names}.`;
      const advice = `Pass what decides the instances from a variable or a local.`;
      return {
        steps: [],
        deferred,
        refusals: [remark(sorted.cycle[0]!.declaration.range, "instance-cycle", message, advice)],
      };
    }
    for (const argument of breaking) deferred.add(argument);
  }
}

function stepsOf(module: Module, deferred: ReadonlySet<Attribute>): Step[] {
  const declarations = inReadingOrder(module);
  const main = new Map(
    declarations.map((declaration): [Declaration, Step] => [
      declaration,
      { declaration, part: "main", needs: new Set() },
    ]),
  );
  const stepsFor = (found: readonly (Declaration | undefined)[]): Set<Step> =>
    new Set(found.flatMap((each) => (each && main.get(each)) ?? []));
  const named = (found: readonly Reference[]): (Declaration | undefined)[] =>
    found.map((reference) => declarationOf(module, reference));

  const steps = declarations.flatMap((declaration): Step[] => {
    const step = main.get(declaration)!;
    const own =
      declaration.kind === "call"
        ? { ...declaration, arguments: declaration.arguments.filter((each) => !deferred.has(each)) }
        : declaration;
    const providers =
      declaration.kind === "call"
        ? [...passedProviders(module, declaration).values()]
        : declaration.kind === "resource"
          ? [providerKey(module, declaration.provider)]
          : [];
    for (const need of stepsFor([
      ...providers.map((key) => providerBlock(module, key)),
      ...named([...referencesOf(own), ...inImports(module, declaration)]),
    ]))
      step.needs.add(need);
    if (declaration.kind !== "variable" || declaration.validations.length === 0) return [step];
    return [
      step,
      {
        declaration,
        part: "validations",
        needs: stepsFor([declaration, ...named(inConditions(declaration.validations))]),
      },
    ];
  });
  const resolutions = [...module.calls.values()].flatMap((call) =>
    call.arguments
      .filter((each) => deferred.has(each))
      .map((part): Step => ({ declaration: call, part, needs: stepsFor([call, ...named(referencesIn(part.value))]) })),
  );
  const firstOutput = steps.findIndex(({ declaration }) => declaration.kind === "output");
  return steps.toSpliced(firstOutput < 0 ? steps.length : firstOutput, 0, ...resolutions);
}

function sort(given: readonly Step[]): { steps: Step[] } | { cycle: Step[] } {
  const done = new Set<Step>();
  // An explicit stack, since a chain of resources can be thousands long.
  for (const start of given) {
    const path = [start];
    while (path.length > 0) {
      const step = path.at(-1)!;
      const next = [...step.needs].find((need) => !done.has(need));
      if (!next) done.add(path.pop()!);
      else if (path.includes(next)) return { cycle: path.slice(path.indexOf(next)) };
      else path.push(next);
    }
  }
  return { steps: [...done] };
}

/** The arguments by which the first suitable call on a cycle needs the next step. */
function argumentsOnCycle(module: Module, cycle: readonly Step[]): Attribute[] {
  for (const [i, { declaration: call }] of cycle.entries()) {
    if (call.kind !== "call") continue;
    const next = cycle[(i + 1) % cycle.length]!.declaration;
    const leads = (found: readonly Reference[]): boolean =>
      found.some((reference) => declarationOf(module, reference) === next);
    const leading = call.arguments.filter(({ value }) => leads(references(value)));
    if (
      leading.length > 0 &&
      !leads(referencesOf({ ...call, arguments: [] })) &&
      leading.every((argument) => canWait(call, argument))
    )
      return leading;
  }
  return [];
}

function canWait(call: ModuleCall, { name, value }: Attribute): boolean {
  const variable = call.module.variables.get(name);
  const perInstance = references(value).some(({ root }) => root === "each" || root === "count");
  return variable !== undefined && !perInstance && !decidesInstances(call.module, variable);
}

/** Whether a module's function would wait for this variable before it returns. */
function decidesInstances(module: Module, variable: Variable): boolean {
  const early = [...module.resources.values(), ...module.calls.values()].flatMap((block) => {
    const passed =
      block.kind === "call"
        ? block.arguments.filter(
            ({ name }) =>
              block.module.variables.has(name) && decidesInstances(block.module, block.module.variables.get(name)!),
          )
        : [];
    return referencesIn(block.count, block.forEach, block.enabled, ...passed.map(({ value }) => value));
  });
  return reached(
    module,
    early,
    (each) => each.kind === "local" || (each.kind === "resource" && each.mode !== "managed"),
  ).has(variable);
}
