import { ValueError } from "@iac-interop/core-values";

/**
 * Whether `try` catches an error. JavaScript's own TypeError, for a member of null or undefined, stands for
 * Terraform's. A limit of ours is no failure of the expression, and must not pick another branch.
 */
export function isFailure(error: unknown): boolean {
  return error instanceof ValueError ? error.code !== "limit" : error instanceof TypeError;
}

/** Each argument is a function to try, or a value that cannot fail. */
export type Arm<T> = T extends () => infer R ? R : T;

/** `try`: the first result that does not fail. A null is a result. */
export function attempt<A extends unknown[]>(...arms: A): Arm<A[number]> {
  const [first, ...rest] = arms;
  try {
    return typeof first === "function" ? first() : (first as Arm<A[number]>);
  } catch (error) {
    if (rest.length === 0 || !isFailure(error)) throw error;
    return attempt(...rest) as Arm<A[number]>;
  }
}

export function can(expression: () => unknown): boolean {
  return attempt(() => (expression(), true), false);
}
