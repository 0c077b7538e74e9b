import { isContainer, type Shape } from "../shape/shape.ts";
import { holdsAny } from "../shape/terraform-type.ts";
import { hasMixedMembers, typeText } from "../shape/typescript-type.ts";

/**
 * A compiled expression. TypeScript's type for the text is always assignable to the shape's. Text is joined with
 * parentheses around every operand, and the formatter drops those that are not needed.
 */
export interface Code {
  readonly text: string;
  readonly shape: Shape;
  /** TypeScript's own type for it is too narrow to work on, as for `[]`, or comes from where it is used. */
  readonly vague?: boolean | undefined;
  /** Its value, if it is a literal. */
  readonly literal?: string | number | boolean | null | undefined;
  /** It is surely secret. */
  readonly secret?: boolean | undefined;
  /** It cannot fail. */
  readonly total?: boolean | undefined;
  /** For a path that can fail, the same path with `?.`, which gives undefined instead. */
  readonly optional?: string | undefined;
  /** For a checked look-up, JavaScript's own, which is enough where a further step would fail on undefined. */
  readonly unchecked?: string | undefined;
  /** For a call of `tf.get`, its arguments, so that a further step can join them. */
  readonly steps?: readonly string[] | undefined;
  /** For an `apply`, its parts, so that whatever uses it can move inside. */
  readonly applied?: { readonly inputs: readonly Code[]; readonly body: Code } | undefined;
  /** For an array or object literal, the text between its brackets, to stand in a larger one. */
  readonly members?: string | undefined;
  /** For a nested block as data, a better way to one of its members. */
  readonly descend?: ((key: string | number) => Code | undefined) | undefined;
  /** For a cast, the end of its text, so that it is not cast to the same type again. */
  readonly assertion?: string | undefined;
  /** A good name for a parameter that stands for it. */
  readonly hint?: string | undefined;
}

export const operand = (code: Code): string =>
  /^[\w$.]+$/.test(code.text) && !/^\d/.test(code.text) ? code.text : `(${code.text})`;

/** A name that is in scope. */
export const named = (name: string, shape: Shape): Code => ({ text: name, shape, total: true, hint: name });

export function cast(code: Code, shape: Shape): Code {
  const assertion = ` as ${typeText(shape)}`;
  const text = code.assertion === assertion && code.text.endsWith(assertion) ? code.text : operand(code) + assertion;
  return { text, shape, total: code.total, assertion };
}

/** The code for a place that gives TypeScript no hint of its type. */
export const pinned = (code: Code): Code => (code.vague ? cast(code, code.shape) : code);

/** The text, fit to have a member read from it. A null fails there, as it does in Terraform. */
export function receiver(code: Code): string {
  if (code.vague) return operand(cast(code, { ...code.shape, nullable: false }));
  return operand(code) + (code.shape.nullable && code.shape.kind !== "any" ? "!" : "");
}

/** A container whose members are all treated alike, with a TypeScript type that lets them be. */
export function opened(code: Code): Code {
  const { shape } = code;
  if (!isContainer(shape)) return code;
  const open = { ...shape, items: undefined, fields: undefined };
  return code.vague || hasMixedMembers(shape) ? cast(code, open) : { ...code, shape: open };
}

/** Text that gives one of these parts. Where their shapes meet only as `any`, TypeScript has to be told so. */
export function either(text: string, shape: Shape, parts: readonly Code[]): Code {
  const total = parts.every((part) => part.total);
  const types = new Set(
    parts.filter((part) => part.shape.kind !== "never").map((part) => typeText({ ...part.shape, nullable: false })),
  );
  if (holdsAny(shape) && types.size > 1 && parts.every((part) => part.shape.kind !== "any"))
    return cast({ text, shape, total }, shape);
  return { text, shape, total, vague: parts.some((part) => part.vague) || (isContainer(shape) && types.size > 1) };
}

/** `const name = ...`, with a type where TypeScript would infer a worse one. */
export function constant(name: string, code: Code): string {
  return `const ${name}${code.vague ? `: ${typeText(code.shape)}` : ""} = ${code.text};`;
}
