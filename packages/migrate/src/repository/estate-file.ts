// The estate file: every root of a repository, with its environments.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Document, isMap, isNode, isScalar, LineCounter, parseDocument, type YAMLMap } from "yaml";
import { z } from "zod";
import { hasConfiguration } from "../engines/terraform/outline.ts";
import { UNIT_FILE } from "../engines/terragrunt/tree.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { StackEntry } from "../model/repository.ts";
import { isSetting, portablePath } from "../run/files.ts";
import { obstacle, refusal, Refusal } from "../text/diagnostics.ts";

/** The workspace has folders of these names. */
export const RESERVED_ROOTS = /^(modules|sdks|vendor|node_modules|pulumi|.*\.(json|md))$/i;
const NAME = /^\w[\w.-]{0,99}$/;

const texts = z.array(z.string()).default([]);
const stackSchema = z.strictObject({
  workspace: z.string().optional(),
  varFiles: texts,
  backendConfig: texts,
  terragrunt: z.string().optional(),
});
const fileSchema = z.strictObject({
  roots: z.record(
    z.string(),
    z.strictObject({
      dir: z.string().optional(),
      stacks: z.record(
        z.string(),
        z.preprocess((given) => given || {}, stackSchema),
      ),
    }),
  ),
});

const KEYS = "A root has dir and stacks. A stack has workspace, varFiles and backendConfig, or terragrunt.";

const YAML_FAULTS: Readonly<Record<string, string>> = {
  DUPLICATE_KEY: "This name is given twice.",
  TAB_AS_INDENT: "This line is indented with a tab, and YAML needs spaces.",
};

