import * as babel from "prettier/plugins/babel";
import * as estree from "prettier/plugins/estree";
import { format } from "prettier/standalone";

// Prettier keeps a call compact only if its object or its callback's call comes last. A resource has options after its
// arguments, and would take twice the lines. So Prettier is shown a plain call with the options inside the object, and
// the text is put right afterwards. The mark is a joiner, which may be in a name and is escaped in all users' text.
const MARK = "\u200d";

/** What stands for `new ` until the text is laid out. */
export const NEW = `new${MARK}`;

/** `{ members }, options`, or with a wrapper `wrapper({ members }), options`, as one argument. */
export function foldOptions(members: string, options: string, wrapper?: string): string {
  return wrapper
    ? `{\nw${MARK}: ${wrapper},\n${members}c${MARK}: ${options},\n}`
    : `{\n${members}o${MARK}: ${options},\n}`;
}

const OPTIONS = new RegExp(`^( *)  ([oc])${MARK}: (\\{[^]*?\\}),\\n\\1\\}`, "gm");
const WRAPPER = new RegExp(`\\{\\n *w${MARK}: ([\\w$.]+),\\n`, "g");

/** Formats the printer's text, which has more parentheses than it needs and no indentation. */
export async function layOut(code: string): Promise<string> {
  const text = await format(code, { parser: "babel-ts", plugins: [babel, estree as never], printWidth: 120 });
  return text
    .replace(
      OPTIONS,
      (_, indent: string, key: string, options: string) =>
        `${indent}}${key === "c" ? ")" : ""}, ${options.replaceAll("\n  ", "\n")}`,
    )
    .replace(WRAPPER, "$1({\n")
    .replaceAll(NEW, "new ");
}
