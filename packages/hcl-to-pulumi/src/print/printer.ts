// The tree as TypeScript. Every operand that could need parentheses gets them, and `layOut` drops the needless ones.
import { isIdentifier } from "../tree/names.ts";
import type { Annotated, Call, Expr, Field, ObjectLiteral, Statement, Sym, Template, TypeNode } from "../tree/nodes.ts";
import { symbolsIn } from "../tree/visit.ts";
import type { CommentWriter } from "./comments.ts";
import { foldOptions, NEW } from "./layout.ts";
import { propertyName, quote, templateText } from "./text.ts";

const TIGHT = new Set(["ref", "member", "call", "array", "template", "nonNull"]);

export class Printer {
  readonly #comments: CommentWriter;
  readonly #exported: ReadonlySet<Sym>;

  /** `exported` has the constants that another file imports. */
  constructor(comments: CommentWriter, exported: ReadonlySet<Sym>) {
    this.#comments = comments;
    this.#exported = exported;
  }

  statements(all: readonly Statement[]): string {
    return all
      .map((each) => {
        const gap = each.kind === "section" && each.isSpaced ? "\n" : "";
        return gap + this.#annotated(each, this.#statement(each));
      })
      .join("");
  }

  #annotated({ comments, doc }: Annotated, text: string): string {
    return this.#comments.around(comments, this.#comments.doc(doc) + text);
  }

  #statement(node: Statement): string {
    const block = (inner: readonly Statement[]): string => `{\n${this.statements(inner)}}`;
    switch (node.kind) {
      case "section":
        return this.statements(node.statements).trim();
      case "comment":
        return this.#comments.lines(node.lines).trimEnd();
      case "const": {
        const isExported = node.isExported || [...symbolsIn([node.target])].some((each) => this.#exported.has(each));
        const type = node.type ? `: ${this.#type(node.type)}` : "";
        return `${isExported ? "export " : ""}const ${this.#expr(node.target)}${type} = ${this.#expr(node.value)};`;
      }
      case "do":
        return `${this.#expr(node.value)};`;
      case "return":
      case "throw":
        return `${node.kind} ${this.#expr(node.value)};`;
      case "exportDefault":
        return `export default ${this.#expr(node.value)};`;
      case "exportAs": {
        const { name } = node.value.symbol;
        return `export { ${name}${name === node.name ? "" : ` as ${propertyName(node.name)}`} };`;
      }
      case "if":
        return `if (${this.#expr(node.test)}) ${block(node.statements)}`;
      case "for":
        return `for (const ${this.#expr(node.target)} of ${this.#expr(node.source)}) ${block(node.statements)}`;
      case "interface": {
        // Only a type alias passes for a `Record`, as the converted values do.
        if (!node.isExported) return `type ${node.name} = {\n${this.#fields(node.fields)}};\n`;
        if (node.fields.length === 0) return `export type ${node.name} = Record<string, never>;\n`;
        return `export interface ${node.name} {\n${this.#fields(node.fields)}}\n`;
      }
      case "function": {
        const head = `export ${node.isAsync ? "async " : ""}function ${node.name}`;
        const parameters = node.parameters.map((each) => this.#field(each)).join(", ");
        return `${head}(${parameters}): ${this.#type(node.returns)} ${block(node.statements)}`;
      }
    }
  }

  #operand(node: Expr): string {
    return TIGHT.has(node.kind) ? this.#expr(node) : `(${this.#expr(node)})`;
  }

  #expr(node: Expr): string {
    switch (node.kind) {
      case "ref":
        return node.symbol.name;
      case "literal":
        return typeof node.value === "string"
          ? quote(node.value)
          : Object.is(node.value, -0)
            ? "-0"
            : String(node.value);
      case "template":
        return this.#template(node);
      case "array": {
        const items = node.items.map((each) => this.#annotated(each, `${this.#expr(each.value)},`));
        return `[\n${items.join("")}${this.#comments.lines(node.closingComments ?? [])}]`;
      }
      case "object": {
        const members = this.#members(node);
        return `{${node.multiline && members ? "\n" : ""}${members}}`;
      }
      case "member": {
        const { key, optional } = node;
        const object = this.#operand(node.object);
        if (typeof key === "string" && isIdentifier(key)) return `${object}${optional ? "?" : ""}.${key}`;
        const index = typeof key === "object" ? this.#expr(key) : typeof key === "number" ? key : quote(key);
        return `${object}${optional ? "?." : ""}[${index}]`;
      }
      case "call":
        return this.#call(node);
      case "arrow": {
        const typed = (type: TypeNode | undefined): string => (type ? `: ${this.#type(type)}` : "");
        const parameters = node.parameters.map((each, i) => this.#expr(each) + typed(node.parameterTypes?.[i]));
        const head = `${node.isAsync ? "async " : ""}(${parameters.join(", ")})${typed(node.returns)}`;
        const result = this.#expr(node.result);
        if (node.statements.length === 0) return `${head} => (${result})`;
        return `${head} => {\n${this.statements(node.statements)}return ${result};\n}`;
      }
      case "unary":
        return `${node.operator} ${this.#operand(node.operand)}`;
      case "binary": {
        // A default in a pattern takes no parentheses.
        if (node.operator === "=") return `${this.#expr(node.left)} = ${this.#expr(node.right)}`;
        return `${this.#operand(node.left)} ${node.operator} ${this.#operand(node.right)}`;
      }
      case "conditional":
        return `${this.#operand(node.test)} ? ${this.#operand(node.whenTrue)} : ${this.#operand(node.whenFalse)}`;
      case "cast":
        return `${this.#operand(node.operand)} as ${this.#type(node.type)}`;
      case "nonNull":
        return `${this.#operand(node.operand)}!`;
    }
  }

  #template({ tag, parts, lines }: Template): string {
    let [text, pending] = ["", ""];
    for (const part of parts) {
      // Neighbouring texts are escaped as one, since a `$` and a `{` could meet.
      if (typeof part === "string") pending += part;
      else [text, pending] = [`${text}${templateText(pending, lines)}\${${this.#expr(part)}}`, ""];
    }
    return `${tag ? this.#expr(tag) : ""}\`${text}${templateText(pending, lines)}\``;
  }

  #members({ members, closingComments = [] }: ObjectLiteral): string {
    const lines = members.map((each) => {
      const value = this.#expr(each.value);
      if (each.kind === "item") return this.#annotated(each, `${value},`);
      const { key } = each;
      const named = each.value.kind === "binary" && each.value.operator === "=" ? each.value.left : each.value;
      if (named.kind === "ref" && named.symbol.name === key) return this.#annotated(each, `${value},`);
      // A bare `__proto__` would set the prototype.
      const name =
        typeof key === "object" ? `[${this.#expr(key)}]` : key === "__proto__" ? `[${quote(key)}]` : propertyName(key);
      return this.#annotated(each, `${name}: ${value},`);
    });
    return lines.join("").trimStart() + this.#comments.lines(closingComments);
  }

  #call({ callee, args, isNew, typeArgument, options }: Call): string {
    const last = options && args.at(-1);
    const wrapper = last?.kind === "call" && last.args.length === 1 && !last.options ? last : undefined;
    const body = wrapper ? wrapper.args[0] : last;
    const isFolded = body?.kind === "object" && body.multiline && body.members.length > 0;
    const texts = (isFolded ? args.slice(0, -1) : args).map((each) => this.#expr(each));
    if (isFolded)
      texts.push(foldOptions(this.#members(body), this.#expr(options!), wrapper && this.#expr(wrapper.callee)));
    else if (options) texts.push(this.#expr(options));
    const generic = typeArgument ? `<${this.#type(typeArgument)}>` : "";
    return `${isNew ? NEW : ""}${this.#operand(callee)}${generic}(${texts.join(", ")})`;
  }

  #field({ name, optional, type }: Field): string {
    return `${propertyName(name)}${optional ? "?" : ""}: ${this.#type(type)}`;
  }

  #fields(fields: readonly Field[]): string {
    return fields.map((each) => this.#annotated(each, `${this.#field(each)};`)).join("");
  }

  #type(node: TypeNode): string {
    const list = (types: readonly TypeNode[]): string => types.map((each) => this.#type(each)).join(", ");
    switch (node.kind) {
      case "namedType":
        return (
          (typeof node.name === "string" ? node.name : this.#expr(node.name)) +
          (node.args.length > 0 ? `<${list(node.args)}>` : "")
        );
      case "arrayType":
        return `(${this.#type(node.element)})[]`;
      case "tupleType":
        return `[${list(node.elements)}]`;
      case "nullableType":
        return `${this.#type(node.inner)} | null`;
      case "memberType":
        return `${this.#type(node.owner)}[${node.key === undefined ? "number" : quote(node.key)}]`;
      case "recordType":
        return `{${node.fields.length > 3 ? "\n" : ""}${this.#fields(node.fields)}}`;
    }
  }
}
