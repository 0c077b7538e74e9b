// Ready-made arguments for `.validate()`. No message holds the value, which may be a secret.

interface Bounds {
  readonly min?: number;
  readonly max?: number;
}

type Check<T> = (value: T) => string | false;

function outside(count: number, { min = -Infinity, max = Infinity }: Bounds): string | false {
  return count < min ? `at least ${min}` : count > max && `at most ${max}`;
}

export const checks = {
  /** A number lies within these bounds, which are included. */
  range:
    (bounds: Bounds): Check<number> =>
    (value) => {
      const bound = outside(Number(String(value)), bounds);
      return bound && `it must be ${bound}`;
    },
  /** A string has so many code points, or a list, set or map so many elements. */
  length:
    (bounds: Bounds): Check<string | object> =>
    (value) => {
      const bound = outside(typeof value === "string" ? [...value].length : Object.keys(value).length, bounds);
      return bound && `its length must be ${bound}`;
    },
  /** A string matches `pattern`, which needs `^` and `$` to cover all of it. */
  pattern:
    (pattern: RegExp, message = `it must match ${pattern}`): Check<string> =>
    (value) =>
      value.search(pattern) < 0 && message,
};
