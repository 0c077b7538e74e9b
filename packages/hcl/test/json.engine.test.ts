import { expect, test } from "vitest";
import { evaluate } from "../src/index.ts";
import { load, project, tofu } from "./project.ts";

test("strings mean what they mean to tofu", () => {
  const texts = ['a\\n"b"', "$${x} %%{y}", "${1 + 1}", " ${~ true ~} x", "%{ if true }a\r\n%{ endif }", "${[1]}", "$$"];
  const files = { "main.tf.json": JSON.stringify({ output: { all: { value: texts } } }) };
  const dir = project(files);
  tofu(dir, ["apply", "-auto-approve"]);
  const ours = evaluate(load(files).root.outputs.get("all")!.value);
  expect(JSON.parse(JSON.stringify(ours))).toEqual(JSON.parse(tofu(dir, ["output", "-json", "all"])));
});
