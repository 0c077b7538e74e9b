// A handler's error as text for its user.
import { existsSync, readFileSync } from "node:fs";
import type { SourceMapping, SourceMapPayload } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The errors that JavaScript itself throws. Their text means little without the place. */
const BUGS = [TypeError, ReferenceError, RangeError, SyntaxError];

/** The name of a packaged provider's source map, which lies beside its bundle. */
export const SOURCE_MAP = "provider-bundle.map";

const PLACE = /(?<=\(|at (?:async )?)([^(]+):(\d+):(\d+)(?=\)?$)/;

/** A frame in a packaged provider, with its place in the source. The map is read only here, so it slows no start. */
function inSource(frame: string): string {
  return frame.replace(PLACE, (place, file: string, line: string, column: string) => {
    const map = join(dirname(file.startsWith("file:") ? fileURLToPath(file) : file), SOURCE_MAP);
    if (!existsSync(map)) return place;
    const payload = JSON.parse(readFileSync(map, "utf8")) as SourceMapPayload;
    const { SourceMap } = process.getBuiltinModule("node:module");
    const entry = new SourceMap(payload).findEntry(Number(line) - 1, Number(column) - 1) as Partial<SourceMapping>;
    return entry.originalSource
      ? `${entry.originalSource}:${entry.originalLine! + 1}:${entry.originalColumn! + 1}`
      : place;
  });
}

/** An error's message and its cause, and for a bug in a handler, the file and line. */
export function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const text = error.message || error.name;
  const cause = error.cause instanceof Error && !text.includes(error.cause.message) ? `: ${error.cause.message}` : "";
  const isBug = BUGS.some((kind) => error instanceof kind);
  const frames = (isBug ? (error.stack?.match(/^ +at .*:\d+:\d+\)?$/gm) ?? []) : []).map(inSource);
  const frame = frames.find((each) => !/[ (]node:|node_modules/.test(each)) ?? frames[0];
  return text + cause + (frame ? `\n${frame.trim()}` : "");
}
