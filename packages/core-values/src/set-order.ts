import { sameContents } from "./equals.ts";
import { positional } from "./number/decimal.ts";
import { compareNumbers, formatNumber, isFiniteNumber, numberDigits, type Num } from "./number/number.ts";
import { compareText, quoteGo } from "./text.ts";
import { isKnown, type Value } from "./value.ts";

/** A set's elements in Terraform's order, without repeats. An element that holds an unknown equals no other. */
export function orderSet(elements: readonly Value[]): readonly Value[] {
  let ordered = true;
  for (let i = 1; ordered && i < elements.length; i++) ordered = compareElements(elements[i - 1]!, elements[i]!) < 0;
  if (ordered) return elements;
  const kept: Value[] = [];
  let firstTie = 0;
  for (const element of elements.toSorted(compareElements)) {
    if (kept.length > 0 && compareElements(kept.at(-1)!, element) !== 0) firstTie = kept.length;
    const repeated = isKnown(element) && kept.slice(firstTie).some((other) => sameContents(other, element));
    if (!repeated) kept.push(element);
  }
  return kept;
}

const tier = ({ data }: Value): number => (data === null ? 2 : data === undefined ? 1 : 0);

function compareElements(a: Value, b: Value): number {
  if (tier(a) + tier(b) > 0) return tier(a) - tier(b);
  switch (a.type.kind) {
    case "string":
      return compareText(a.data as string, b.data as string);
    case "number":
      return compareNumbers(a.data as Num, b.data as Num);
    case "bool":
      return Number(a.data) - Number(b.data);
    default:
      return compareHashes(a, b);
  }
}

/**
 * Terraform orders all other elements by a text that it writes for hashing. The first members that differ decide,
 * so only theirs is written. No member's text starts another's once the `;` that ends it is counted.
 */
function compareHashes(a: Value, b: Value): number {
  if (a.data === b.data) return 0;
  if (a.type.kind === "object" && a.data && b.data) {
    const others = (b.data as ReadonlyMap<string, Value>).values();
    for (const item of (a.data as ReadonlyMap<string, Value>).values()) {
      const order = compareHashes(item, others.next().value!);
      if (order !== 0) return order;
    }
    return 0;
  }
  return compareText(`${hashText(a)};`, `${hashText(b)};`);
}

function hashText({ type, data }: Value): string {
  if (data === undefined) return "?";
  if (data === null) return "~";
  if (typeof data === "string") return quoteGo(data);
  if (typeof data === "boolean") return data ? "T" : "F";
  if (type.kind === "number") return tenDigits(data as Num);
  let text = "";
  if (type.kind === "map") {
    for (const [key, item] of data as ReadonlyMap<string, Value>) text += `${quoteGo(key)}:${hashText(item)};`;
    return `{${text}}`;
  }
  for (const item of (data as readonly Value[]).values()) text += `${hashText(item)};`;
  return type.kind === "list" || type.kind === "set" ? `[${text}]` : `<${text}>`;
}

/** Go's `%.10g`. */
function tenDigits(n: Num): string {
  if (!isFiniteNumber(n) || (Number.isInteger(n) && Math.abs(n as number) < 1e6)) return formatNumber(n);
  const decimal = numberDigits(n, { significant: 10 });
  const { digits, point } = decimal;
  const sign = compareNumbers(n, 0) < 0 ? "-" : "";
  const limit = digits.length >= point ? digits.length : 10;
  if (point - 1 >= -4 && point - 1 < limit) return sign + positional(decimal);
  const power = String(Math.abs(point - 1)).padStart(2, "0");
  return `${sign}${positional({ digits, point: 1 })}e${point < 1 ? "-" : "+"}${power}`;
}
