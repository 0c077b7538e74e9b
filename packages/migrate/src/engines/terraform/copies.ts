import { existsSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { isAbsolute, join, posix, resolve, sep } from "node:path";
import { formatAddress } from "@iac-interop/core-resources/internal";
import { child, walk } from "@iac-interop/core-values/internal";
import type { Program } from "@iac-interop/hcl-to-pulumi";
import { LOCK_FILE } from "@iac-interop/tf-bridge/internal";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Copy } from "../../model/estate.ts";
import type { Transaction } from "../../model/ports.ts";
import type { EvaluatedProject, ProjectFiles } from "../../model/project.ts";
import { copyInto } from "../../run/transaction.ts";
import { note, refusal } from "../../text/diagnostics.ts";
import { some } from "../../text/words.ts";
import { ignoredAmong } from "./git.ts";

/** Terraform's own files. Its state and its variables hold secrets. */
const NEVER =
  /(^|\/)(\.git|\.terraform|\.terraform\.lock\.hcl|terraform\.tfstate\.d|[^/]*\.(tf|tofu|tfvars)(\.json)?|[^/]*\.tfstate(\.[^/]*)?)$/;

/** Each file at or under a path. Links are followed, but not in a circle. */
export function filesAt(from: string, to: string, above: readonly string[] = []): { from: string; to: string }[] {
  const stats = existsSync(from) ? statSync(from) : undefined;
  if (!stats?.isDirectory()) return stats?.isFile() ? [{ from, to }] : [];
  const real = realpathSync(from);
  if (above.includes(real)) return [];
  const names = readdirSync(from).filter((name) => !NEVER.test(name));
  return names.sort().flatMap((name) => filesAt(join(from, name), posix.join(to, name), [...above, real]));
}

/** The names of arguments that take a folder. Under any other name, a bare word such as `prod` is not taken for one. */
const TAKES_FOLDER = /(^|_)(dir|directory|folder|path|source|context|chart|root)s?$/;

/** Arguments that name something on disk, which a provider may read, by the address of the first instance to have each. */
function pathArguments({ locate, evaluated }: EvaluatedProject): Map<string, string> {
  const found = new Map<string, string>();
  const kinds = new Map<string, Stats | undefined>();
  for (const { address, config } of evaluated.instances) {
    walk(config, ({ data }, steps) => {
      if (typeof data !== "string" || data.length > 1024 || /[\0\n]/.test(data) || isAbsolute(data)) return;
      const path = posix.normalize(data).replace(/\/$/, "");
      if (found.has(path) || /^[./]*$/.test(path) || NEVER.test(path)) return;
      if (!kinds.has(path)) kinds.set(path, existsSync(locate(path)) ? statSync(locate(path)) : undefined);
      const isMeant = data.includes("/") || TAKES_FOLDER.test(steps.findLast((step) => typeof step === "string") ?? "");
      if (kinds.get(path)?.isFile() || (kinds.get(path) && isMeant)) found.set(path, formatAddress(address));
    });
  }
  return found;
}

/**
 * The files that provisioners' commands name, such as a script, and the folder of one that is apart from the modules.
 * What a command only writes to with `>` is left out.
 */
