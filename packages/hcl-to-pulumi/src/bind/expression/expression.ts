import { parseNumber } from "@iac-interop/core-values/internal";
import { asReference, type Expression } from "@iac-interop/hcl";
import * as js from "../../tree/build.ts";
import type { Code } from "../code.ts";
import { numberCode } from "../constants.ts";
import { refuse, type Scope } from "../scope.ts";
import { holdsOutputs, NULL } from "../shape/shape.ts";
import { attribute, index } from "./access.ts";
import { compileCall } from "./call.ts";
import { compileConditional } from "./conditional.ts";
import { asData, boolCode, stringCode } from "./conversion.ts";
import { ofFirstInstance } from "./first-instance.ts";
import { asPart } from "./failing-arm.ts";
import { compileObject, compileTuple } from "./literal.ts";
import { compileFor, compileSplat } from "./loop.ts";
import { withMark } from "./marks.ts";
import { narrowed } from "./narrowing.ts";
import { compileBinary, compileUnary } from "./operator.ts";
import { addressOf, compileReference, stepsToName } from "./reference.ts";
import { compileString, compileTemplate } from "./template.ts";

export const NULL_CODE: Code = { node: js.literal(null), shape: NULL, literal: null, total: true };

/** Binds an expression. Resources, data sources and modules in the result are still the program's own objects. */
export function compile(scope: Scope, expression: Expression): Code {
  const code = narrowed(scope, expression, scope.deferred?.get(expression) ?? compileNode(scope, expression));
  if (scope.guard && holdsOutputs(code.shape)) scope.guard.late = true;
  return withMark(scope, expression, asPart(scope, expression, code));
}

/** An expression whose value is only data. */
export function compileData(scope: Scope, expression: Expression): Code {
  return asData(scope, compile(scope, expression));
}

function compileNode(scope: Scope, node: Expression): Code {
  switch (node.kind) {
    case "string":
      return compileString(scope, node);
    case "number":
      return numberCode(parseNumber(node.text)!, node.text);
    case "bool":
      return boolCode(node.value);
    case "null":
      return NULL_CODE;
    case "template":
      return compileTemplate(scope, node);
    case "tuple":
      return compileTuple(scope, node);
    case "object":
      return compileObject(scope, node);
    case "parentheses":
      return compile(scope, node.expression);
    case "identifier":
      return scope.bound.get(node.name) ?? refuse(scope, node.range, "undeclared", `${node.name} is not a value here.`);
    case "attribute":
    case "index": {
      const reference = asReference(node);
      if (
        reference &&
        !scope.bound.has(reference.root) &&
        reference.steps.length <= stepsToName(reference.root) + Number(reference.root === "resource")
      ) {
        return compileReference(scope, addressOf(reference), node.range);
      }
      const plain = { ...scope, secret: false };
      if (node.kind === "attribute") return attribute(plain, compile(plain, node.object), node.name);
      return ofFirstInstance(plain, node) ?? index(plain, compile(plain, node.collection), compileKey(plain, node.key));
    }
    case "splat":
      return compileSplat(scope, node);
    case "splatItem":
      return scope.splatItem!;
    case "call":
      return compileCall(scope, node);
    case "unary":
      return compileUnary(scope, node);
    case "binary":
      return compileBinary(scope, node);
    case "conditional":
      return compileConditional(scope, node);
    case "for":
      return compileFor(scope, node);
  }
}

/** A key that is written out names a member, and so is never taken for a secret. */
function compileKey(scope: Scope, key: Expression): Code {
  return key.kind === "string" ? stringCode(key.value.normalize("NFC")) : compileData(scope, key);
}
