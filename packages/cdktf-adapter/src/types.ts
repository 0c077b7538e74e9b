/* eslint-disable @typescript-eslint/no-explicit-any -- a value with no declared shape takes any path */

declare const valueType: unique symbol;

/** A value that Terraform works out. It is an `IResolvable`, and in a JavaScript string it becomes a string token. */
export interface Expr<T = any> {
  /** For inference only. Nothing is here at run time. */
  readonly [valueType]?: T;
  readonly creationStack: string[];
  resolve(context: any): any;
  toString(): string;
}

/** A reference that goes on by attribute and index, under Terraform's names. */
export type Ref<T = any> = 0 extends 1 & T ? AnyRef : Expr<T> & Steps<NonNullable<T>>;

type AnyRef = Expr & { readonly [step: string | number]: any };

type Steps<T> = T extends string | number | boolean
  ? unknown
  : T extends readonly (infer Element)[]
    ? { readonly [index: number]: Ref<Element> }
    : { readonly [K in keyof T]-?: Ref<T[K]> };

type IsUpper<Letter extends string> = Letter extends Lowercase<Letter> ? false : true;

/** `bucketArn` and `bucketARN` are both `bucket_arn`. */
export type Snake<
  Name extends string,
  AfterUpper = true,
  Done extends string = "",
> = Name extends `${infer First}${infer Rest}`
  ? Snake<
      Rest,
      IsUpper<First>,
      `${Done}${[IsUpper<First>, AfterUpper] extends [true, false] ? "_" : ""}${Lowercase<First>}`
    >
  : Done;

/** What the base classes of generated bindings add. */
type Inherited =
  | ("node" | "cdktfStack" | "fqn" | "friendlyUniqueId" | "creationStack" | "internalValue" | "connection")
  | ("dependsOn" | "count" | "provider" | "lifecycle" | "forEach" | "provisioners" | `terraform${Capitalize<string>}`);

/** Bindings keep what was written for `name` in `nameInput`. */
type AttributeName<B, K extends keyof B> = K extends Inherited | number | symbol
  ? never
  : B[K] extends (...args: never) => unknown
    ? 0 extends 1 & B[K]
      ? K
      : never
    : K extends `${infer Name}Input`
      ? Name extends keyof B
        ? never
        : K
      : K;

type Attributes<B> = { [K in keyof B as Snake<AttributeName<B, K> & string>]: Shape<B[K]> };

type Resolvable = { resolve(context: never): unknown };

/** The value that a member of a generated binding stands for. */
type Shape<B> = 0 extends 1 & B
  ? any
  : [B] extends [Resolvable]
    ? Wrapped<B>
    : Plain<Exclude<B, Resolvable | undefined>>;

type Plain<B> = B extends readonly (infer Element)[] ? Shape<Element>[] : B;

type Wrapped<B> = B extends { get(key: infer Key): infer Member }
  ? Key extends number
    ? Member extends { getStringAttribute: unknown }
      ? Attributes<Member>[]
      : Shape<Member>[]
    : Record<string, Member extends { getStringAttribute: unknown } ? Attributes<Member> : Shape<Member>>
  : B extends { lookup(key: string): infer Member }
    ? Record<string, Shape<Member>>
    : B extends { getStringAttribute: unknown }
      ? // Bindings do not say whether a single block is an object or a list of one, so both spellings work.
        Attributes<B> & { 0: Attributes<B> }
      : // Bindings give a computed bool as a bare IResolvable.
        any;

/** The attributes of a resource or data source, or `any` where there are no bindings to read them from. */
export type ShapeOf<Target> = Target extends { readonly terraformResourceType: string }
  ? "attributeTypes" extends keyof Target
    ? NonNullable<Target["attributeTypes"]> & { [instance: number]: NonNullable<Target["attributeTypes"]> }
    : [keyof Attributes<Target>] extends [never]
      ? any
      : Attributes<Target> & { [instance: number]: Attributes<Target> }
  : Target extends Expr<infer T>
    ? unknown extends T
      ? any
      : T
    : any;
