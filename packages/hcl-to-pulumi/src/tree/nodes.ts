// The program as data. The binder builds this tree, each pass rewrites it, and the printer turns it into TypeScript.
// Every node has a `kind`, and nothing else in the tree does, which is how `visit.ts` finds a node's children.
import type { Comments } from "@iac-interop/hcl/internal";

/** Something that has a name in the program. Two symbols are the same only if they are the same object. */
export interface Sym {
  readonly name: string;
  /** The names that it would rather have, the best first. */
  readonly candidates?: readonly string[];
  /** Where a file imports it from, if the unit being compiled does not declare it. */
  readonly origin?: Origin;
}

export interface Origin {
  /** A package, or with `.ts` at its end a path in the project. */
  readonly path: string;
  readonly form: "named" | "namespace" | "type";
}

/** What the source says about a line. */
export interface Annotated {
  readonly comments?: Comments | undefined;
  readonly doc?: string | undefined;
}

export interface Ref {
  readonly kind: "ref";
  readonly symbol: Sym;
}

export interface Literal {
  readonly kind: "literal";
  readonly value: string | number | boolean | null | undefined;
}

export interface Template {
  readonly kind: "template";
  readonly tag?: Expr;
  readonly parts: readonly (string | Expr)[];
  /** Its line feeds are written as they are, as in a heredoc. */
  readonly lines: boolean;
}

/** An element of an array, or a spread in an object. */
export interface Item extends Annotated {
  readonly kind: "item";
  readonly value: Expr;
}

export interface Property extends Annotated {
  readonly kind: "property";
  readonly key: string | Expr;
  readonly value: Expr;
}

export interface ArrayLiteral {
  readonly kind: "array";
  readonly items: readonly Item[];
  readonly closingComments?: readonly string[];
}

export interface ObjectLiteral {
  readonly kind: "object";
  readonly members: readonly (Property | Item)[];
  /** Each member has its own line, even if all would fit on one. */
  readonly multiline: boolean;
  readonly closingComments?: readonly string[];
}

export interface Member {
  readonly kind: "member";
  readonly object: Expr;
  readonly key: string | number | Expr;
  readonly optional: boolean;
}

export interface Call {
  readonly kind: "call";
  readonly callee: Expr;
  readonly args: readonly Expr[];
  readonly isNew?: boolean;
  readonly typeArgument?: TypeNode;
  /** Pulumi's options, which follow the arguments. */
  readonly options?: ObjectLiteral | undefined;
  /** It is a `tf.assert` whose condition and message wait for no Output. */
  readonly isPlain?: boolean;
  /** Each member of its last argument may be undefined. */
  readonly takesUndefined?: boolean;
}

export interface Arrow {
  readonly kind: "arrow";
  /** Each is a name, or an array of names to take a pair apart. */
  readonly parameters: readonly Expr[];
  /** The types of the first parameters, and that of the result, where TypeScript would infer worse ones. */
  readonly parameterTypes?: readonly (TypeNode | undefined)[] | undefined;
  readonly returns?: TypeNode | undefined;
  readonly statements: readonly Statement[];
  readonly result: Expr;
  readonly isAsync?: boolean | undefined;
}

export interface Unary {
  readonly kind: "unary";
  readonly operator: "!" | "await" | "...";
  readonly operand: Expr;
}

export interface Binary {
  readonly kind: "binary";
  readonly operator: string;
  readonly left: Expr;
  readonly right: Expr;
}

export interface Conditional {
  readonly kind: "conditional";
  readonly test: Expr;
  readonly whenTrue: Expr;
  readonly whenFalse: Expr;
}

export type Expr =
  | Ref
  | Literal
  | Template
  | ArrayLiteral
  | ObjectLiteral
  | Member
  | Call
  | Arrow
  | Unary
  | Binary
  | Conditional
  | { readonly kind: "cast"; readonly operand: Expr; readonly type: TypeNode }
  | { readonly kind: "nonNull"; readonly operand: Expr };

export interface Field extends Annotated {
  readonly kind: "field";
  readonly name: string;
  readonly optional: boolean;
  readonly type: TypeNode;
}

export interface RecordType {
  readonly kind: "recordType";
  readonly fields: readonly Field[];
}

export type TypeNode =
  | RecordType
  /** A keyword, or a global such as `Record`, or else a name of the program such as `pulumi.Input`. */
  | { readonly kind: "namedType"; readonly name: string | Expr; readonly args: readonly TypeNode[] }
  | { readonly kind: "arrayType"; readonly element: TypeNode }
  | { readonly kind: "tupleType"; readonly elements: readonly TypeNode[] }
  | { readonly kind: "nullableType"; readonly inner: TypeNode }
  /** `owner["key"][number]` */
  | { readonly kind: "memberType"; readonly owner: TypeNode; readonly key: string | undefined };

export interface Constant extends Annotated {
  readonly kind: "const";
  /** A name, or a pattern of names. */
  readonly target: Expr;
  readonly type?: TypeNode | undefined;
  readonly value: Expr;
  readonly isExported?: boolean;
  /** If it holds a block's instances, and those are one or none, the names that the one could have. */
  readonly singular?: readonly string[] | undefined;
}

export interface FunctionDeclaration {
  readonly kind: "function";
  readonly name: string;
  readonly parameters: readonly Field[];
  readonly returns: TypeNode;
  readonly isAsync: boolean;
  readonly statements: readonly Statement[];
}

/** The statements for one declaration of the source, with its comments. */
export interface Section {
  readonly kind: "section";
  readonly statements: readonly Statement[];
  readonly isSpaced: boolean;
}

export type Statement = Annotated &
  (
    | Constant
    | FunctionDeclaration
    | Section
    | { readonly kind: "do" | "return" | "throw" | "exportDefault"; readonly value: Expr }
    | { readonly kind: "if"; readonly test: Expr; readonly statements: readonly Statement[] }
    | { readonly kind: "for"; readonly target: Expr; readonly source: Expr; readonly statements: readonly Statement[] }
    | { readonly kind: "exportAs"; readonly value: Ref; readonly name: string }
    | {
        readonly kind: "interface";
        readonly name: string;
        readonly fields: readonly Field[];
        readonly isExported: boolean;
      }
    | { readonly kind: "comment"; readonly lines: readonly string[] }
  );

export interface File {
  readonly kind: "file";
  readonly path: string;
  readonly statements: readonly Statement[];
}

export type Node = Expr | Item | Property | TypeNode | Field | Statement | File;
