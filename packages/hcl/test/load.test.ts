import { formatType } from "@iac-interop/core-values/internal";
import { describe, expect, test } from "vitest";
import { evaluate, loadConfiguration, nodeFileSystem as fs, resolveVariables } from "../src/index.ts";
import { faults, load, project, type Files } from "./project.ts";

describe("loadConfiguration", () => {
  test("takes meta-arguments out of a resource", () => {
    const { root } = load({
      "main.tf": `
        resource "aws_instance" "web" {
          provider   = "aws.west"
          count      = 2
          depends_on = [module.a, "aws_vpc.b"]
          ami        = "x"
          _ { count = 1 }
          lifecycle {
            prevent_destroy = true
            ignore_changes  = [tags["a.b"], disk[0].size, "ami"]
          }
          provisioner "local-exec" {
            when    = destroy
            command = "true"
          }
        }`,
    });
    expect(root.resources.get("aws_instance.web")).toMatchObject({
      provider: { name: "aws", alias: "west" },
      count: { text: "2" },
      dependsOn: [
        { root: "module", steps: ["a"] },
        { root: "aws_vpc", steps: ["b"] },
      ],
      body: { items: [{ name: "ami" }, { name: "count" }] },
      lifecycle: { preventDestroy: true, ignoreChanges: [["tags", { key: "a.b" }], ["disk", 0, "size"], ["ami"]] },
      provisioners: [
        { type: "local-exec", when: "destroy", onFailure: "fail", body: { items: [{ name: "command" }] } },
      ],
    });
    expect(root.requiredProviders.get("aws")?.source).toEqual({ host: undefined, namespace: "hashicorp", type: "aws" });
  });

  test("reads settings, types with defaults, and a file's heading", () => {
    const { root } = load({
      "main.tf": `# Heading
        terraform {
          backend "s3" {}
          encryption {}
          required_providers {
            c = { source = "Example.com/Acme/cloud", configuration_aliases = [c.east] }
          }
        }

        variable "v" {
          type    = list(object({ a = optional(object({ b = optional(number, "5") }), {}) }))
          default = [{}]
        }`,
    });
    const variable = root.variables.get("v")!;
    expect(formatType(variable.type)).toBe("list(object({ a = optional(object({ b = optional(number) })) }))");
    expect(String(variable.default)).toBe('[{"a" = {"b" = 5}}]');
    expect(variable.comments.detached).toEqual([["Heading"]]);
    expect([root.backend?.type, root.encryption?.range.line]).toEqual(["s3", 4]);
    expect(root.requiredProviders.get("c")).toMatchObject({
      source: { host: "example.com", namespace: "acme", type: "cloud" },
      configurationAliases: ["east"],
    });
  });

  test("merges override files, and lets a .tofu file hide its twin", () => {
    const files = {
      "a.tf":
        'locals {\n a = 1\n b = 2\n}\nresource "x_y" "z" {\n p = 1\n rule {}\n rule {}\n lifecycle { prevent_destroy = true }\n}',
      "b.tf": "locals { c = 1 }",
      "b.tofu": "locals { c = 2 }",
      ".hidden.tf": "not HCL",
      "a_override.tf":
        'locals { b = 3 }\nresource "x_y" "z" {\n rule { q = 1 }\n lifecycle { ignore_changes = all }\n}',
      "override.tf": 'locals { b = 4 }\nterraform {\n backend "local" {}\n}',
    };
    const locals = (options) =>
      [...load(files, options).root.locals.values()].map(({ value }) => String(evaluate(value)));
    expect([locals({}), locals({ engine: "terraform" })]).toEqual([
      ["1", "4", "2"],
      ["1", "4", "1"],
    ]);
    expect(load(files).root.backend?.type).toBe("local");
    expect(load(files).root.resources.get("x_y.z")).toMatchObject({
      body: { items: [{ name: "p" }, { type: "rule", body: { items: [{ name: "q" }] } }] },
      lifecycle: { preventDestroy: true, ignoreChanges: "all" },
    });
  });

  test("shares a module among its calls, unless path.module tells downloaded copies apart", () => {
    const calls = Object.entries({ a: "./m", b: "./m/../m/", c: "x/y/z", d: "x/y/z", e: "x/w/z", f: "x/w/z" });
    const files: Files = {
      "main.tf": calls.map(([name, source]) => `module "${name}" { source = "${source}" }`).join("\n"),
    };
    for (const dir of ["m", "got/c", "got/d"]) files[`${dir}/main.tf`] = "locals { a = 1 }";
    for (const dir of ["got/e", "got/f"]) files[`${dir}/main.tf`] = "locals { a = path.module }";
    const { root, modules } = load(files, { installed: (key) => `got/${key}` });
    expect(modules.map(({ dir }) => dir)).toEqual([".", "m", "got/c", "got/e", "got/f"]);
    expect([...root.calls.values()].map(({ module }) => modules.indexOf(module))).toEqual([1, 1, 2, 2, 3, 4]);
  });

  test("lists every fault at once", () => {
    const found = faults(() =>
      load({
        "main.tf": [
          'variable "a" { type = "string" }',
          'variable "a" { defualt = 1 }',
          'module "far" { source = "x/y/z" }',
          'module "loop" { source = "./" }',
          'module "needs" { source = "./needs" }',
          'module "broken" { source = "./broken" }',
          'resorce "x" "y" {}',
        ].join("\n"),
        "needs/main.tf": 'variable "v" {}',
        "broken/a.tf": "locals {\n  a = 'x'\n}",
        "broken/b.tf.json": "1",
        "broken/c.tf": Buffer.from("\uFEFFlocals {}", "utf16le"),
      }),
    );
    expect(found.sort()).toEqual([
      "broken/a.tf:2:7: Expected an expression, but found the quote ' (strings take straight double quotes).",
      "broken/b.tf.json:1:1: the file must be a JSON object, or an array of them",
      "broken/c.tf:1:1: the file is not UTF-8 text; save it as UTF-8",
      "main.tf:1:23: this is not a type; write it without quotes",
      'main.tf:2:16: a variable block has no argument "defualt"',
      'main.tf:2:1: the variable "a" is already declared at main.tf:1',
      'main.tf:3:25: module "far" is not installed; run "tofu init"',
      "main.tf:4:26: the module in . calls itself",
      'main.tf:5:1: module "needs" needs a value for its variable "v"',
      'main.tf:7:1: a block of the type "resorce" is not supported',
    ]);
    expect(() => load({ "README.md": "" })).toThrow("holds no .tf file");
  });
});

