import type { Value } from "@iac-interop/core-values";
import {
  asEntries,
  asString,
  boolValue,
  fromBigInt,
  MAX_DEPTH,
  nullValue,
  numberValue,
  objectValue,
  parseNumber,
  stringType,
  tupleValue,
} from "@iac-interop/core-values/internal";
import type { Document, Scalar, YAMLError } from "yaml";
import { textValue } from "../../eval/access.ts";
import { required } from "../../eval/operators.ts";
import { limits } from "../../limits.ts";
import { fromBase64 } from "../bytes.ts";
import { fail, refuse } from "../define.ts";
import { library } from "../lazy.ts";
import { formatTime, matchTime } from "../time.ts";

const MAX_REPAIRS = 1000;
const DEEP_INDENT = " ".repeat(100);
const TAG_PREFIX = "tag:yaml.org,2002:";
const TRUE = /^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const NUMBER = /^(\.\d+[pP][-+]?\d+|[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?|0o[0-7]+|0x[\da-fA-F]+)$/;
const TIMESTAMPS = [
  /^(\d{4})-(\d\d?)-(\d\d?)[Tt](\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?(Z|[+-]\d\d:\d\d)$/,
  /^(\d{4})-(\d\d?)-(\d\d?)(?: +(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?)?$/,
];

/** The library reads the structure. What a scalar means follows Terraform, which mixes YAML 1.1 and 1.2. */
export function decodeYaml(text: string): Value {
  const yaml = library("yaml");
  const document = parseDocument(text);
  const anchors = new Map<string, { value: Value; size: number }>();
  let size = 0;
  const read = (node: unknown, depth: number): Value => {
    if (depth > MAX_DEPTH) refuse(`the document nests past the limit of ${MAX_DEPTH} levels`);
    if (yaml.isAlias(node)) {
      const target = anchors.get(node.source) ?? fail("an alias names no finished anchor");
      if ((size += target.size) > limits.expansion)
        refuse(`aliases expand past the limit of ${limits.expansion} values`);
      return target.value;
    }
    if (!yaml.isScalar(node) && !yaml.isCollection(node)) return nullValue();
    const before = size++;
    if (node.anchor) anchors.delete(node.anchor);
    if (!yaml.isScalar(node) && node.tag && node.tag !== TAG_PREFIX + (yaml.isSeq(node) ? "seq" : "map"))
      fail("a tag is not supported");
    const value = yaml.isScalar(node)
      ? scalar(node)
      : yaml.isSeq(node)
        ? tupleValue(node.items.map((item) => read(item, depth + 1)))
        : objectValue(node.items.flatMap((pair) => members(pair.key, read(pair.value, depth + 1))));
    if (node.anchor) anchors.set(node.anchor, { value, size: size - before });
    return value;
  };
  const members = (key: unknown, value: Value): [string, Value][] => {
    if (!yaml.isScalar(key)) fail("a key is not a scalar");
    if (key.source === "<<" && !key.tag) return [...asEntries(value)];
    return [[asString(required(scalar(key), stringType, "a key")), value]];
  };
  return read(document.contents, 0);
}

function parseDocument(source: string): Document {
  const options = { schema: "failsafe", uniqueKeys: false, resolveKnownTags: false };
  for (let text = source, repairs = 0; ; repairs++) {
    const [document, second] = library("yaml").parseAllDocuments(text, options);
    const error = document?.errors[0];
    if (!error) return document && !second ? document : fail("the text must hold exactly one document");
    if (repairs >= MAX_REPAIRS) refuse(`more than ${MAX_REPAIRS} lines inside brackets or quotes lack their indent`);
    // The library's own message quotes the text, which may be secret.
    const reason = `${error.code.toLowerCase().replaceAll("_", " ")} on line ${error.linePos?.[0].line}`;
    text = addMissingSpace(text, error) ?? fail(`the text is not valid YAML: ${reason}`);
  }
}

/** Terraform needs no indent inside brackets or quotes, and no space before a comment that follows them. YAML 1.2 does. */
function addMissingSpace(text: string, { message, pos: [at] }: YAMLError): string | undefined {
  if (message.startsWith("Comments must be separated")) return `${text.slice(0, at)} ${text.slice(at)}`;
  if (!/^(Flow \w+ in block collection must be sufficiently indented|Missing closing .quote)/.test(message))
    return undefined;
  const next = at + text.slice(at).search(/\S|$/);
  const lineStart = text.lastIndexOf("\n", next) + 1;
  const indent = text.slice(lineStart, next);
  if (next === text.length || indent.trim() !== "" || indent.length >= DEEP_INDENT.length) return undefined;
  return text.slice(0, lineStart) + DEEP_INDENT + text.slice(lineStart);
}

function scalar({ source = "", type, tag: fullTag }: Scalar): Value {
  const tag = fullTag?.replace(TAG_PREFIX, "");
  if (tag && !/^(str|binary|bool|int|float|null|timestamp)$/.test(tag)) fail("a tag is not supported");
  if (tag === "binary") fromBase64(source);
  if (tag === "str" || tag === "binary" || (type !== "PLAIN" && !tag)) return textValue(source);
  if (type?.startsWith("QUOTE") && /^([-+.\dyYnNtTfFoO~]|$)/.test(source)) return textValue(source);
  if (TRUE.test(source) || FALSE.test(source)) return boolValue(TRUE.test(source));
  if (/^[-+]?\.(inf|Inf|INF)$/.test(source)) return numberValue(source.startsWith("-") ? -Infinity : Infinity);
  if (/^\.(nan|NaN|NAN)$/.test(source)) fail("Terraform has no NaN");
  const time = TIMESTAMPS.map((pattern) => matchTime(source, pattern)).find(Boolean);
  if (time && (!tag || tag === "timestamp")) return textValue(formatTime(time));
  if (NUMBER.test(source) || tag === "int" || tag === "float") return number(source.replaceAll("_", ""));
  if (tag === "null" || /^(|~|null|Null|NULL)$/.test(source)) return nullValue();
  return tag ? fail("a scalar does not fit its tag") : textValue(source);
}

function number(text: string): Value {
  const whole = /^0(b[01]+|o[0-7]+|x[\da-f]+)$/i.test(text) ? BigInt(text) : undefined;
  const n = whole !== undefined && whole < 1n << 64n ? fromBigInt(whole) : parseNumber(text);
  return numberValue(n ?? fail("a number is not valid"));
}
