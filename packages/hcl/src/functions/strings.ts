import { isKnown, unknown } from "@iac-interop/core-values";
import {
  asElements,
  asString,
  boolType,
  boolValue,
  listType,
  listValue,
  numberType,
  stringType,
} from "@iac-interop/core-values/internal";
import { textValue } from "../eval/access.ts";
import { maybeBool } from "../eval/operators.ts";
import { limits } from "../limits.ts";
import { fail, integer, param, refuse, textFunction, type Definition, type Definitions } from "./define.ts";
import { graphemes } from "./graphemes.ts";

const str = param("str", stringType);
const strings = listType(stringType);

// Terraform maps one code point to one. JavaScript would turn ß into SS, and look at a sigma's neighbours.
function upperChar(char: string): string {
  if (/[ᾀ-ᾇᾐ-ᾗᾠ-ᾧᾳῃῳ]/.test(char)) return String.fromCharCode(char.charCodeAt(0) + (char > "ᾧ" ? 9 : 8));
  const upper = char.toUpperCase();
  return [...upper].length === 1 ? upper : char;
}

function lowerChar(char: string): string {
  return char === "İ" ? "i" : char.toLowerCase();
}

function titleChar(char: string): string {
  // Four digraphs have a title case of their own, and Georgian has none.
  const digraph = [..."ǅǈǋǲ"].find((title) => title.toLowerCase() === char.toLowerCase());
  return digraph ?? (/[ა-ჿ]/.test(char) ? char : upperChar(char));
}

function trim(text: string, drop: (char: string) => boolean): string {
  const chars = [...text];
  const start = chars.findIndex((char) => !drop(char));
  return start < 0 ? "" : chars.slice(start, chars.findLastIndex((char) => !drop(char)) + 1).join("");
}

function predicate(name: string, test: (text: string, part: string) => boolean): Definition {
  return {
    parameters: [str, param(name, stringType)],
    returns: boolType,
    run: ([text, part]) => boolValue(test(asString(text!), asString(part!))),
  };
}

export const stringFunctions: Definitions = {
  chomp: textFunction(["str"], (text) => {
    let end = text.length;
    while (text[end - 1] === "\n" || text[end - 1] === "\r") end--;
    return text.slice(0, end);
  }),
  endswith: predicate("suffix", (text, suffix) => text.endsWith(suffix)),
  indent: {
    parameters: [param("spaces", numberType), str],
    returns: stringType,
    run([spaces, text]) {
      const width = integer(spaces!, "the number of spaces");
      if (width < 0) fail("the number of spaces is negative");
      if (width > limits.padding) refuse(`the number of spaces is past the limit of ${limits.padding}`);
      return textValue(asString(text!).replaceAll("\n", `\n${" ".repeat(width)}`));
    },
  },
  join: {
    parameters: [param("separator", stringType)],
    variadic: param("lists", strings),
    returns: stringType,
    run([separator, ...lists]) {
      if (lists.length === 0) fail("it needs a list");
      if (!lists.every(isKnown)) return unknown(stringType);
      const items = lists
        .flatMap(asElements)
        .map((item) => (item.isNull ? fail("the list holds a null") : asString(item)));
      return textValue(items.join(asString(separator!)));
    },
  },
  lower: textFunction(["str"], (text) => Array.from(text, lowerChar).join("")),
  split: {
    parameters: [param("separator", stringType), str],
    returns: strings,
    run(args) {
      const [separator, text] = args.map(asString);
      return listValue((separator === "" ? [...text!] : text!.split(separator!)).map(textValue), stringType);
    },
  },
  startswith: {
    parameters: [param("str", stringType, { takesUnknown: true }), param("prefix", stringType)],
    returns: boolType,
    run([text, prefixValue]) {
      const prefix = asString(prefixValue!);
      const start = text!.known ? asString(text!) : (text!.refinements?.prefix ?? "");
      return maybeBool(text!.known || start.length >= prefix.length ? start.startsWith(prefix) : undefined);
    },
  },
  strcontains: predicate("substr", (text, part) => text.includes(part)),
  strrev: textFunction(["str"], (text) => graphemes(text).reverse().join("")),
  substr: {
    parameters: [str, param("offset", numberType), param("length", numberType)],
    returns: stringType,
    run([text, offsetValue, lengthValue]) {
      const [offset, length] = [integer(offsetValue!, "the offset"), integer(lengthValue!, "the length")];
      const rest = graphemes(asString(text!)).slice(offset);
      // Terraform takes a length of zero for "all" when the offset is negative.
      return textValue((length < 0 || (length === 0 && offset < 0) ? rest : rest.slice(0, length)).join(""));
    },
  },
  title: textFunction(["str"], (text) => text.replace(/(?<=^|\p{White_Space}|(?!\w)\p{ASCII})[^]/gu, titleChar)),
  trim: textFunction(["str", "cutset"], (text, cutset) => trim(text, (char) => cutset.includes(char))),
  trimprefix: textFunction(["str", "prefix"], (text, prefix) =>
    text.startsWith(prefix) ? text.slice(prefix.length) : text,
  ),
  trimspace: textFunction(["str"], (text) => trim(text, (char) => /\p{White_Space}/u.test(char))),
  trimsuffix: textFunction(["str", "suffix"], (text, suffix) =>
    text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text,
  ),
  upper: textFunction(["str"], (text) => Array.from(text, upperChar).join("")),
};