/** Reads an estate file for the repository `dir`. It refuses every fault at once, each with its line. `moved` may have lost their source. */
export async function readEstateFile(file: string, dir: string, moved: readonly string[] = []): Promise<StackEntry[]> {
  const bytes = await readFile(file).catch(({ code }: NodeJS.ErrnoException) => {
    throw refusal(
      "invalid-estate",
      `The estate file ${file} cannot be read (${code}).`,
      "`iac-interop discover` writes one.",
    );
  });
  const lineCounter = new LineCounter();
  // Every scalar is text, so that a stack may be named 2024 or true.
  const document = parseDocument(new TextDecoder().decode(bytes), { lineCounter, schema: "failsafe", merge: true });
  const faults: Diagnostic[] = [];
  const faultAt = (offset: number, summary: string, advice?: string): void =>
    void faults.push(
      obstacle("invalid-estate", summary, advice, { range: { file, line: lineCounter.linePos(offset).line } }),
    );
  function fault(path: readonly PropertyKey[], summary: string, advice?: string): void {
    const parent = document.getIn(path.slice(0, -1), true);
    const pair = isMap(parent) ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1)) : undefined;
    const node = pair?.key ?? document.getIn(path, true);
    if (isNode(node) || path.length === 0) faultAt(isNode(node) ? node.range![0] : 0, summary, advice);
    else fault(path.slice(0, -1), summary, advice);
  }
  // The parser's message quotes the file, where a backend's setting may be a credential.
  for (const { pos, code } of document.errors.slice(0, 1))
    faultAt(pos[0], YAML_FAULTS[code] ?? "This is not valid YAML in UTF-8, with LF or CRLF line ends.");
  const { data, error } =
    faults.length > 0 ? { data: undefined, error: undefined } : fileSchema.safeParse(document.toJS());
  for (const issue of error?.issues ?? []) {
    if (issue.code === "unrecognized_keys")
      for (const key of issue.keys) fault([...issue.path, key], `There is no setting ${key}.`, KEYS);
    else {
      const kind = issue.code === "invalid_type" && { array: "a list", string: "one text" }[String(issue.expected)];
      fault(issue.path, `${issue.path.join(".") || "The file"} must be given, as ${kind || "a mapping"}.`);
    }
  }

  const roots = Object.entries(data?.roots ?? {});
  const entries = roots.flatMap(([root, { dir: folder, stacks }], index) => {
    const isTwin = roots.slice(0, index).some(([other]) => other.toLowerCase() === root.toLowerCase());
    if (!NAME.test(root) || RESERVED_ROOTS.test(root) || isTwin || root.startsWith("_") || /\W$/.test(root))
      fault(
        ["roots", root],
        `${JSON.stringify(root)} cannot name a project's folder.`,
        "Choose another name, of letters, digits and hyphens.",
      );
    return Object.entries(stacks).map(([stack, { terragrunt, workspace, ...given }]): StackEntry => {
      const path = ["roots", root, "stacks", stack];
      const own = resolve(dir, terragrunt ?? folder ?? ".");
      const isNeeded = !moved.includes(`${root}/${stack}`);
      const hasOthers =
        folder !== undefined || workspace !== undefined || given.varFiles.length + given.backendConfig.length > 0;
      const isGenerated = own.includes(".terragrunt-stack");
      if (!NAME.test(stack))
        fault(path, `${JSON.stringify(stack)} cannot name a stack.`, 'Use letters, digits, "-", "_" and ".".');
      if (terragrunt === undefined && folder === undefined)
        fault(path, "This stack has no terragrunt, and its root has no dir.", KEYS);
      else if (terragrunt !== undefined && hasOthers)
        fault(path, "A Terragrunt unit has its own module, state and variables.", KEYS);
      else if (isNeeded && terragrunt === undefined && !hasConfiguration(own))
        fault(["roots", root, "dir"], existsSync(own) ? `${own} has no .tf file.` : `There is no folder ${own}.`);
      else if (isNeeded && terragrunt !== undefined && !isGenerated && !existsSync(join(own, UNIT_FILE)))
        fault([...path, "terragrunt"], `${own} has no ${UNIT_FILE}.`);
      const found = (key: keyof typeof given): string[] =>
        given[key].map((each, i) => {
          if (key === "backendConfig" && isSetting(each)) return each;
          if (isNeeded && existsSync(own) && !existsSync(resolve(own, each)))
            fault(
              [...path, key, i],
              `There is no file ${resolve(own, each)}.`,
              "A file's path starts at its root's dir.",
            );
          return resolve(own, each);
        });
      const from = terragrunt === undefined ? "terraform" : "terragrunt";
      return {
        root,
        stack,
        from,
        dir: own,
        workspace,
        varFiles: found("varFiles"),
        backendConfig: found("backendConfig"),
      };
    });
  });
  if (data && entries.length === 0) fault([], "The file names no stack.");
  if (faults.length > 0) throw new Refusal([...new Map(faults.map((each) => [JSON.stringify(each), each])).values()]);
  return entries;
}

/** The text of an estate file, with a comment above each guess. `remarks` go at its end. */
export function estateFileText(dir: string, entries: readonly StackEntry[], remarks: readonly string[]): string {
  const document = new Document({ roots: {} });
  const roots = document.get("roots") as YAMLMap;
  for (const { root, stack, from, dir: own, workspace, varFiles, backendConfig, guess } of entries) {
    const folder = portablePath(dir, own) || ".";
    if (!roots.has(root))
      roots.set(root, document.createNode({ ...(from === "terraform" && { dir: folder }), stacks: {} }));
    const near = (files: readonly string[]) =>
      files.length > 0 ? files.map((file) => portablePath(own, file)) : undefined;
    const settings =
      from === "terragrunt"
        ? { terragrunt: folder }
        : { workspace, backendConfig: near(backendConfig), varFiles: near(varFiles) };
    const key = Object.assign(document.createNode(stack), guess && { commentBefore: ` Guess: ${guess}` });
    (roots.getIn([root, "stacks"]) as YAMLMap).set(key, document.createNode(settings, { flow: true }));
  }
  document.comment = remarks.map((line) => ` ${line}`).join("\n") || null;
  return document.toString({ lineWidth: 0, flowCollectionPadding: true }).replace(/\[ (.*?) \]/g, "[$1]");
}
