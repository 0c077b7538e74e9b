import type { Type } from "@iac-interop/core-values";
import { dynamicType, isCollectionType, memberTypes } from "@iac-interop/core-values/internal";
import { type Expression, type Reference, references, rewrite } from "@iac-interop/hcl";
import {
  type Declaration,
  inConditions,
  type Module,
  type ModuleCall,
  referencesIn,
  type Variable,
} from "@iac-interop/hcl/internal";
import { remark, type Remark } from "../../program.ts";
import { inImports } from "../declaration/import.ts";
import { passedProviders, providerBlock, providerKey } from "../declaration/provider.ts";
import { addressOfDeclaration, declarationOf, reached, referencesOf } from "../declaration/references.ts";

// Terraform's declarations have no order, and a program's have. Each stays where it was, unless something earlier needs it.

/** One statement, or a few that belong together. */
export interface Step {
  readonly declaration: Declaration;
  /** A variable's validations come apart from it, and so does a module's argument that waits for the module itself. */
  readonly part: "main" | "validations" | Deferral;
  readonly needs: Set<Step>;
}

/** A part of a module call's argument that is given as a deferred Output, and resolved by a later step. */
export interface Deferral {
  readonly call: ModuleCall;
  readonly value: Expression;
  readonly type: Type;
  /** The variable's name, and the keys that lead to the part. */
  readonly path: readonly string[];
}

export interface Order {
  readonly steps: readonly Step[];
  readonly deferred: readonly Deferral[];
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
  const deferred: Deferral[] = [];
  for (;;) {
    const sorted = sort(stepsOf(module, deferred));
    if ("steps" in sorted) return { steps: sorted.steps, deferred, refusals: [] };
    const breaking = partsOnCycle(module, sorted.cycle, deferred);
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
    deferred.push(...breaking);
  }
}

function stepsOf(module: Module, deferred: readonly Deferral[]): Step[] {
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
    const own = declaration.kind === "call" ? withoutParts(declaration, deferred) : declaration;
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
  const resolutions = deferred.map((part): Step => ({
    declaration: part.call,
    part,
    needs: stepsFor([part.call, ...named(referencesIn(part.value))]),
  }));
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

/** A call with null in place of each deferred part. */
function withoutParts(call: ModuleCall, deferred: readonly Deferral[]): ModuleCall {
  const blank = (node: Expression): Expression | undefined =>
    deferred.some(({ value }) => value === node) ? { kind: "null", range: node.range } : undefined;
  return { ...call, arguments: call.arguments.map((each) => ({ ...each, value: rewrite(each.value, blank) })) };
}

/** The smallest parts of a value that is written out. Its keys and its length stay known while one of those waits. */
function leavesOf(part: Deferral): Deferral[] {
  const { value, type, path } = part;
  const typeAt = (key: string, position: number): Type =>
    (isCollectionType(type)
      ? type.element
      : type.kind === "object"
        ? type.attributes.get(key)
        : memberTypes(type)[position]) ?? dynamicType;
  // A set's length depends on every element.
  if (type.kind === "set" || (value.kind !== "tuple" && value.kind !== "object")) return [part];
  return value.items.flatMap((item, i) => {
    const key = "key" in item && item.key.kind === "string" ? item.key.value : String(i);
    return leavesOf({ ...part, value: item.value, type: typeAt(key, i), path: [...path, key] });
  });
}

/** The parts of its arguments by which the first suitable call on a cycle needs the next step. */
function partsOnCycle(module: Module, cycle: readonly Step[], deferred: readonly Deferral[]): Deferral[] {
  for (const [i, { declaration: call }] of cycle.entries()) {
    if (call.kind !== "call") continue;
    const next = cycle[(i + 1) % cycle.length]!.declaration;
    const leads = (found: readonly Reference[]): boolean =>
      found.some((reference) => declarationOf(module, reference) === next);
    const leading = call.arguments
      .flatMap(({ name, value }) =>
        leavesOf({ call, value, type: call.module.variables.get(name)!.type, path: [name] }),
      )
      .filter(({ value }) => leads(references(value)) && !deferred.some((each) => each.value === value));
    if (
      leading.length > 0 &&
      leading.every(canWait) &&
      !leads(referencesOf(withoutParts(call, [...deferred, ...leading])))
    )
      return leading;
  }
  return [];
}

function canWait({ call, value, path: [name, ...keys] }: Deferral): boolean {
  const perInstance = references(value).some(({ root }) => root === "each" || root === "count");
  return !perInstance && (keys.length > 0 || !decidesInstances(call.module, call.module.variables.get(name!)!));
}

/** Whether a module's function would wait for this variable before it returns. */
export function decidesInstances(module: Module, variable: Variable): boolean {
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
