import { convert, isKnown, unknown, ValueError, type Type, type Value } from "@iac-interop/core-values";
import {
  asElements,
  asString,
  boolType,
  boolValue,
  dynamicType,
  markSecret,
  nullValue,
  numberValue,
  objectValue,
  parseNumber,
  stringType,
  stringValue,
  tupleValue,
} from "@iac-interop/core-values/internal";
import { callFunction } from "../functions/call.ts";
import type { FunctionContext } from "../functions/define.ts";
import { variableType } from "../config/type-constraint.ts";
import type * as ast from "../syntax/ast.ts";
import { HclError } from "../syntax/error.ts";
import { asReference } from "../syntax/references.ts";
import { getAttribute, getIndex, isSequence, iterate, joinTemplate, splat } from "./access.ts";
import { binaryOperation, conditional, conditionalType, decides, operatorType } from "./operators.ts";
import { required, unaryOperation } from "./operators.ts";

export interface Scope extends FunctionContext {
  /** The argument of `ephemeralasnull`, with null for its ephemeral parts. A value has no such mark. */
  readonly withoutEphemerals?: ((expression: ast.Expression) => ast.Expression) | undefined;
  /** Values by their first name, such as `var` or a template's variable. */
  readonly variables?: ReadonlyMap<string, Value> | Readonly<Record<string, Value>>;
  /** For any other name: the value of the reference's start, and how many of its steps that takes in. */
  readonly resolve?: (reference: ast.Reference) => { value: Value; steps: number } | undefined;
}

/** Names that a `for` binds, innermost first. The empty name is the item of a splat. */
interface Binding {
  readonly name: string;
  readonly value: Value;
  readonly outer: Binding | undefined;
}

interface Failure {
  readonly error: ValueError;
  readonly range: ast.Range;
}

/** The value of an expression. Throws an HclError that names the place of the first fault. */
export function evaluate(expression: ast.Expression, scope: Scope = {}): Value {
  const evaluation = new Evaluation(scope);
  const value = evaluation.value(expression, undefined);
  const [failure] = evaluation.failures;
  if (failure) throw new HclError(failure.error.message, failure.range, { cause: failure.error });
  return value;
}

function bind(outer: Binding | undefined, node: ast.For | ast.TemplateFor, key: Value, value: Value): Binding {
  const withKey = node.keyName === undefined ? outer : { name: node.keyName, value: key, outer };
  return { name: node.valueName, value, outer: withKey };
}

/**
 * A part that fails is noted and stands as an unknown, and evaluation goes on. Terraform does the same, and it shows:
 * the unused result of a conditional may fail, yet what is left of its type still converts the other.
 */
