// One program serves all the units that deploy a module. So what a unit's inputs and generated files have of its own
// becomes variables, and each dependency becomes a `terraform_remote_state`.
import { fromJs, type Json, parseJson, type Value, valueFromJson } from "@iac-interop/core-values";
import { isPrimitiveType } from "@iac-interop/core-values/internal";
import {
  asReference,
  calls,
  evaluate,
  type Expression,
  parseBody,
  parseExpression,
  printBody,
  references,
  rewrite,
} from "@iac-interop/hcl";
import type { Attribute, Block, Variable } from "@iac-interop/hcl/internal";
import {
  attribute,
  block,
  body,
  call,
  conditional,
  nameOf,
  nothing,
  object,
  tuple,
} from "@iac-interop/hcl/internal/build";
import { argumentOf } from "../../engines/terraform/outline.ts";
import { REMOTE_STATE } from "../../engines/terraform/providers.ts";
import { MARKER } from "../../engines/terragrunt/rewrite.ts";
import { UNIT_FILE } from "../../engines/terragrunt/tree.ts";
import { refusal } from "../../text/diagnostics.ts";

/** Gives each value that differs between units a variable of its own. */
export class Lifted {
  readonly values = new Map<string, Value>();
  readonly #taken: ReadonlySet<string>;

  /** `taken` are the module's own variables. */
  constructor(taken: Iterable<string>) {
    this.#taken = new Set(taken);
  }

  add(wanted: string, value: Value): Expression {
    const stem = wanted.replace(/[^\w-]+/g, "_").replace(/^(?=[\d-])/, "_");
    let name = stem;
    for (let n = 2; this.#taken.has(name) || this.values.has(name); n++) name = `${stem}_${n}`;
    this.values.set(name, value);
    return parseExpression(`var.${name}`);
  }

  declarations(): Block[] {
    return Array.from(this.values, ([name, { type }]) =>
      block("variable", [name], [attribute("type", parseExpression(isPrimitiveType(type) ? type.kind : "any"))]),
    );
  }
}

export const hasMarker = (input: unknown): boolean => JSON.stringify(input).toLowerCase().includes(MARKER);

export function unfollowed(what: string): Error {
  const advice = "Write it in the unit's `inputs` as an expression of `dependency.NAME.outputs`.";
  return refusal(
    "unfollowed-dependency",
    `${what} comes from a dependency in a way that a program cannot follow.`,
    advice,
  );
}

/** The expression for an input that holds markers. */
function expressionFor(input: unknown, path: readonly string[], lifted: Lifted): Expression {
  if (!hasMarker(input)) return lifted.add(path.join("_"), fromJs(input));
  if (Array.isArray(input)) return tuple(input.map((item, i) => expressionFor(item, [...path, String(i)], lifted)));
  if (typeof input !== "string")
    return object(
      Object.entries(input as object).map(([key, item]) => [key, expressionFor(item, [...path, key], lifted)]),
    );
  if (!input.startsWith(`${MARKER}["`) || !input.endsWith("]]")) throw unfollowed(`The input ${path[0]}`);
  const [text, parts] = parseJson(input.slice(MARKER.length)) as [string, Json[]];
  const variables = parts.map((part) => lifted.add([...path, "part"].join("_"), valueFromJson(part)));
  return rewrite(parseExpression(text, UNIT_FILE), (node) => {
    const { root, steps = [] } = asReference(node) ?? {};
    return root === "var" && steps.length === 1 ? variables[Number(String(steps[0]).slice(2))] : undefined;
  });
}

/** What a variable gets from such an input. Terragrunt passes text, which Terraform parses only for a variable that has a type. */
export function suppliedValue(variable: Variable, input: unknown, lifted: Lifted): Expression {
  const given = expressionFor(input, [variable.name], lifted);
  const value = variable.typeExpression ? given : call("try", call("tostring", given), call("jsonencode", given));
  // Terraform stores no output that is null, so only a computed input can be one. Terragrunt then leaves it out.
  const mayBeNull = variable.default && !variable.default.isNull && ["call", "conditional"].includes(given.kind);
  const isNull: Expression = { kind: "binary", operator: "==", left: given, right: nothing, range: given.range };
  return mayBeNull ? conditional(isNull, variable.defaultExpression!, value) : value;
}

const META_ARGUMENTS = /^(alias|source|version|provider|providers|depends_on|lifecycle|provisioner|dynamic)$/;

function liftedItem(item: Attribute | Block, path: readonly string[], lifted: Lifted): Attribute | Block {
  if (META_ARGUMENTS.test(nameOf(item))) return item;
  const own = [...path, nameOf(item)];
  if (item.kind === "block")
    return { ...item, body: body(item.body.items.map((each) => liftedItem(each, own, lifted))) };
  const value = rewrite(item.value, (node, bound) => {
    const isConstant =
      node.kind !== "null" && node.kind !== "splatItem" && references(node).length + calls(node).length === 0;
    const isWhole =
      node === item.value ||
      (bound.length === 0 && item.value.kind === "object" && item.value.items.some((each) => each.value === node));
    return isConstant && isWhole ? lifted.add(own.join("_"), evaluate(node)) : undefined;
  });
  return { ...item, value };
}

/** A generated file with a variable in place of each constant, and without its backend. */
export function liftedFile(text: string, file: string, lifted: Lifted): string {
  const blocks = parseBody(text, file).items.flatMap((item): (Attribute | Block)[] => {
    if (item.kind !== "block" || ["variable", "output", "moved", "import", "removed", "check"].includes(item.type))
      return [item];
    if (item.type === "terraform")
      return [
        { ...item, body: body(item.body.items.filter((each) => !/^(backend|cloud|encryption)$/.test(nameOf(each)))) },
      ];
    const alias = argumentOf(item, "alias");
    const path = [...item.labels, ...(alias?.kind === "string" ? [alias.value] : [])];
    return [{ ...item, body: body(item.body.items.map((each) => liftedItem(each, path, lifted))) }];
  });
  return printBody(body(blocks));
}

/** The data source that reads a dependency's state, with its backend from variables. */
export function remoteStateBlock(name: string, type: string, config: Value, lifted: Lifted): Block {
  const settings = [
    attribute("backend", lifted.add(`${name}_backend`, fromJs(type))),
    attribute("config", lifted.add(`${name}_backend_config`, config)),
  ];
  return block("data", [REMOTE_STATE, name], settings);
}
