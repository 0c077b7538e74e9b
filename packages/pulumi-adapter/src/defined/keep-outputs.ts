/**
 * For a base class's constructor to return. A field such as `password!: Output<string>` in a subclass is defined as
 * undefined after `super()`, which would wipe the Output of that name. Here such a declaration changes nothing.
 */
export function keepOutputs<T extends object>(resource: T, outputs: Iterable<string>): T {
  const kept = new Set<string | symbol>(["id", "urn", ...outputs]);
  return new Proxy(resource, {
    defineProperty(target, key, descriptor) {
      if (!kept.has(key)) return Reflect.defineProperty(target, key, descriptor);
      if ("value" in descriptor && descriptor.value === undefined) return true;
      throw new TypeError(`${String(key)} is an output of this resource, so its class cannot give it a value`);
    },
  });
}
