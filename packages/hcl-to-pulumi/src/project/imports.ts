import { posix } from "node:path";
import { mentions, quote } from "../code/text.ts";
import type { Compilation } from "../compilation.ts";
import { WORKSPACE } from "../expression/reference.ts";
import { COMPONENTS, COMPONENTS_FILE } from "./components.ts";

export const WORKSPACE_FILE = "workspace.ts";

export function importLine(names: string, from: string, target: string): string {
  const path = posix.relative(posix.dirname(from), target);
  return `import ${names && `${names} from `}${quote(path.startsWith(".") ? path : `./${path}`)};\n`;
}

/** The imports of libraries, generated packages and modules that a file's code needs. */
export function importsFor(compilation: Compilation, path: string, text: string): string {
  // A line that starts like a comment and holds `${` may be part of a template.
  const code = text.replace(/^\s*(\/\/|\/?\*)(?!.*\$\{).*$/gm, "");
  const uses = (namespace: string, nested = false): boolean =>
    new RegExp(`(?<![\\w$"/-]|[^.]\\.)${namespace}(\\.[A-Za-z]\\w*)${nested ? "+" : ""}[(<>[\\]|;,)\`\\s]`).test(code);
  const helpers = ["t", "tf"].filter((name) => uses(name));
  let lines = uses("pulumi", true) ? `import * as pulumi from "@pulumi/pulumi";\n` : "";
  if (helpers.length > 0) lines += `import { ${helpers.join(", ")} } from "@iac-interop/pulumi-tf-host/tf";\n`;
  if (compilation.options.grouping && code.includes(`parent: ${COMPONENTS}.`))
    lines += importLine(`* as ${COMPONENTS}`, path, COMPONENTS_FILE);
  for (const type of compilation.packages) {
    const [official, generated] = [compilation.official(type), compilation.generated(type)];
    if (official && uses(compilation.sdk(type), true))
      lines += `import * as ${compilation.sdk(type)} from ${quote(official.npm)};\n`;
    if (uses(generated, official !== undefined))
      lines += importLine(`* as ${generated}`, path, `sdks/${type}/index.ts`);
  }
  for (const { name, outputsType, path: target } of compilation.interfaces.values()) {
    const names = [
      ...(mentions(code, name) ? [name] : []),
      ...(mentions(code, outputsType) ? [`type ${outputsType}`] : []),
    ];
    if (target !== path && names.length > 0) lines += importLine(`{ ${names.join(", ")} }`, path, target);
  }
  return mentions(code, WORKSPACE) ? lines + importLine(`{ ${WORKSPACE} }`, path, WORKSPACE_FILE) : lines;
}
