import type { Reference } from "@iac-interop/hcl";
import type { Range } from "@iac-interop/hcl/internal";
import { type Code, failure, named } from "../code.ts";
import { note, refuse, type Scope } from "../scope.ts";
import { STRING } from "../shape/shape.ts";
import { stringCode } from "./conversion.ts";

/** How many steps after its root name a reference needs to name something. */
export const stepsToName = (root: string): number => (root === "data" || root === "ephemeral" ? 2 : 1);

/** The address of what a reference names: `var.name`, `data.aws_region.current`, `module.network`. */
export function addressOf({ root, steps }: Reference): string {
  if (root === "resource") return steps.slice(0, 2).join(".");
  return [root, ...steps.slice(0, stepsToName(root))].join(".");
}

/** The file that has the constant for `terraform.workspace`. */
export const WORKSPACE_FILE = "workspace.ts";

export function compileReference(scope: Scope, address: string, range: Range): Code {
  const { module, symbols, compilation } = scope.unit;
  const symbol = symbols.get(address);
  if (symbol) return symbol;
  switch (address) {
    // State holds the text that these gave, so the program gives the same.
    case "path.module":
      return compilation.rootPath(scope.unit, compilation.interfaces.get(module)?.name ?? "", module.dir);
    case "path.root":
      return stringCode(".");
    case "path.cwd":
      note(scope, range, "path-into-source", "path.cwd stays the source's folder, because state holds that text.");
      return compilation.rootPath(scope.unit, "path.cwd", compilation.options.sourceDir);
    case "terraform.workspace":
    case "tofu.workspace":
      return named(compilation.workspace, STRING);
  }
  const fault = `${address} is not declared in this module, or cannot be used here`;
  if (!scope.mayNotRun) return refuse(scope, range, "undeclared", `${fault}.`);
  note(
    scope,
    range,
    "undeclared",
    `${fault}. As in Terraform, that fails only when its dynamic block has an instance.`,
  );
  return failure(fault);
}
