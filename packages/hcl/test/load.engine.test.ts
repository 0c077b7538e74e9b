import { reveal } from "@iac-interop/core-values";
import { describe, expect, test } from "vitest";
import { loadConfiguration, nodeFileSystem as fs, resolveVariables } from "../src/index.ts";
import { project, tofu } from "./project.ts";

describe("resolveVariables", () => {
  const resolve = (dir, sources = {}) => resolveVariables(loadConfiguration({ fs, dir }).root, { fs, dir, ...sources });

  test("agrees with OpenTofu on precedence, parsing and conversion, in files from Windows too", () => {
    const declared = {
      ...{ a: "", b: "", c: "", d: "", e: "", f: "", g: "", text: "" },
      untyped: "",
      any: "type = any",
      big: "type = number",
      mixed: "type = map(any)",
      firm: 'nullable = false\n default = "fallback"',
      loose: 'default = "fallback"',
      hidden: "sensitive = true",
    };
    const names = Object.keys(declared);
    const dir = project({
      "main.tf": `\uFEFF${Object.entries(declared)
        .map(([name, body]) => `variable "${name}" {\r\n ${body}\r\n}\r\n`)
        .join("")}`,
      "out.tf": `output "all" {\n sensitive = true\n value = { ${names.map((name) => `${name} = var.${name}`)} }\n}`,
      "terraform.tfvars":
        "\uFEFFb = 2\r\nc = 2\r\nfirm = null\r\nloose = null\r\nundeclared = 1\r\ntext = <<-E\r\n  x\r\n  E\r\n",
      "terraform.tfvars.json": '{"c": 3, "d": 3, "mixed": {"x": true, "y": "no"}}',
      "a.auto.tfvars.json": '{"d": 4, "e": 4}',
      "b.auto.tfvars": "e = 5\nf = 5",
      "extra.tfvars": "f = 7\ng = 7",
    });
    const env = {
      TF_VAR_a: "1",
      TF_VAR_b: "1",
      TF_VAR_untyped: "[1]",
      TF_VAR_any: "[1]",
      TF_VAR_big: "1e3",
      TF_VAR_hidden: "h",
    };
    const values = resolve(dir, { env, flags: [{ var: "f=6" }, { varFile: "extra.tfvars" }, { var: "g=a=b" }] });
    tofu(dir, ["apply", "-auto-approve", "-var=f=6", "-var-file=extra.tfvars", "-var=g=a=b"], env);
    const ours = JSON.stringify(Object.fromEntries([...values].map(([name, value]) => [name, reveal(value)])));
    expect(JSON.parse(ours)).toEqual(JSON.parse(tofu(dir, ["output", "-json", "all"])));
    expect(names.filter((name) => values.get(name)!.secret)).toEqual(["hidden"]);
  });
});
