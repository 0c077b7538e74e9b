import { describe, expect, test } from "vitest";
import { libraries, newApp } from "./libraries.ts";
import provider from "./provider.ts";

describe.each(libraries)("$name", (library) => {
  const { constructClass } = library.adapter;
  const Box = constructClass(provider, "storageBox");

  test("mistakes are named", () => {
    const { app, stack: newStack } = newApp(library);
    const stack = newStack();
    // @ts-expect-error the name is misspelt
    expect(() => new Box(stack, "a", { boxSize: 1, accessRules: [{ port: 1 }] })).toThrow(
      /^accessRules\[0\].port: there is no such input/,
    );
    // @ts-expect-error there is no such resource
    expect(() => constructClass(provider, "crate")).toThrow(/It has: storageBox/);
    const box = new Box(stack, "b", { boxSize: 1 });
    expect(() => new Box(stack, "c", { boxSize: 1, accessRules: box.accessRules })).toThrow(
      /needs a block written out/,
    );
    expect(() => app.synth()).toThrow(/The stack has no provider depot/);
  });
});
