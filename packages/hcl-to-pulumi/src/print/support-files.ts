// The small files beside the program that no declaration of the source becomes.
import type { Sym } from "../tree/nodes.ts";
import { quote } from "./text.ts";

export function workspaceFile({ name }: Sym, key: string): string {
  return `import * as pulumi from "@pulumi/pulumi";

/** What \`terraform.workspace\` was. The migrated stack has it in its config, and a new stack uses its own name. */
export const ${name} = new pulumi.Config().get(${quote(key)}) ?? pulumi.getStack();
`;
}

/** `constants` has a name for each group by its dotted path, each after its parent. */
export function componentsFile(constants: ReadonlyMap<string, string>): string {
  const lines = Array.from(constants, ([path, name]) => {
    const parent = constants.get(path.split(".").slice(0, -1).join("."));
    return `export const ${name} = new Module(${quote(path)}${parent ? `, { parent: ${parent} }` : ""});\n`;
  });
  return `import { Module } from "@iac-interop/pulumi-tf-host";\n\n${lines.join("")}`;
}

/** `mounts` has the new folder of each foreign prefix. `list` names the file of what was not copied, if there is one. `paths` are for `tf.pathOf`. */
export function mountsFile(
  mounts: ReadonlyMap<string, string>,
  list: string | undefined,
  paths: ReadonlyMap<string, string>,
): string {
  const moved =
    "// Paths keep the text that they had in Terraform. These say where the files that were outside the project are now.\n";
  const lines = Array.from(mounts, ([prefix, folder]) => `tf.mount(${quote(prefix)}, ${quote(folder)});\n`);
  const places = Array.from(paths, ([name, text]) => `tf.definePath(${quote(name)}, ${quote(text)});\n`);
  const left = "// Variables decide which file is read. The program fails if it reads one that stayed in the source.\n";
  return [
    'import { tf } from "@iac-interop/pulumi-tf-host/tf";\n',
    ...(lines.length > 0 ? [moved + lines.join("")] : []),
    ...(places.length > 0 ? [`// The paths that the shared modules had in this root.\n${places.join("")}`] : []),
    ...(list ? [`${left}tf.leftBehind(${quote(list)});\n`] : []),
  ].join("\n");
}
