import type { Dynamic, Primitive } from "@iac-interop/tf-std";
import type * as pulumi from "@pulumi/pulumi";

/** What an Input is once it is known. Outputs inside it stay Outputs. */
export type Resolved<T> = 0 extends 1 & T
  ? Dynamic
  : T extends pulumi.OutputInstance<infer U>
    ? U
    : T extends Promise<infer U>
      ? U
      : T;

type LateArguments<A> = { [I in keyof A]: [A[I]] extends [Primitive] ? pulumi.Input<Primitive> : unknown };

/** `true` if there is an `unknown` in a type, down to a few levels of arrays and objects. */
type HoldsUnknown<T, Levels extends unknown[] = [1, 2, 3, 4, 5]> = [keyof NonNullable<T>] extends [never]
  ? [T] extends [null | undefined]
    ? never
    : true
  : Levels extends [unknown, ...infer Rest]
    ? T extends Primitive | pulumi.OutputInstance<unknown> | Promise<unknown> | undefined
      ? never
      : HoldsUnknown<T extends readonly (infer E)[] ? E : T[keyof T], Rest>
    : never;

/**
 * A function that also takes Outputs, at any depth, and then gives an Output. The middle signatures are for arguments
 * that hold `Dynamic` or `unknown`, which TypeScript would otherwise match with the last.
 */
export type Lifted<F> = F extends (...args: infer A) => infer R
  ? F &
      (<B extends A>(...args: B) => R) &
      (<B extends { [I in keyof A]: unknown } & unknown[]>(
        ...args: B & (true extends HoldsUnknown<B[number]> ? unknown : never)
      ) => R) &
      ((...args: Extract<LateArguments<A>, unknown[]>) => pulumi.Input<R>)
  : never;

/** A function that waits for its argument, and not for the Outputs inside it. */
export type Shallow<R> = <T>(
  collection: T,
) => 0 extends 1 & T ? R : T extends pulumi.OutputInstance<unknown> ? pulumi.Input<R> : R;

/** A function whose result's type follows Terraform's rules, which TypeScript cannot. */
export type Open = (...args: unknown[]) => Dynamic;

/** A function that TypeScript can follow for plain arguments of one type, and that is open for all others. */
export type Generic<F> = ((first: pulumi.OutputInstance<unknown>, ...rest: unknown[]) => Dynamic) & F & Open;
