import { ValueError, type Type, type Value } from "@iac-interop/core-values";
import { asBool, asString, boolType, stringType } from "@iac-interop/core-values/internal";
import { evaluate } from "../eval/evaluate.ts";
import { required } from "../eval/operators.ts";
import type { Attribute, Block, Body, Expression, Reference } from "../syntax/ast.ts";
import { HclError, type Problems } from "../syntax/error.ts";
import { parseExpression } from "../syntax/parse.ts";
import { asReference, references } from "../syntax/references.ts";

/** The value of an expression that may refer to nothing. */
export function constant(expression: Expression, what: string): Value {
  const [reference] = references(expression);
  if (reference)
    throw new HclError(`${what} must be a constant; if this is text, put it in double quotes`, reference.range);
  return evaluate(expression);
}

/** Runs `action`, and gives a fault in a value the place that the value came from. */
export function at<T>(place: ConstructorParameters<typeof HclError>[1], what: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    throw new HclError(`${what}: ${error.message}`, place, { cause: error });
  }
}

export function typedConstant(expression: Expression, type: Type, what: string): Value {
  return at(expression.range, what, () => required(constant(expression, what), type, "the value"));
}

/** Terraform still takes references and keywords in quotes, as version 0.11 wrote them. */
export function unquoted(expression: Expression): Expression {
  if (expression.kind !== "string") return expression;
  try {
    return { ...parseExpression(expression.value), range: expression.range };
  } catch {
    return expression;
  }
}

export function staticReference(expression: Expression, what: string): Reference {
  const reference = asReference(unquoted(expression));
  if (!reference) throw new HclError(`${what} must be a plain reference, such as a.b or a.b[0]`, expression.range);
  return reference;
}

export function listItems(expression: Expression, what: string): Expression[] {
  if (expression.kind !== "tuple") throw new HclError(`${what} must be a list in square brackets`, expression.range);
  return expression.items.map((item) => item.value);
}

/** Takes a block's known arguments and blocks out one by one. A fault is noted, and reading goes on. */
export class BlockReader {
  readonly block: Block;
  readonly problems: Problems;
  #items: readonly (Attribute | Block)[];

  constructor(block: Block, problems: Problems) {
    this.block = block;
    this.problems = problems;
    this.#items = block.body.items;
  }

  expression(name: string): Expression | undefined {
    const found = this.#items.find((item): item is Attribute => item.kind === "attribute" && item.name === name);
    this.#items = this.#items.filter((item) => item !== found);
    return found?.value;
  }

  required(name: string): Expression {
    const found = this.expression(name);
    if (!found) throw new HclError(`this ${this.block.type} block needs the argument "${name}"`, this.block.range);
    return found;
  }

  read<T>(name: string, decode: (expression: Expression) => T): T | undefined {
    const expression = this.expression(name);
    return expression && this.problems.attempt(() => decode(expression));
  }

  string(name: string): string | undefined {
    return this.read(name, (expression) => asString(typedConstant(expression, stringType, name)));
  }

  bool(name: string): boolean | undefined {
    return this.read(name, (expression) => asBool(typedConstant(expression, boolType, name)));
  }

  keyword<Word extends string>(name: string, words: readonly Word[]): Word | undefined {
    return this.read(name, (expression) => {
      const node = unquoted(expression);
      const word = words.find((candidate) => node.kind === "identifier" && node.name === candidate);
      if (!word) throw new HclError(`${name} must be ${words.join(" or ")}`, expression.range);
      return word;
    });
  }

  references(name: string): Reference[] {
    const what = `each entry of ${name}`;
    return this.read(name, (list) => listItems(list, name).map((item) => staticReference(item, what))) ?? [];
  }

  /** Decodes each block of a type. Whatever `decode` leaves in one is a fault. */
  blocks<T>(type: string, labels: number, decode: (reader: BlockReader) => T): T[] {
    const found = this.#items.filter((item): item is Block => item.kind === "block" && item.type === type);
    this.#items = this.#items.filter((item) => item.kind !== "block" || item.type !== type);
    return found
      .map((block) => readBlock(block, labels, this.problems, decode))
      .filter((result) => result !== undefined);
  }

  single<T>(type: string, labels: number, decode: (reader: BlockReader) => T): T | undefined {
    let seen = false;
    return this.blocks(type, labels, (reader) => {
      if (seen) this.problems.add(`only one ${type} block is allowed here`, reader.block.range);
      seen = true;
      return decode(reader);
    })[0];
  }

  /** Takes all that is left. */
  rest(): Body {
    const items = this.#items;
    this.#items = [];
    return { ...this.block.body, items };
  }
}

export function readBlock<T>(
  block: Block,
  labels: number,
  problems: Problems,
  decode: (reader: BlockReader) => T,
): T | undefined {
  return problems.attempt(() => {
    if (block.labels.length !== labels) {
      throw new HclError(`a ${block.type} block takes ${labels} label(s), not ${block.labels.length}`, block.range);
    }
    const reader = new BlockReader(block, problems);
    const result = decode(reader);
    for (const item of reader.rest().items) {
      const what = item.kind === "block" ? `block "${item.type}"` : `argument "${item.name}"`;
      problems.add(`a ${block.type} block has no ${what}`, item.range);
    }
    return result;
  });
}
