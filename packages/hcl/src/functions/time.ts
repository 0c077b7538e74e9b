import { asString, numberType, numberValue, stringType } from "@iac-interop/core-values/internal";
import { fail, param, textFunction, type Definitions } from "./define.ts";

/** A wall clock, held in the UTC fields of a Date, with its offset from UTC in minutes. */
export interface Time {
  readonly clock: Date;
  readonly nanoseconds: bigint;
  readonly offset: number;
}

const SECOND = 1_000_000_000n;
const UNITS: Record<string, bigint> = {
  ns: 1n,
  us: 1000n,
  µs: 1000n,
  μs: 1000n,
  ms: 1_000_000n,
  s: SECOND,
  m: 60n * SECOND,
  h: 3600n * SECOND,
};
const STRICT = /^(\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d)(?:\.(\d+))?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;
const LENIENT = /^(\d{4})-(\d\d)-(\d\d)T(\d\d?):(\d\d):(\d\d)(?:[.,](\d+))?(Z|[+-](?:[01]\d|2[0-4]):(?:[0-5]\d|60))$/;

const pad = (n: number, width = 2): string => String(n).padStart(width, "0");

/** The groups of `pattern` are the year, month, day, hour, minute, second, fraction and zone. */
export function matchTime(text: string, pattern: RegExp): Time | undefined {
  const match = pattern.exec(text);
  if (!match) return undefined;
  const [year, month, day, hour, minute, second] = match.slice(1, 7).map((field) => Number(field ?? 0));
  const [fraction = "", zone = "Z"] = match.slice(7);
  const clock = new Date(0);
  clock.setUTCFullYear(year!, month! - 1, day);
  if (clock.getUTCMonth() !== month! - 1 || hour! > 23 || minute! > 59 || second! > 59) return undefined;
  clock.setUTCHours(hour!, minute, second);
  const offset =
    zone === "Z" ? 0 : (Number(zone.slice(1, 3)) * 60 + Number(zone.slice(4))) * (zone[0] === "-" ? -1 : 1);
  return { clock, nanoseconds: BigInt(fraction.slice(0, 9).padEnd(9, "0")), offset };
}

function parseTime(text: string, pattern: RegExp): Time {
  return matchTime(text, pattern) ?? fail('the timestamp is not in RFC 3339 form, such as "2025-01-31T12:00:00Z"');
}

export const formatTime = (time: Time): string => formatDate("YYYY-MM-DD'T'hh:mm:ssZ", time);

function parseDuration(text: string): bigint {
  const invalid = (): never =>
    fail('the duration is not valid; write it as in "1h30m", with the units h, m, s, ms, us and ns');
  const body = text.replace(/^[+-]/, "");
  if (body === "0") return 0n;
  let total = 0n;
  const rest = body.replace(/(?=\.?\d)(\d*)(?:\.(\d*))?(ns|[uµμm]?s|m|h)/gy, (_, whole, fraction = "", unit) => {
    total += (BigInt(whole + fraction) * UNITS[unit]!) / 10n ** BigInt(fraction.length);
    return "";
  });
  const signed = text.startsWith("-") ? -total : total;
  return rest === "" && body !== "" && BigInt.asIntN(64, signed) === signed ? signed : invalid();
}

function dateField(verb: string, { clock, offset }: Time): string | undefined {
  const name = (options: Intl.DateTimeFormatOptions): string => {
    const full = clock.toLocaleDateString("en-US", { ...options, timeZone: "UTC" });
    return verb.length === 3 ? full.slice(0, 3) : full;
  };
  const zone = `${offset < 0 ? "-" : "+"}${pad(Math.trunc(Math.abs(offset) / 60))}:${pad(Math.abs(offset) % 60)}`;
  const hour = clock.getUTCHours();
  switch (verb) {
    case "YYYY":
      return pad(clock.getUTCFullYear(), 4);
    case "YY":
      return pad(clock.getUTCFullYear() % 100);
    case "MMM":
    case "MMMM":
      return name({ month: "long" });
    case "EEE":
    case "EEEE":
      return name({ weekday: "long" });
    case "AA":
      return hour < 12 ? "AM" : "PM";
    case "aa":
      return hour < 12 ? "am" : "pm";
    case "Z":
      return offset === 0 ? "Z" : zone;
    case "ZZZ":
      return offset === 0 ? "UTC" : zone.replace(":", "");
    case "ZZZZ":
      return zone.replace(":", "");
    case "ZZZZZ":
      return zone;
  }
  const numbers: Record<string, number> = {
    M: clock.getUTCMonth() + 1,
    D: clock.getUTCDate(),
    h: hour,
    H: hour % 12 || 12,
    m: clock.getUTCMinutes(),
    s: clock.getUTCSeconds(),
  };
  const n = numbers[verb[0]!];
  return n !== undefined && verb.length <= 2 ? pad(n, verb.length) : undefined;
}

function formatDate(format: string, time: Time): string {
  return format.replace(/''|'((?:[^']|'')*)'|'|([a-zA-Z])\2*/g, (token, quoted?: string) => {
    if (token === "''") return "'";
    if (quoted !== undefined) return quoted.replaceAll("''", "'");
    return (
      dateField(token, time) ??
      fail("the format has an unclosed quote, or a letter that is no verb and is not in quotes")
    );
  });
}

const wallNanoseconds = ({ clock, nanoseconds }: Time): bigint => BigInt(clock.getTime()) * 1_000_000n + nanoseconds;
const utcText = (milliseconds: number): string =>
  formatTime({ clock: new Date(milliseconds), nanoseconds: 0n, offset: 0 });

export const timeFunctions: Definitions = {
  formatdate: textFunction(["format", "time"], (format, time) => formatDate(format, parseTime(time, STRICT))),
  // One time for the whole run, as a plan has.
  plantimestamp: { ...textFunction([], () => utcText(performance.timeOrigin)), impure: true },
  timeadd: textFunction(["timestamp", "duration"], (text, duration) => {
    const time = parseTime(text, STRICT);
    const sum = wallNanoseconds(time) + parseDuration(duration);
    const nanoseconds = ((sum % SECOND) + SECOND) % SECOND;
    return formatTime({ clock: new Date(Number((sum - nanoseconds) / 1_000_000n)), nanoseconds, offset: time.offset });
  }),
  timecmp: {
    parameters: [param("timestamp_a", stringType), param("timestamp_b", stringType)],
    returns: numberType,
    run(args) {
      const times = args.map((arg) => parseTime(asString(arg), LENIENT));
      const [a, b] = times.map((time) => wallNanoseconds(time) - BigInt(time.offset) * UNITS.m!);
      return numberValue(Math.sign(Number(a! - b!)));
    },
  },
  timestamp: { ...textFunction([], () => utcText(Date.now())), impure: true },
};
