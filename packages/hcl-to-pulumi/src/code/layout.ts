import * as babel from "prettier/plugins/babel";
import * as estree from "prettier/plugins/estree";
import { format } from "prettier/standalone";

// Prettier keeps a call compact only if its object or its callback's call comes last. A resource has options after its
// arguments, and would take twice the lines. So Prettier is shown a plain call with the options inside the object, and
// the text is put right afterwards. The mark is a joiner, which may be in a name and is escaped in all users' text.
const MARK = "\u200d";

/** `callee(...leading, { args }, { options })`. The callee may start with `new`. */
export function callWithOptions(
  callee: string,
  leading: readonly string[],
  args: string,
  options: readonly string[],
): string {
  const head = `${callee.replace(/^new /, `new${MARK}`)}(${leading.map((arg) => `${arg}, `).join("")}`;
  const object = `{ ${options.join(", ")} }`;
  if (options.length === 0) return `${head}${args})`;
  // The same for an object that is passed through a function, whose name is shown as the object's first member.
  const [, wrapper, members] = /^([\w$.]+)\(\{\n([^]*)\}\)$/.exec(args) ?? [];
  if (wrapper) return `${head}{\nw${MARK}: ${wrapper},\n${members}c${MARK}: ${object},\n})`;
  return args.startsWith("{\n") ? `${head}${args.slice(0, -1)}o${MARK}: ${object},\n})` : `${head}${args}, ${object})`;
}

const OPTIONS = new RegExp(`^( *)  ([oc])${MARK}: (\\{[^]*?\\}),\\n\\1\\}`, "gm");
const WRAPPER = new RegExp(`\\{\\n *w${MARK}: ([\\w$.]+),\\n`, "g");

export async function layOut(code: string): Promise<string> {
  const text = await format(code, { parser: "babel-ts", plugins: [babel, estree as never], printWidth: 120 });
  return text
    .replace(
      OPTIONS,
      (_, indent: string, key: string, options: string) =>
        `${indent}}${key === "c" ? ")" : ""}, ${options.replaceAll("\n  ", "\n")}`,
    )
    .replace(WRAPPER, "$1({\n")
    .replaceAll(`new${MARK}`, "new ");
}
