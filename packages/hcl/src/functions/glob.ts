import { join, posix } from "node:path";
import type { FileSystem } from "../file-system.ts";
import { limits } from "../limits.ts";
import { fail, refuse } from "./define.ts";

const invalid = (): never => fail("the pattern is not valid");

/** The regular files under `dir` that match a pattern of `fileset`, relative to it and with forward slashes. */
export function glob(fs: FileSystem, dir: string, pattern: string): string[] {
  const found = new Set<string>();
  const visit = (path: string, segments: readonly string[]): void => {
    const [segment, ...rest] = segments;
    const kind = fs.kind(join(dir, path));
    if (segment === undefined && kind === "file") found.add(path);
    if (segment === undefined || kind !== "directory") return;
    if (!/[*?[\\]/.test(segment)) return visit(posix.join(path, segment), rest);
    if (path.split("/").length > limits.nesting)
      refuse("the folders nest too deep; look for a link that leads back up");
    const matcher = segmentMatcher(segment);
    if (segment === "**") visit(path, rest.length > 0 ? rest : ["*"]);
    for (const name of fs.list(join(dir, path))) {
      if (matcher.test(name)) visit(posix.join(path, name), segment === "**" ? segments : rest);
    }
  };
  for (const choice of alternatives(pattern)) visit("", posix.normalize(choice).split("/").filter(Boolean));
  return [...found];
}

/** Expands `{a,b}`, innermost first. */
function alternatives(pattern: string): string[] {
  const match = /(?<!\\)\{((?:\\.|[^{}\\])*)\}/.exec(pattern);
  if (!match) return /(?<!\\)\{/.test(pattern) ? invalid() : [pattern];
  const [before, after] = [pattern.slice(0, match.index), pattern.slice(match.index + match[0].length)];
  return [...new Set(match[1]!.split(/(?<!\\),/).flatMap((choice) => alternatives(before + choice + after)))];
}

function segmentMatcher(segment: string): RegExp {
  const literal = (char: string): string => `\\u{${char.codePointAt(0)!.toString(16)}}`;
  const source = segment.replace(
    /\*+|\[([!^]?)((?:\\.|[^\]\\])+)\]|\\?./gsu,
    (token, negated?: string, members?: string) => {
      if (token.startsWith("*")) return ".*";
      if (token === "?") return ".";
      if (token === "[" || token === "\\") invalid();
      if (members === undefined) return literal(token.replace(/^\\/, ""));
      const ranges = members.replace(/\\?(.)(?:-\\?(.))?/gsu, (_, low: string, high = low) =>
        low <= high ? `${literal(low)}-${literal(high)}` : "",
      );
      return `[${negated ? "^" : ""}${ranges}]`;
    },
  );
  return new RegExp(`^${source}$`, "su");
}