function commandFiles({ locate, evaluated, configuration }: EvaluatedProject): Map<string, string> {
  const found = new Map<string, string>();
  const isModule = (folder: string): boolean =>
    configuration.modules.some((module) => posix.normalize(module.dir) === folder);
  const kindOf = (path: string): Stats | undefined => (existsSync(locate(path)) ? statSync(locate(path)) : undefined);
  for (const { address, provisioners = [] } of evaluated.instances) {
    for (const settings of provisioners) {
      const start = child(settings, "working_dir")?.data;
      const base = posix.normalize(typeof start === "string" ? start : ".").replace(/\/$/, "");
      const paths = isAbsolute(base) ? [] : [base];
      walk(settings, ({ data }) => {
        const words = typeof data === "string" ? data.replace(/>+\s*\S+/g, "").split(/[\s"'`=;|&<()\0]+/) : [];
        for (const path of words.filter((word) => word && !isAbsolute(word)).map((word) => posix.join(base, word)))
          if (!isAbsolute(path) && kindOf(path)?.isFile()) paths.push(path, posix.dirname(path));
      });
      for (const path of paths.filter((each) => !isModule(each) && !/^[./]*$/.test(each) && !NEVER.test(each)))
        if (kindOf(path) && !found.has(path)) found.set(path, formatAddress(address));
    }
  }
  return found;
}

/** What the new project needs of the source's files: those that the program reads, and those that providers read. */
export function planCopies(
  source: EvaluatedProject | ProjectFiles,
  read: readonly { readonly from: string; readonly to: string; readonly only?: RegExp }[],
  isTaken: (path: string) => boolean,
): { copies: Copy[]; notes: Diagnostic[] } {
  const notes: Diagnostic[] = [];
  const files = read.flatMap(({ from, to, only }) => {
    const found = NEVER.test(from) ? [] : filesAt(source.locate(from), to);
    return only ? found.filter((file) => only.test(posix.relative(to, file.to)) && !isTaken(file.to)) : found;
  });
  const clash = files.find(({ to }) => isTaken(to));
  if (clash)
    throw refusal(
      "name-taken",
      `The source reads ${clash.to}, and the new project needs that name.`,
      "Move the file to another folder first.",
    );
  for (const [path, address] of "evaluated" in source ? [...pathArguments(source), ...commandFiles(source)] : []) {
    if (path.startsWith("../"))
      notes.push(
        note(
          "path-outside",
          `${address} names ${path}, which is outside the project. That path now starts from the new project.`,
          "",
          { address },
        ),
      );
    else files.push(...filesAt(source.locate(path), path).filter(({ to }) => !isTaken(to)));
  }
  const unique = [...new Map(files.map((file) => [file.to, file])).values()];
  // Git ignores every downloaded module, but its files are not private, and a clone of the new project needs them.
  const own = unique.flatMap(({ from }) => (from.includes(`${sep}.terraform${sep}`) ? [] : from));
  const ignored = source.ignoredAmong?.(own) ?? ignoredAmong(source.dir, own);
  const copies = unique.map(({ from, to }) => {
    const holdsSecret =
      "secrets" in source && source.secrets.origins.size > 0 && source.secrets.holds(readFileSync(from, "utf8").trim());
    if (holdsSecret)
      notes.push(note("secret-file", `${to} holds a secret. It was copied from the source, and git ignores it.`));
    return { from, to, isIgnored: holdsSecret || ignored.has(from) };
  });
  const kept = `Git ignored these files in the source, and ignores their copies: ${some(unique.flatMap(({ from, to }) => (ignored.has(from) ? to : [])))}.`;
  if (ignored.size > 0) notes.push(note("ignored-file", kept, "Give them to whoever clones the new project."));
  return { copies, notes };
}

/** The text of `left-behind.txt`: each file that a variable could name and that was not copied, and where that list is whole. */
export function leftBehindText(source: ProjectFiles, program: Program, copies: readonly Copy[]): string {
  const copied = new Set(copies.map(({ from }) => resolve(from)));
  const isOutside = (path: string): boolean => /^\.\.(\/|$)/.test(path);
  const surveyed = [...new Set([...program.openFolders, ...program.copies.map(({ from }) => from).filter(isOutside)])];
  const files = surveyed.flatMap((folder) => filesAt(source.locate(folder), folder));
  const left = files.filter(({ from, to }) => !copied.has(resolve(from)) && !/(^|\/)node_modules\//.test(to));
  const outside = [...surveyed, ...(source.misses ?? [])].filter(isOutside).map((path) => `!${path}`);
  const lines = [...new Set([...left.map(({ to }) => to), ...outside])].filter((line) => !/[\r\n]/.test(line));
  return lines.map((line) => `${line}\n`).join("");
}

export async function copyLockFile(tx: Transaction, from: string, dir: string): Promise<void> {
  if (existsSync(join(from, LOCK_FILE))) await copyInto(tx, dir, [{ from: join(from, LOCK_FILE), to: LOCK_FILE }]);
}