class Evaluation {
  failures: Failure[] = [];
  readonly #scope: Scope;

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  value(node: ast.Expression, names: Binding | undefined): Value {
    try {
      return this.#compute(node, names);
    } catch (error) {
      const isOperator = node.kind === "binary" || node.kind === "unary";
      const isText = node.kind === "template" && !node.passthrough;
      return this.#fail(
        error,
        node.range,
        isOperator ? operatorType(node.operator) : isText ? stringType : dynamicType,
      );
    }
  }

  #fail(error: unknown, range: ast.Range, type: Type): Value {
    if (!(error instanceof ValueError)) throw error;

    this.failures.push({ error, range });
    return unknown(type);
  }

  /** Evaluates a part whose failures may not count. */
  #apart(compute: () => Value): [Value, Failure[]] {
    const before = this.failures.length;
    return [compute(), this.failures.splice(before)];
  }

  #keep(failures: readonly Failure[]): void {
    if (failures[0]) this.failures.push(failures[0]);
  }

  #compute(node: ast.Expression, names: Binding | undefined): Value {
    switch (node.kind) {
      case "string":
        return stringValue(node.value);
      case "number":
        return numberValue(parseNumber(node.text)!);
      case "bool":
        return boolValue(node.value);
      case "null":
        return nullValue();
      case "parentheses":
        return this.value(node.expression, names);
      case "template": {
        const [first] = node.parts;
        if (node.passthrough && first?.kind === "interpolation") return this.value(first.expression, names);
        return this.#template(node.parts, names);
      }
      case "tuple":
        return tupleValue(node.items.map((item) => this.value(item.value, names)));
      case "object":
        return this.#object(node, names);
      case "splatItem":
        return boundValue("", names)!;
      case "identifier":
      case "attribute":
      case "index":
        return this.#access(node, names);
      case "splat":
        return splat(this.value(node.source, names), (value) =>
          this.value(node.each, { name: "", value, outer: names }),
        );
      case "call":
        return this.#call(node, names);
      case "unary":
        return unaryOperation(node.operator, this.value(node.operand, names));
      case "binary":
        return this.#binary(node, names);
      case "conditional":
        return this.#conditional(
          node,
          names,
          () => this.value(node.whenTrue, names),
          () => this.value(node.whenFalse, names),
        );
      case "for":
        return this.#for(node, names);
    }
  }

  #access(node: ast.Identifier | ast.GetAttribute | ast.Index, names: Binding | undefined): Value {
    const reference = asReference(node);
    if (reference) return this.#reference(reference, names);
    if (node.kind === "attribute") return getAttribute(this.value(node.object, names), node.name);
    const { collection, key } = node as ast.Index;
    return getIndex(this.value(collection, names), this.value(key, names));
  }

  #reference(reference: ast.Reference, names: Binding | undefined): Value {
    const direct = boundValue(reference.root, names) ?? variable(this.#scope.variables, reference.root);
    const start = direct ? { value: direct, steps: 0 } : this.#scope.resolve?.(reference);
    // Terraform checks names before it evaluates, so neither `try` nor a conditional hides this.
    if (!start) throw new HclError(`there is nothing named "${reference.root}" here`, reference.range);
    let { value } = start;
    for (const step of reference.steps.slice(start.steps)) {
      if (typeof step === "number") value = getIndex(value, numberValue(step));
      else if (isSequence(value.type) && parseNumber(step) !== undefined) value = getIndex(value, stringValue(step));
      else value = getAttribute(value, step);
    }
    return value;
  }

  #object(node: ast.ObjectConstructor, names: Binding | undefined): Value {
    const entries: [Value, Value][] = node.items.map((item) => {
      if (asReference(item.key)) {
        throw new ValueError(
          "syntax",
          "a key that is a reference needs parentheses, and one that is text needs quotes",
        );
      }
      return [required(this.value(item.key, names), stringType, "an object's key"), this.value(item.value, names)];
    });
    const known = entries.every(([key]) => key.known);
    return markSecret(
      known ? objectValue(entries.map(([key, value]) => [asString(key), value])) : unknown(),
      entries.some(([key]) => key.secret),
    );
  }

  #binary({ operator, left, right }: ast.Binary, names: Binding | undefined): Value {
    if (operator !== "&&" && operator !== "||") {
      return binaryOperation(operator, this.value(left, names), this.value(right, names));
    }
    const [a, leftFailures] = this.#apart(() => this.value(left, names));
    const [b, rightFailures] = this.#apart(() => this.value(right, names));
    const leftDecides = decides(operator, a);
    if (leftDecides || !decides(operator, b)) this.#keep(leftFailures);
    // An unknown left side may still decide, and then a failure on the right would not count.
    if (!leftDecides && (a.known || b.known)) this.#keep(rightFailures);
    return binaryOperation(operator, a, b);
  }

  #conditional(
    node: ast.Conditional | ast.TemplateIf,
    names: Binding | undefined,
    whenTrue: () => Value,
    whenFalse: () => Value,
  ): Value {
    const condition = this.value(node.condition, names);
    const [a, trueFailures] = this.#apart(whenTrue);
    const [b, falseFailures] = this.#apart(whenFalse);
    const type = conditionalType(a, b);
    try {
      const { data } = required(condition, boolType, "the condition");
      this.#keep(data === true ? trueFailures : data === false ? falseFailures : []);
      return conditional(condition, a, b);
    } catch (error) {
      return this.#fail(error, node.range, type);
    }
  }

  #template(parts: readonly ast.TemplatePart[], names: Binding | undefined): Value {
    const values = parts.map((part) => {
      try {
        return required(this.#templatePart(part, names), stringType, "a value in the template");
      } catch (error) {
        return this.#fail(error, part.range, stringType);
      }
    });
    return joinTemplate(values);
  }

  #templatePart(part: ast.TemplatePart, names: Binding | undefined): Value {
    switch (part.kind) {
      case "text":
        return stringValue(part.value);
      case "interpolation":
        return this.value(part.expression, names);
      case "if":
        return this.#conditional(
          part,
          names,
          () => this.#template(part.whenTrue, names),
          () => this.#template(part.whenFalse, names),
        );
      case "for": {
        const collection = this.value(part.collection, names);
        const texts = iterate(collection)?.map(([key, item]) =>
          this.#template(part.body, bind(names, part, key, item)),
        );
        return markSecret(texts ? joinTemplate(texts) : unknown(stringType), collection.secret);
      }
    }
  }

  #for(node: ast.For, names: Binding | undefined): Value {
    const collection = this.value(node.collection, names);
    const entries = iterate(collection);
    let secret = collection.secret;
    let known = entries !== undefined;
    const control = (part: ast.Expression, inner: Binding, type: Type, role: string): Value => {
      const value = required(this.value(part, inner), type, `the ${role} of the "for"`);
      secret ||= value.secret;
      return value;
    };
    // A condition that fails whatever the elements are fails for no elements too.
    if (node.condition && !entries?.length) {
      const secretBefore = secret;
      control(node.condition, bind(names, node, unknown(), unknown()), boolType, "condition");
      if (known) secret = secretBefore;
    }
    const items: Value[] = [];
    const groups = new Map<string, Value[]>();
    for (const [index, element] of entries ?? []) {
      const inner = bind(names, node, index, element);
      const included = node.condition ? control(node.condition, inner, boolType, "condition").data : true;
      if (included === false) continue;
      const key = included && node.key && control(node.key, inner, stringType, "key");
      if (!included || (key && !key.known)) known = false;
      else if (!key) items.push(this.value(node.value, inner));
      else {
        const group = groups.get(asString(key)) ?? [];
        if (group.length > 0 && !node.group) {
          throw new ValueError("type", 'two elements give the same key; to group them, write "..." after the value');
        }
        group.push(this.value(node.value, inner));
        groups.set(asString(key), group);
      }
    }
    if (!known) return markSecret(unknown(), secret);
    const members = Array.from(groups, ([key, group]) => [key, node.group ? tupleValue(group) : group[0]!] as const);
    return markSecret(node.key ? objectValue(members) : tupleValue(items), secret);
  }

  #call(node: ast.Call, names: Binding | undefined): Value {
    const name = node.name.replace(/^core::/, "");
    const [first, second] = node.expandFinal ? [] : node.args;
    if (name === "convert" && first && second) return convert(this.value(first, names), variableType(second));
    if (name === "ephemeralasnull" && first && !second && this.#scope.withoutEphemerals)
      return this.value(this.#scope.withoutEphemerals(first), names);
    let thunks = node.args.map((arg) => () => this.value(arg, names));
    const before = this.failures.length;
    if (node.expandFinal) {
      const last = thunks.pop()!();
      if (last.isNull || !(isSequence(last.type) || last.type.kind === "dynamic")) {
        throw new ValueError("type", 'the argument before "..." must be a list, set or tuple');
      }
      if (!last.known) return markSecret(unknown(), last.secret);
      thunks = thunks.concat(asElements(last).map((item) => () => markSecret(item, last.secret)));
    }
    if (name === "try") return this.#try(thunks);
    if (name === "can" && thunks.length === 1) {
      const [value, failure] = this.#attempt(thunks[0]!);
      return failure ? boolValue(false) : callFunction(name, [value]);
    }
    const args = thunks.map((thunk) => thunk());
    return this.failures.length > before ? unknown() : callFunction(name, args, this.#scope);
  }

  /** Terraform would have gone on past a limit of ours, so `try` and `can` must not take that for a failure. */
  #attempt(thunk: () => Value): [Value, Failure | undefined] {
    const [value, [failure]] = this.#apart(thunk);
    if (failure?.error.code === "limit") throw failure.error;
    return [value, failure];
  }

  #try(thunks: readonly (() => Value)[]): Value {
    let reason = "it has no arguments";
    for (const thunk of thunks) {
      const [value, failure] = this.#attempt(thunk);
      // What is still unknown may yet fail, and then a later argument would be the result.
      if (!failure) return isKnown(value) ? value : markSecret(unknown(), value.secret);
      reason = `the last failed because ${failure.error.message}`;
    }
    throw new ValueError("type", `no argument of try() succeeded: ${reason}`);
  }
}

function boundValue(name: string, names: Binding | undefined): Value | undefined {
  while (names && names.name !== name) names = names.outer;
  return names?.value;
}

function variable(variables: Scope["variables"], name: string): Value | undefined {
  if (variables instanceof Map) return variables.get(name);
  return variables && Object.hasOwn(variables, name) ? (variables as Record<string, Value>)[name] : undefined;
}
