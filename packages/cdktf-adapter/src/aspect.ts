import { formatPath } from "@iac-interop/core-values/internal";
import { corruptNumber, corruptText } from "./corruption.ts";
import type { Library } from "./library.ts";
import { resolveIn } from "./stacks.ts";

type Path = readonly (string | number)[];
type Check = (value: unknown, inArray: boolean) => string | undefined;

/** Throws if cdktf would write something for this construct that its author cannot have meant. */
export function checkConstruct(library: Library, construct: unknown): void {
  const { TerraformElement, Token } = library;
  if (!TerraformElement.isTerraformElement(construct)) return;
  const written: unknown = construct.toTerraform();
  const faults: string[] = [];

  function visit(value: unknown, path: Path, check: Check): void {
    const fault = check(value, typeof path.at(-1) === "number");
    if (fault) faults.push(`${formatPath(path)}: ${fault}`);
    if (fault || typeof value !== "object" || value === null || Token.isUnresolved(value)) return;
    const members = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
    for (const [key, member] of members) {
      if (key === "//" && path.length <= 3) continue;
      // A damaged key is left out of the path, as values are.
      const keyFault = typeof key === "string" && check(key, false);
      if (keyFault) faults.push(`a key in ${formatPath(path)}: ${keyFault}`);
      else visit(member, [...path, key], check);
    }
  }

  visit(written, [], beforeResolving);
  // What was passed to `Fn`, or comes from a `Lazy`, shows only now.
  if (faults.length === 0)
    visit(
      resolveIn(library, construct.cdktfStack, (own) => own.resolve(written)),
      [],
      afterResolving,
    );
  if (faults.length > 0) throw new Error(faults.map((fault) => `[${construct.node.path}] ${fault}`).join("\n"));
}

const beforeResolving: Check = (value, inArray) => {
  if (value === undefined && inArray) return "undefined would be dropped, and later elements would move up; write null";
  if (value instanceof Date || value instanceof Map || value instanceof Set) {
    return `a ${value.constructor.name} would be written as {}; convert it to a string, an array or a plain object`;
  }
  if (typeof value !== "string") return undefined;
  if (value.includes("$${TfToken["))
    return 'a "$" straight before a token turns its reference into text; pass the string through lit()';
  if (/\r(?!\n).*\$\{TfToken\[/s.test(value))
    return "after a lone carriage return, Terraform takes a reference for text; pass the string through lit()";
  if (/-8\.\d+e\+298\d/.test(value))
    return "a digit straight after a number token damages it; pass the string through lit()";
  return undefined;
};

const afterResolving: Check = (value) =>
  typeof value === "number" ? corruptNumber(value) : typeof value === "string" ? corruptText(value) : undefined;
