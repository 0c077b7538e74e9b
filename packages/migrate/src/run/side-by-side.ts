/**
 * Works on up to `limit` items at once, and gives the results in the items' order. An item starts only when those that
 * `waitsFor` names have ended. It waits for all that has started, even if one fails.
 */
export async function sideBySide<T, R>(
  items: readonly T[],
  limit: number,
  work: (item: T) => Promise<R>,
  waitsFor: (item: T, other: T) => boolean = () => false,
): Promise<R[]> {
  const [waiting, running, results] = [new Set(items), new Map<T, Promise<void>>(), new Map<T, R>()];
  const errors: unknown[] = [];
  while (running.size > 0 || (waiting.size > 0 && errors.length === 0)) {
    const isReady = (item: T): boolean =>
      ![...waiting, ...running.keys()].some((other) => other !== item && waitsFor(item, other));
    const next =
      running.size < limit && errors.length === 0
        ? ([...waiting].find(isReady) ?? (running.size === 0 ? [...waiting][0] : undefined))
        : undefined;
    if (next === undefined) await Promise.race(running.values());
    else {
      waiting.delete(next);
      const ending = work(next).then(
        (result) => results.set(next, result),
        (error: unknown) => errors.push(error),
      );
      running.set(
        next,
        ending.then(() => void running.delete(next)),
      );
    }
  }
  if (errors.length > 0) throw errors[0];
  return items.map((item) => results.get(item)!);
}
