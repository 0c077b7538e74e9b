import { posix } from "node:path";
import type { Origin, Sym } from "../tree/nodes.ts";
import { quote } from "./text.ts";

/** Libraries come first, then generated packages, then modules. Any other file is last. */
const ORDER = [
  /^@pulumi\/pulumi$/,
  /^@iac-interop\//,
  /^components\.ts$/,
  /^[@#]|^sdks\/(?!modules\/)/,
  /^(\.\.\/)?(sdks\/)?modules\//,
  /^/,
];

export function importLine(names: string, from: string, target: string): string {
  const path = posix.relative(posix.join("/project", from, ".."), posix.join("/project", target));
  const specifier = !target.endsWith(".ts") ? target : path.startsWith(".") ? path : `./${path}`;
  return `import ${names && `${names} from `}${quote(specifier)};\n`;
}

/** The import lines of the file at `path`, for these symbols from these places. */
export function importLines(path: string, imported: ReadonlyMap<Sym, Origin>): string {
  const rank = (target: string): number => ORDER.findIndex((pattern) => pattern.test(target));
  const targets = [...new Set(Array.from(imported.values(), (origin) => origin.path))].filter((each) => each !== path);
  return targets
    .sort((a, b) => rank(a) - rank(b) || (a < b ? -1 : 1))
    .map((target) => {
      const own = [...imported].filter(([, origin]) => origin.path === target);
      const [symbol, { form }] = own[0]!;
      if (form === "namespace") return importLine(`* as ${symbol.name}`, path, target);
      const names = (wanted: Origin["form"]): string[] =>
        own.flatMap(([{ name }, origin]) => (origin.form === wanted ? name : [])).sort();
      return importLine(
        `{ ${[...names("named"), ...names("type").map((name) => `type ${name}`)].join(", ")} }`,
        path,
        target,
      );
    })
    .join("");
}
