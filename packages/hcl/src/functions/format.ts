import { isKnown, unknown, type Value } from "@iac-interop/core-values";
import {
  asBool,
  asElements,
  asNumber,
  asString,
  boolType,
  compareNumbers,
  dynamicType,
  isFiniteNumber,
  listType,
  listValue,
  numberDigits,
  numberType,
  quoteJson,
  stringifyJson,
  stringType,
  valueToJson,
  type Num,
} from "@iac-interop/core-values/internal";
import { isSequence, safePrefix, textValue } from "../eval/access.ts";
import { hasKnownLength } from "../eval/bounds.ts";
import { required } from "../eval/operators.ts";
import { limits } from "../limits.ts";
import { bigInteger, fail, param, refuse, type Definitions } from "./define.ts";
import { graphemes } from "./graphemes.ts";

interface Verb {
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  readonly letter: string;
}

const VERB = /%%|%(?:([-+# 0]*)([1-9]\d*)?(?:\.(\d*))?(?:\[([1-9]\d*)\])?([a-zA-Z]))?/g;
const BASES: Record<string, [radix: number, prefix: string]> = {
  b: [2, "0b"],
  o: [8, "0"],
  d: [10, ""],
  x: [16, "0x"],
  X: [16, "0X"],
};

function format(template: string, args: readonly Value[]): Value {
  if (!args.every(isKnown)) return unknown(stringType, { notNull: true, prefix: safePrefix(template.split("%")[0]!) });
  let position = 0;
  let used = 0;
  const text = template.replace(VERB, (match, flags, width = "0", precision, index, letter) => {
    if (match === "%%") return "%";
    if (!letter) fail('the format has a "%" that starts no verb; for a percent sign, write "%%"');
    position = index ? Number(index) : position + 1;
    used = Math.max(used, position);
    const verb = {
      flags,
      width: Number(width),
      precision: precision === undefined ? undefined : Number(precision),
      letter,
    };
    if (Math.max(verb.width, verb.precision ?? 0) > limits.padding)
      refuse(`a width is past the limit of ${limits.padding}`);
    return formatOne(verb, args[position - 1] ?? fail("the format has more verbs than there are arguments"));
  });
  return used < args.length ? fail("there are more arguments than the format uses") : textValue(text);
}

function formatOne(verb: Verb, arg: Value): string {
  const { letter, precision } = verb;
  const role = `the value for %${letter}`;
  if (letter === "v") {
    const plain = !verb.flags.includes("#") && !arg.isNull;
    if (plain && arg.type.kind === "string") return padText(verb, asString(arg));
    if (!plain || arg.type.kind !== "number") return padText(verb, stringifyJson(valueToJson(arg)));
    return padText(verb, formatFloat({ flags: "", width: 0, precision: undefined, letter: "g" }, asNumber(arg)));
  }
  if (letter === "t") return String(asBool(required(arg, boolType, role)));
  if (letter === "s" || letter === "q") {
    const whole = asString(required(arg, stringType, role));
    const text = precision ? graphemes(whole).slice(0, precision).join("") : whole;
    return padText(verb, letter === "q" ? quoteJson(text) : text);
  }
  if (letter in BASES) return formatInteger(verb, bigInteger(required(arg, numberType, role), role));
  if ("eEfgG".includes(letter)) return formatFloat(verb, asNumber(required(arg, numberType, role)));
  return fail(`%${letter} is not a verb`);
}

function padText({ flags, width }: Verb, text: string): string {
  if (width === 0) return text;
  const padding = (flags.includes("0") ? "0" : " ").repeat(Math.max(0, width - graphemes(text).length));
  return flags.includes("-") ? text + padding : padding + text;
}

function padNumber({ flags, width }: Verb, head: string, digits: string, zeros: boolean): string {
  if (zeros && flags.includes("0")) return head + digits.padStart(width - head.length, "0");
  return flags.includes("-") ? (head + digits).padEnd(width) : (head + digits).padStart(width);
}

function signOf({ flags }: Verb, negative: boolean): string {
  return negative ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";
}

function formatInteger(verb: Verb, n: bigint): string {
  const { flags, letter, precision } = verb;
  if (n === 0n && precision === 0) return "";
  const [radix, prefix] = BASES[letter]!;
  const digits = (n < 0n ? -n : n).toString(radix).padStart(precision ?? 0, "0");
  const head = signOf(verb, n < 0n) + (flags.includes("#") ? prefix : "");
  return padNumber(
    verb,
    head,
    letter === "X" ? digits.toUpperCase() : digits,
    precision === undefined && !flags.includes("-"),
  );
}

function formatFloat(verb: Verb, n: Num): string {
  const sign = signOf(verb, compareNumbers(n, 0) < 0 || Object.is(n, -0));
  if (!isFiniteNumber(n)) return padNumber(verb, sign || "+", "Inf", false);
  const text = floatDigits(n, verb.letter.toLowerCase(), verb.precision);
  return padNumber(verb, sign, /[EG]/.test(verb.letter) ? text.toUpperCase() : text, true);
}

type Decimal = ReturnType<typeof numberDigits>;

function floatDigits(n: Num, style: string, precision: number | undefined): string {
  if (style === "f") return fixed(numberDigits(n, { places: precision ?? 6 }), precision ?? 6);
  if (style === "e") return scientific(numberDigits(n, { significant: (precision ?? 6) + 1 }), precision ?? 6);
  const decimal = numberDigits(n, precision === undefined ? undefined : { significant: precision || 1 });
  const { digits, point } = decimal;
  if (digits === "") return "0";
  const tooWide = point > (precision === undefined ? 6 : precision || 1);
  return point < -3 || tooWide
    ? scientific(decimal, digits.length - 1)
    : fixed(decimal, Math.max(0, digits.length - point));
}

function fixed({ digits, point }: Decimal, places: number): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, "0") : "0";
  const fraction = point > 0 ? digits.slice(point) : "0".repeat(-point) + digits;
  return places > 0 ? `${whole}.${fraction.padEnd(places, "0")}` : whole;
}

function scientific({ digits, point }: Decimal, places: number): string {
  const exponent = digits === "" ? 0 : point - 1;
  return `${fixed({ digits, point: 1 }, places)}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
}

const signature = {
  parameters: [param("format", stringType)],
  variadic: param("args", dynamicType, { nullable: true, takesUnknown: true }),
};

export const formatFunctions: Definitions = {
  format: { ...signature, returns: stringType, run: ([template, ...args]) => format(asString(template!), args) },
  formatlist: {
    ...signature,
    returns: listType(stringType),
    run([template, ...args]) {
      const lists = args.filter((arg) => !arg.isNull && (isSequence(arg.type) || arg.type.kind === "dynamic"));
      if (!lists.every(hasKnownLength)) return unknown(listType(stringType));
      const [length = 1, other] = new Set(lists.map((list) => asElements(list).length));
      if (other !== undefined) fail("the lists differ in length");
      const row = (i: number): Value[] => args.map((arg) => (lists.includes(arg) ? asElements(arg)[i]! : arg));
      return listValue(
        Array.from({ length }, (_, i) => format(asString(template!), row(i))),
        stringType,
      );
    },
  },
};