describe("resolveVariables", () => {
  const resolve = (dir, sources = {}) => resolveVariables(loadConfiguration({ fs, dir }).root, { fs, dir, ...sources });

  test("names what is missing or wrong, and shows nothing of a secret", () => {
    const secret = (name) => `variable "${name}" {\n type = map(number)\n sensitive = true\n}\n`;
    const dir = project({
      "main.tf": `variable "a" {}\n${secret("b")}${secret("c")}`,
      "terraform.tfvars": 'b = { hunter2 = "hunter2" }',
    });
    expect(faults(() => resolve(dir, { env: { TF_VAR_c: "hunter2" } }))).toEqual([
      'main.tf:1:1: variable "a" has no value; set it with --var, --var-file or TF_VAR_a',
      'terraform.tfvars:1:5: the value of variable "b" does not fit its type: a number is needed, and this string is not one',
      'TF_VAR_c:1:1: the value of variable "c" must be a constant; if this is text, put it in double quotes',
    ]);
    expect(
      faults(() => resolve(dir, { flags: [{ var: "hunter2" }, { var: "z=1" }, { varFile: "gone.tfvars" }] })),
    ).toEqual([
      "--var:1:1: write this as NAME=VALUE",
      '--var:1:1: the root module has no variable "z"',
      "gone.tfvars:1:1: there is no such file",
    ]);
  });
});
