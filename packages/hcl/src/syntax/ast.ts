/** Where a node is. Lines and columns count from 1; `start` and `end` are offsets in the file's text. */
export interface Range {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly start: number;
  readonly end: number;
}

/** Comments are lines of text without their markers. */
export interface Comments {
  /** Paragraphs above the item that a blank line separates from it. */
  readonly detached: readonly (readonly string[])[];
  /** The lines directly above the item. */
  readonly leading: readonly string[];
  /** What follows the item on its last line. */
  readonly trailing: readonly string[];
  /** Whether a blank line separates the item, with its comments, from the item before it. */
  readonly blankBefore: boolean;
}

export type Expression =
  | StringLiteral
  | NumberLiteral
  | BoolLiteral
  | NullLiteral
  | Template
  | Tuple
  | ObjectConstructor
  | Identifier
  | GetAttribute
  | Index
  | Splat
  | SplatItem
  | Call
  | Unary
  | Binary
  | Conditional
  | For
  | Parentheses;

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly range: Range;
}

/** A quoted string or heredoc with no interpolation, or a bare object key. Escapes are resolved. */
export interface StringLiteral extends Node<"string"> {
  readonly value: string;
  readonly heredoc: boolean;
}

export interface NumberLiteral extends Node<"number"> {
  /** As written: digits, with an optional fraction and exponent. A minus sign is a `unary` around it. */
  readonly text: string;
}

export interface BoolLiteral extends Node<"bool"> {
  readonly value: boolean;
}

export type NullLiteral = Node<"null">;

/** Strip markers and the dedent of `<<-` are already applied to the text parts. */
export interface Template extends Node<"template"> {
  readonly parts: readonly TemplatePart[];
  readonly heredoc: boolean;
  /** The template is one interpolation, `"${x}"`, and gives that value with its own type. */
  readonly passthrough: boolean;
}

export type TemplatePart = TemplateText | Interpolation | TemplateIf | TemplateFor;

export interface TemplateText extends Node<"text"> {
  readonly value: string;
}

export interface Interpolation extends Node<"interpolation"> {
  readonly expression: Expression;
}

export interface TemplateIf extends Node<"if"> {
  readonly condition: Expression;
  readonly whenTrue: readonly TemplatePart[];
  readonly whenFalse: readonly TemplatePart[];
}

export interface TemplateFor extends Node<"for"> {
  readonly keyName: string | undefined;
  readonly valueName: string;
  readonly collection: Expression;
  readonly body: readonly TemplatePart[];
}

export interface Tuple extends Node<"tuple"> {
  readonly items: readonly TupleItem[];
  /** Comments after the last item. */
  readonly closingComments: readonly string[];
}

export interface TupleItem {
  readonly value: Expression;
  readonly comments: Comments;
}

export interface ObjectConstructor extends Node<"object"> {
  readonly items: readonly ObjectItem[];
  /** Comments after the last item. */
  readonly closingComments: readonly string[];
}

export interface ObjectItem {
  /** A bare name, `null` and `true` included, is a `string`. */
  readonly key: Expression;
  readonly value: Expression;
  readonly comments: Comments;
}

/** The root of a reference (`var`, `aws_vpc`), or a name that a `for` binds. */
export interface Identifier extends Node<"identifier"> {
  readonly name: string;
}

/** `object.name` */
export interface GetAttribute extends Node<"attribute"> {
  readonly object: Expression;
  readonly name: string;
}

/** `collection[key]`, or the older `collection.0`. */
export interface Index extends Node<"index"> {
  readonly collection: Expression;
  readonly key: Expression;
}

/** `source[*].a[0]` or `source.*.a`. `each` is a chain of `attribute`, `index` and `splat` that starts at a `splatItem`. */
export interface Splat extends Node<"splat"> {
  readonly source: Expression;
  readonly each: Expression;
}

/** The current element of the nearest enclosing splat. */
export type SplatItem = Node<"splatItem">;

export interface Call extends Node<"call"> {
  /** With its namespace: `length`, `core::length`, `provider::aws::arn_parse`. */
  readonly name: string;
  readonly args: readonly Expression[];
  /** The last argument is followed by `...`. */
  readonly expandFinal: boolean;
}

export type UnaryOperator = "-" | "!";

export interface Unary extends Node<"unary"> {
  readonly operator: UnaryOperator;
  readonly operand: Expression;
}

export type BinaryOperator = "||" | "&&" | "==" | "!=" | "<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/" | "%";

export interface Binary extends Node<"binary"> {
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
}

export interface Conditional extends Node<"conditional"> {
  readonly condition: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
}

/** `[for k, v in collection : value if condition]`, or with a `key`, `{for k, v in collection : key => value...}`. */
export interface For extends Node<"for"> {
  readonly keyName: string | undefined;
  readonly valueName: string;
  readonly collection: Expression;
  readonly key: Expression | undefined;
  readonly value: Expression;
  readonly condition: Expression | undefined;
  readonly group: boolean;
}

export interface Parentheses extends Node<"parentheses"> {
  readonly expression: Expression;
}

export interface Body {
  /** In source order. */
  readonly items: readonly (Attribute | Block)[];
  /** Comments after the last item. */
  readonly closingComments: readonly string[];
  readonly range: Range;
}

export interface Attribute extends Node<"attribute"> {
  readonly name: string;
  readonly value: Expression;
  readonly comments: Comments;
}

export interface Block extends Node<"block"> {
  readonly type: string;
  readonly labels: readonly string[];
  readonly body: Body;
  readonly comments: Comments;
}

/** One step of a static traversal. `.name` and `["name"]` are both the string; an index is a number. */
export type Step = string | number;

/** A free name with the steps after it that are written as literals: `aws_subnet.a[0].id` or `var.tags`. */
export interface Reference {
  readonly root: string;
  readonly steps: readonly Step[];
  readonly range: Range;
}
