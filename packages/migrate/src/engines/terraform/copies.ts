import { existsSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { isAbsolute, join, posix, resolve } from "node:path";
import { formatAddress } from "@iac-interop/core-resources/internal";
import { child, walk } from "@iac-interop/core-values/internal";
import { LOCK_FILE } from "@iac-interop/tf-bridge/internal";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Copy } from "../../model/estate.ts";
import type { Transaction } from "../../model/ports.ts";
import type { EvaluatedProject } from "../../model/project.ts";
import { copyInto } from "../../run/transaction.ts";
import { note, refusal } from "../../text/diagnostics.ts";

/** Terraform's own files. Its state and its variables hold secrets. */
const NEVER =
  /(^|\/)(\.git|\.terraform|\.terraform\.lock\.hcl|terraform\.tfstate\.d|[^/]*\.(tf|tofu|tfvars)(\.json)?|[^/]*\.tfstate(\.[^/]*)?)$/;

/** Each file at or under a path. Links are followed, but not in a circle. */
function filesAt(from: string, to: string, above: readonly string[] = []): { from: string; to: string }[] {
  const stats = existsSync(from) ? statSync(from) : undefined;
  if (!stats?.isDirectory()) return stats?.isFile() ? [{ from, to }] : [];
  const real = realpathSync(from);
  if (above.includes(real)) return [];
  const names = readdirSync(from).filter((name) => !NEVER.test(name));
  return names.sort().flatMap((name) => filesAt(join(from, name), posix.join(to, name), [...above, real]));
}

/** Arguments that name something on disk, which a provider may read, by the address of the first instance to have each. */
function pathArguments({ dir, evaluated }: EvaluatedProject): Map<string, string> {
  const texts = new Map<string, string>();
  for (const { address, config } of evaluated.instances) {
    walk(config, ({ data }) => {
      if (typeof data !== "string" || data.length > 1024 || /[\0\n]|^[./]*$/.test(data) || isAbsolute(data)) return;
      const path = posix.normalize(data).replace(/\/$/, "");
      if (!texts.has(path) && !/^[./]*$/.test(path)) texts.set(path, formatAddress(address));
    });
  }
  return new Map([...texts].filter(([path]) => !NEVER.test(path) && existsSync(resolve(dir, path))));
}

/**
 * The files that provisioners' commands name, such as a script, and the folder of one that is apart from the modules.
 * What a command only writes to with `>` is left out.
 */
function commandFiles({ dir, evaluated, configuration }: EvaluatedProject): Map<string, string> {
  const found = new Map<string, string>();
  const isModule = (folder: string): boolean =>
    configuration.modules.some((module) => posix.normalize(module.dir) === folder);
  const kindOf = (path: string): Stats | undefined =>
    existsSync(resolve(dir, path)) ? statSync(resolve(dir, path)) : undefined;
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
  source: EvaluatedProject,
  read: readonly { readonly from: string; readonly to: string }[],
  isTaken: (path: string) => boolean,
): { copies: Copy[]; notes: Diagnostic[] } {
  const notes: Diagnostic[] = [];
  const files = read
    .filter(({ from }) => !NEVER.test(from))
    .flatMap(({ from, to }) => filesAt(resolve(source.dir, from), to));
  const clash = files.find(({ to }) => isTaken(to));
  if (clash)
    throw refusal(
      "name-taken",
      `The source reads ${clash.to}, and the new project needs that name.`,
      "Move the file to another folder first.",
    );
  for (const [path, address] of [...pathArguments(source), ...commandFiles(source)]) {
    if (path.startsWith("../"))
      notes.push(
        note(
          "path-outside",
          `${address} names ${path}, which is outside the project. That path now starts from the new project.`,
          "",
          { address },
        ),
      );
    else files.push(...filesAt(resolve(source.dir, path), path).filter(({ to }) => !isTaken(to)));
  }
  const copies = [...new Map(files.map((file) => [file.to, file])).values()].map((file) => ({
    ...file,
    holdsSecret: source.secrets.origins.size > 0 && source.secrets.holds(readFileSync(file.from, "utf8").trim()),
  }));
  for (const { to } of copies.filter(({ holdsSecret }) => holdsSecret))
    notes.push(note("secret-file", `${to} holds a secret. It was copied from the source, and git ignores it.`));
  return { copies, notes };
}

export async function copyLockFile(tx: Transaction, from: string, dir: string): Promise<void> {
  if (existsSync(join(from, LOCK_FILE))) await copyInto(tx, dir, [{ from: join(from, LOCK_FILE), to: LOCK_FILE }]);
}
