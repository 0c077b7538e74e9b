import { existsSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { parseDocument } from "yaml";
import { z } from "zod";
import { refusal } from "../../text/diagnostics.ts";

const PROJECT_FILES = ["Pulumi.yaml", "Pulumi.yml", "Pulumi.json"];

const projectFile = z.object({
  name: z.coerce.string().regex(/^(?!undefined$|null$)[\w.-]+$/),
  main: z.string().nullish(),
  stackConfigDir: z.string().nullish(),
  backend: z.object({ url: z.string().nullish() }).nullish(),
  plugins: z.object({ providers: z.array(z.object({ name: z.string(), path: z.string() })).nullish() }).nullish(),
});

export interface PulumiProject {
  readonly dir: string;
  readonly name: string;
  /** Where the program runs, and so where the paths of its assets start. */
  readonly programDir: string;
  /** The URL in its project file. */
  readonly backend: string | undefined;
  /** By name, the folder of each plugin that the project brings itself. */
  readonly plugins: ReadonlyMap<string, string>;
  /** The file of a stack's config, which need not exist. */
  configFile(stack: string): string;
}

const fileIn = (dir: string): string | undefined =>
  PROJECT_FILES.map((name) => join(dir, name)).find((file) => existsSync(file));

export const isPulumiProject = (dir: string): boolean => fileIn(dir) !== undefined;

/** Undefined for a folder that has no project file. */
export async function readProject(dir: string): Promise<PulumiProject | undefined> {
  const file = fileIn(dir);
  if (!file) return undefined;
  const damaged = (how: string): Error =>
    refusal("damaged-file", `${file} is not a Pulumi project file: ${how}.`, "Correct it.");
  const document = parseDocument(new TextDecoder().decode(await readFile(file)));
  // The parser's message quotes the file, whose config may hold a secret.
  const [fault] = document.errors;
  if (fault) throw damaged(`it is not valid YAML in UTF-8 at line ${fault.linePos?.[0].line ?? 1}`);
  const { data, error } = projectFile.safeParse(document.toJS());
  if (error) throw damaged(`${error.issues[0]!.path.join(".") || "its content"} is missing or wrong`);

  const main = resolve(dir, data.main ?? ".");
  const extension = file.slice(file.lastIndexOf("."));
  return {
    dir,
    name: data.name,
    programDir: statSync(main, { throwIfNoEntry: false })?.isDirectory() ? main : dirname(main),
    backend: data.backend?.url || undefined,
    plugins: new Map(data.plugins?.providers?.map(({ name, path }) => [name, resolve(dir, path)])),
    configFile: (stack) => resolve(dir, data.stackConfigDir ?? ".", `Pulumi.${stack.split("/").at(-1)}${extension}`),
  };
}
