import { describe, expect, test } from "vitest";
import { libraries, newApp } from "./libraries.ts";

describe.each(libraries)("$name", (library) => {
  const { TerraformOutput } = library.lib;
  const { lit } = library.adapter;

  test("two of cdktf's own references that it gives one name are refused", () => {
    const { app, data, stack } = newApp(library);
    const source = data(stack("a"), "source", 1);
    const value = lit([source.getStringAttribute("output.a.bc"), source.getStringAttribute("output.ab.c")]);
    new TerraformOutput(stack("b"), "both", { value });
    expect(() => app.synth()).toThrow(/one name. Read them with ref\(\)/);
  });
});
