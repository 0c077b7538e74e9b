import { formatPath, objectValue, walk } from "@iac-interop/core-values/internal";
import fc from "fast-check";
import { types, valuesOf } from "../../../packages/tf-bridge/test/arbitraries.ts";

/** Seeded values. `late` has the paths of the parts that are unknown in a plan, and `secret` of those that are secret. */
export function samples(count) {
  const values = types.chain((type) => valuesOf(type, false));
  const dice = fc.array(fc.nat(7), { minLength: 31, maxLength: 31 });
  return fc.sample(fc.tuple(values, values, dice), { numRuns: count, unbiased: true }).map(([a, b, rolls]) => {
    const value = objectValue(Object.entries({ a, b }));
    const [late, secret] = [[], []];
    let rolled = 0;
    walk(value, (node, path) => {
      const roll = rolls[rolled++ % rolls.length];
      if (roll === 0 || roll === 1) late.push(formatPath(path));
      if ((roll === 1 || roll === 2) && !node.isNull) secret.push(formatPath(path));
    });
    return { value, late, secret };
  });
}
