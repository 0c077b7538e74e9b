// How the configuration uses each variable, which decides the variable's type in the program without its value.
import type { Block } from "@iac-interop/core-values/internal";
import { asReference, children, type Configuration, type Expression, type TemplatePart } from "@iac-interop/hcl";
import type { ConfigBody, Declaration, Module, Variable } from "@iac-interop/hcl/internal";
import { isCredential, namesCredential } from "../credentials.ts";
import type { CompileOptions } from "../program.ts";
import { schemaOfBlock } from "./declaration/installed.ts";
import { declarationOf } from "./declaration/references.ts";

export interface Usage {
  /** Whether a null can be meant for a variable, or for the member of this name in any object. */
  takesNull(subject: Variable | string): boolean;
  /** Whether a variable is passed on as it is to a password, a token or the like. */
  isCredential(variable: Variable): boolean;
}

/** A variable, a local, or the name of a member. */
type Subject = Declaration | string;

/**
 * What happens to a value: it is tested for null, is inside a `try`, fails if it is null, is a credential, or is taken as it is.
 * It is "essential" where it fails on a null whatever the other values are.
 */
type Use = "tested" | "caught" | "required" | "essential" | "credential" | "taken" | { readonly passedTo: Declaration };

const TESTING = /^(coalesce|compact)$/;
const TOLERANT = /^(merge|(json|yaml)encode|(non)?sensitive|to(string|number|bool|set|list|map))$/;

function usesIn({ modules }: Configuration, providers: CompileOptions["providers"]): Map<Subject, Set<Use>> {
  const uses = new Map<Subject, Set<Use>>();
  const record = (subject: Subject, use: Use): void =>
    void uses.set(subject, (uses.get(subject) ?? new Set<Use>()).add(use));

  function visit(module: Module, node: Expression | TemplatePart, use: Use): void {
    const all = (inner: Use, nodes = children(node)): void => nodes.forEach((each) => visit(module, each, inner));
    const unlessCaught = (inner: Use): Use => (use === "tested" || use === "caught" ? "caught" : inner);
    if (node.kind === "attribute") {
      const reference = asReference(node);
      const declaration = reference?.steps.length === 1 ? declarationOf(module, reference) : undefined;
      record(declaration ?? node.name, use);
      return declaration ? undefined : all(unlessCaught("required"));
    }
    if (node.kind === "parentheses" || node.kind === "interpolation" || (node.kind === "template" && node.passthrough))
      return all(use);
    if (node.kind === "conditional")
      return (all("required", [node.condition]), all(use, [node.whenTrue, node.whenFalse]));
    if (node.kind === "binary" && (node.operator === "==" || node.operator === "!="))
      return all(node.left.kind === "null" || node.right.kind === "null" ? "tested" : "taken");
    if (node.kind === "call" && TESTING.test(node.name)) return all("tested");
    if (node.kind === "call" && /^(try|can)$/.test(node.name)) return all("caught");
    // `compact([a, b])` tests its elements.
    if (node.kind === "tuple" && use === "tested") return all(use);
    all(
      unlessCaught(node.kind === "object" || (node.kind === "call" && TOLERANT.test(node.name)) ? "taken" : "required"),
    );
  }

  function visitBody(module: Module, { items }: ConfigBody, block: Block | undefined, isProvider = false): void {
    for (const item of items) {
      if (item.kind === "dynamic") visit(module, item.forEach, "required");
      if (item.kind !== "attribute") visitBody(module, item.body, block?.blocks.get(item.type)?.block, isProvider);
      else {
        const attribute = block?.attributes.get(item.name);
        visit(module, item.value, attribute?.required ? "required" : "taken");
        const isSecret =
          attribute &&
          (isProvider ? isCredential(item.name, attribute) : attribute.sensitive && namesCredential(item.name));
        if (isSecret && item.value.kind === "attribute") visit(module, item.value, "credential");
      }
    }
  }

  /** The root's variables that fill a hole in a template which is always evaluated. */
  function recordHoles(node: Expression): void {
    for (const part of node.kind === "template" && !node.passthrough ? node.parts : []) {
      const reference = part.kind === "interpolation" ? asReference(part.expression) : undefined;
      const variable = reference?.steps.length === 1 ? declarationOf(modules[0]!, reference) : undefined;
      if (variable?.kind === "variable") record(variable, "essential");
    }
  }

  for (const { value } of modules[0]!.locals.values()) recordHoles(value);
  for (const module of modules) {
    const required = (...nodes: (Expression | undefined)[]): void =>
      nodes.forEach((each) => each && visit(module, each, "required"));
    for (const local of module.locals.values()) visit(module, local.value, { passedTo: local });
    for (const { value } of module.outputs.values()) visit(module, value, "taken");
    for (const { validations } of module.variables.values()) required(...validations.map(({ condition }) => condition));
    for (const block of module.providers.values())
      visitBody(module, block.body, schemaOfBlock(providers, module, block), true);
    for (const resource of module.resources.values()) {
      const { count, forEach, enabled, body, provisioners, lifecycle } = resource;
      required(count, forEach, enabled, lifecycle.preventDestroyIf);
      visitBody(module, body, schemaOfBlock(providers, module, resource));
      for (const provisioner of provisioners) visitBody(module, provisioner.body, undefined);
      if (module === modules[0] && !count && !forEach && !enabled)
        for (const item of body.items) if (item.kind === "attribute") recordHoles(item.value);
    }
    for (const call of module.calls.values()) {
      required(call.count, call.forEach, call.enabled);
      for (const { name, value } of call.arguments)
        visit(module, value, { passedTo: call.module.variables.get(name)! });
    }
  }
  return uses;
}

export function usageOf(configuration: Configuration, providers: CompileOptions["providers"]): Usage {
  const uses = usesIn(configuration, providers);
  /** The uses of a subject, and then those of each thing that it is passed to. */
  function* onwards(subject: Subject): Generator<[Subject, ReadonlySet<Use>]> {
    const subjects = new Set([subject]);
    for (const each of subjects) {
      const own = uses.get(each) ?? new Set();
      yield [each, own];
      for (const use of own) if (typeof use === "object") subjects.add(use.passedTo);
    }
  }
  return {
    takesNull(subject) {
      for (const [each, own] of onwards(subject)) {
        // Such a variable takes its default in place of a null.
        const isReplaced = typeof each === "object" && each.kind === "variable" && !each.nullable && each.default;
        if (own.has("essential")) return false;
        if (own.has("tested") || isReplaced) return true;
        if (own.has("required")) return false;
      }
      return true;
    },
    isCredential: (variable) => [...onwards(variable)].some(([, own]) => own.has("credential")),
  };
}
