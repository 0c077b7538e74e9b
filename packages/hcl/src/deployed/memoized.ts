import type { Range } from "../syntax/ast.ts";
import { HclError } from "../syntax/error.ts";

type Outcome<Result> = { readonly result: Result } | { readonly error: unknown };

/** How many computations may wait on one another in the call stack. */
const MAX_DEPTH = 40;
let depth = 0;

/** Unwinds the stack, so that what a long chain of references needs is computed first, from the top. */
class Postponed {
  readonly run: () => void;

  constructor(run: () => void) {
    this.run = run;
  }
}

function runToEnd(first: () => void): void {
  for (const waiting = [first]; waiting.length > 0;) {
    try {
      waiting.at(-1)!();
      waiting.pop();
    } catch (error) {
      if (!(error instanceof Postponed)) throw error;
      waiting.push(error.run);
    }
  }
}

/** Computes each declaration's result once, a failure too, and catches a cycle. A computation may be started again. */
export function memoized<Key extends { readonly name: string; readonly range: Range }, Result>(
  compute: (key: Key) => Result,
): (key: Key) => Result {
  const outcomes = new Map<Key, Outcome<Result>>();
  const running = new Set<Key>();

  function settle(key: Key): void {
    running.add(key);
    depth++;
    try {
      outcomes.set(key, { result: compute(key) });
    } catch (error) {
      if (error instanceof Postponed) throw error;
      outcomes.set(key, { error });
    } finally {
      depth--;
    }
  }

  return (key) => {
    if (!outcomes.has(key)) {
      if (running.has(key)) throw new HclError(`"${key.name}" depends on itself`, key.range);
      if (depth >= MAX_DEPTH) throw new Postponed(() => settle(key));
      try {
        if (depth > 0) settle(key);
        else runToEnd(() => settle(key));
      } finally {
        // Only what waits in `runToEnd` counts as running while the stack is unwound.
        running.delete(key);
      }
    }
    const outcome = outcomes.get(key)!;
    if ("error" in outcome) throw outcome.error;
    return outcome.result;
  };
}
