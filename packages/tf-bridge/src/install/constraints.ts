import semver from "semver";

const TERM = /^(~>|[<>!]=|[<>=])?\s*(\d+(?:\.\d+){0,2})(-[\w.-]+)?$/;

function allowsTerm(term: string, version: string): boolean {
  const [, operator = "=", digits, prerelease = ""] = TERM.exec(term.trim()) ?? [];
  if (digits === undefined)
    throw new Error(`${JSON.stringify(term)} is not a version or a constraint. Write one such as 6.2.0 or "~> 6.2".`);
  const bound = semver.coerce(digits)!.version + prerelease;
  if (operator !== "~>") return semver.cmp(version, operator as semver.Operator, bound);
  // Only the last part that is written may grow, and never the first.
  const ceiling = semver.inc(semver.coerce(digits)!, digits.split(".").length === 3 ? "minor" : "major")!;
  return semver.gte(version, bound) && semver.lt(version, ceiling);
}

/** Whether a constraint in Terraform's syntax allows a version. A prerelease has to be named exactly. */
export function allowsVersion(constraints: string | undefined, version: string): boolean {
  if (!semver.valid(version)) return false;
  const terms = constraints?.split(",") ?? [];
  const isNamed = terms.some((term) => term.replace(/^[\s=]+/, "").trim() === version);
  return terms.map((term) => allowsTerm(term, version)).every(Boolean) && (isNamed || !semver.prerelease(version));
}
