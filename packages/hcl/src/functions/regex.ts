import type { Type, Value } from "@iac-interop/core-values";
import {
  asString,
  dynamicType,
  listType,
  listValue,
  nullValue,
  objectType,
  objectValue,
  stringType,
  tupleType,
  tupleValue,
} from "@iac-interop/core-values/internal";
import type { RE2JS } from "re2js";
import { textValue } from "../eval/access.ts";
import { fail, param, refuse, textFunction, type Definitions } from "./define.ts";
import { library } from "./lazy.ts";

interface Pattern {
  readonly engine: RE2JS;
  readonly groups: number;
  readonly names: ReadonlyMap<string, number>;
}

/** The whole match and then each group, which is null where it took no part. */
type Match = { readonly start: number; readonly end: number; readonly groups: readonly (string | null)[] };

const CACHE_SIZE = 256;
const cache = new Map<string, Pattern>();

function compile(source: string): Pattern {
  let pattern = cache.get(source);
  if (pattern) return pattern;
  const { RE2JS, RE2JSSyntaxException } = library("re2js");
  try {
    const engine = RE2JS.compile(source);
    pattern = { engine, groups: engine.groupCount(), names: new Map(Object.entries(engine.namedGroups())) };
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    if (/duplicate/.test(error.getDescription())) refuse("two groups of the pattern have the same name");
    fail(`the pattern is not valid: ${error.getDescription()}`);
  }
  if (cache.size >= CACHE_SIZE) cache.clear();
  cache.set(source, pattern);
  return pattern;
}

/** As in Go, an empty match right after another match does not count. */
function* matches({ engine, groups }: Pattern, text: string): Generator<Match> {
  const matcher = engine.matcher(text);
  for (let from = 0, previous = -1; from <= text.length && matcher.find(from);) {
    const [start, end] = [matcher.start(), matcher.end()];
    if (end > previous) yield { start, end, groups: Array.from({ length: groups + 1 }, (_, i) => matcher.group(i)) };
    previous = end;
    from = end > start ? end : end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1);
  }
}

function matchType({ groups, names }: Pattern): Type {
  if (groups === 0) return stringType;
  if (names.size === 0) return tupleType(Array.from({ length: groups }, () => stringType));
  if (names.size < groups) fail("the pattern has both named and unnamed groups");
  return objectType(Array.from(names.keys(), (name) => [name, stringType]));
}

function matchValue({ names }: Pattern, match: Match): Value {
  const groups = match.groups.map((group) => (group === null ? nullValue(stringType) : textValue(group)));
  if (groups.length === 1) return groups[0]!;
  return names.size === 0
    ? tupleValue(groups.slice(1))
    : objectValue(Array.from(names, ([name, i]) => [name, groups[i]!]));
}

function replacePattern(text: string, pattern: Pattern, replacement: string): string {
  let result = "";
  let copied = 0;
  for (const { start, end, groups } of matches(pattern, text)) {
    const expanded = replacement.replace(/\$(?:\$|([\p{L}\p{Nd}_]+)|\{([\p{L}\p{Nd}_]+)\})/gu, (_, bare, braced) => {
      const name: string | undefined = bare ?? braced;
      if (name === undefined) return "$";
      return groups[/^(0|[1-9]\d*)$/.test(name) ? Number(name) : (pattern.names.get(name) ?? -1)] ?? "";
    });
    result += text.slice(copied, start) + expanded;
    copied = end;
  }
  return result + text.slice(copied);
}

const parameters = [param("pattern", stringType), param("string", stringType)];
const inferMatch = (pattern: Value): Type => (pattern.known ? matchType(compile(asString(pattern))) : dynamicType);

export const regexFunctions: Definitions = {
  regex: {
    parameters,
    returns: dynamicType,
    infer: inferMatch,
    run([source, text]) {
      const pattern = compile(asString(source!));
      matchType(pattern);
      const [first] = matches(pattern, asString(text!));
      return first ? matchValue(pattern, first) : fail("the pattern does not match");
    },
  },
  regexall: {
    parameters,
    returns: listType(dynamicType),
    infer: (pattern) => listType(inferMatch(pattern)),
    run([source, text]) {
      const pattern = compile(asString(source!));
      const type = matchType(pattern);
      return listValue(
        Array.from(matches(pattern, asString(text!)), (match) => matchValue(pattern, match)),
        type,
      );
    },
  },
  replace: textFunction(["str", "substr", "replace"], (text, part, replacement) => {
    if (/^\/.*\/$/s.test(part)) return replacePattern(text, compile(part.slice(1, -1)), replacement);
    return (part === "" ? ["", ...text, ""] : text.split(part)).join(replacement);
  }),
};
