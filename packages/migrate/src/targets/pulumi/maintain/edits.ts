// A program is its owner's code, so `upgrade` never rewrites it. It lists the places that the host's fixes cannot reach.
import { createRequire } from "node:module";
import { join, relative, sep } from "node:path";
import type TypeScript from "typescript";

export interface Edit {
  /** Relative to the project, with forward slashes. */
  readonly file: string;
  readonly line: number;
  readonly advice: string;
}

const ADVICE = {
  assert:
    "This condition waits for an Output, and nothing waits for the condition. Put `tf.guard(...)` in the `dependsOn` of what it guards, or for a postcondition write `tf.ensure(resource, ...)`.",
  trigger:
    'This trigger watches values, so it can replace where Terraform would not. If both resources are on iac-interop\'s host, write `tf.changeOf(resource)` or `tf.changeOf(resource, "attribute")`.',
  interpolate:
    "Write `tf.interpolate`. The host can follow that, and so deletes this resource in time when what it names is replaced.",
  moduleCall:
    'If this module has a destroy-time provisioner, write `tf.moduleCall("NAME")` before its instances, so that it runs when the last one goes.',
};

/** The edits that a project's code needs. They are found with its own compiler, which tells an Output from a plain value. */
export function editsFor(dir: string): Edit[] {
  const ts = createRequire(join(dir, "package.json"))("typescript") as typeof TypeScript;
  const { config } = ts.readConfigFile(join(dir, "tsconfig.json"), ts.sys.readFile) as { config?: object };
  const { fileNames, options } = ts.parseJsonConfigFileContent(config ?? {}, ts.sys, dir);
  const program = ts.createProgram(fileNames, options);

  const isPlain = (node: TypeScript.Node): boolean =>
    (program.getTypeChecker().getTypeAtLocation(node).flags & ts.TypeFlags.BooleanLike) !== 0;
  const isInArguments = (node: TypeScript.Node): boolean =>
    !ts.findAncestor(node, (outer) => ts.isCallExpression(outer) && outer.expression.getText() === "tf.localExec");
  const isWritten = (text: string, under = ""): boolean =>
    fileNames.some((name) => name.includes(under) && program.getSourceFile(name)!.text.includes(text));
  const lacksModuleCall = isWritten("beforeDelete", "/modules/") && !isWritten("tf.moduleCall");
  function adviceFor(node: TypeScript.Node): string | undefined {
    if (ts.isCallExpression(node) && node.expression.getText() === "tf.assert")
      return node.arguments[0] && !isPlain(node.arguments[0]) ? ADVICE.assert : undefined;
    if (ts.isCallExpression(node) && /^tf\.(count|forEach|when)$/.test(node.expression.getText()))
      return lacksModuleCall && /\wModule\d*\(/.test(node.getText()) ? ADVICE.moduleCall : undefined;
    if (ts.isPropertyAssignment(node) && node.name.getText() === "replacementTrigger")
      return node.initializer.getText().startsWith("tf.output(") ? ADVICE.trigger : undefined;
    const isTemplate = ts.isTaggedTemplateExpression(node) && node.tag.getText() === "pulumi.interpolate";
    return isTemplate && isInArguments(node) ? ADVICE.interpolate : undefined;
  }

  const edits: Edit[] = [];
  for (const name of fileNames) {
    const [source, file] = [program.getSourceFile(name)!, relative(dir, name).replaceAll(sep, "/")];
    const visit = (node: TypeScript.Node): void => {
      const advice = adviceFor(node);
      if (advice) edits.push({ file, line: source.getLineAndCharacterOfPosition(node.getStart()).line + 1, advice });
      node.forEachChild(visit);
    };
    // Asking for the checker links each node to its parent.
    if (/tf\.assert|replacementTrigger|pulumi\.interpolate|Module\d*\(/.test(source.text) && program.getTypeChecker())
      visit(source);
  }
  return edits;
}
