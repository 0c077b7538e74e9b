import { existsSync } from "node:fs";
import { cp, mkdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { reveal, type Value } from "@iac-interop/core-values";
import { objectValue, stringifyJson, valueToJson } from "@iac-interop/core-values/internal";
import { type Expression, parseExpression } from "@iac-interop/hcl";
import type { Block } from "@iac-interop/hcl/internal";
import { LOCK_FILE } from "@iac-interop/tf-bridge/internal";
import type { AppStack } from "../../sources/cdktf/read-app.ts";
import { printFiles, rewriteStack, type Placed } from "../../sources/cdktf/rewrite.ts";
import { attribute, block, text, withArguments } from "../../engines/terraform/hcl/syntax.ts";
import { linkProviders } from "../../engines/terraform/link-providers.ts";
import { REMOTE_STATE } from "../../engines/terraform/providers.ts";
import { writeFiles } from "../pulumi/write.ts";
import { carryFiles, type Carried } from "../../sources/cdktf/files.ts";
import { withJsonencode } from "../../engines/terraform/hcl/policies.ts";
import { liftSecrets } from "../../sources/cdktf/secrets.ts";

export const STATE_FILE = "terraform.tfstate";
export const SECRETS_FILE = "secrets.auto.tfvars.json";
const VALUES_FILE = "terraform.tfvars.json";

export interface TerraformFiles extends Pick<Carried, "modules" | "notes"> {
  readonly files: ReadonlyMap<string, string>;
  readonly copies: Carried["files"];
  /** The values of the sensitive variables. */
  readonly secrets: ReadonlyMap<string, Value>;
}

/** The stacks that moved together keep their states side by side. */
function readsNewState(old: Block, producer: string): Block {
  const config = parseExpression('{ path = "" }') as Expression & { kind: "object" };
  const items = [{ ...config.items[0]!, value: text(`../${producer}/${STATE_FILE}`) }];
  return withArguments(old, { backend: text("local"), workspace: undefined, config: { ...config, items } });
}

function movedBlocks({ names }: AppStack): Pick<Placed, "block" | "file">[] {
  const moves = [...names].filter(
    ([was, { flat }]) => !/^(data|local|output)\./.test(was) && !was.endsWith(`.${flat}`),
  );
  return moves.map(([was, { flat }]) => {
    const ends = [
      attribute("from", parseExpression(was)),
      attribute("to", parseExpression(was.replace(/[^.]+$/, flat))),
    ];
    return { block: block("moved", [], ends), file: "moved.tf" };
  });
}

export const valuesText = (values: Iterable<readonly [string, Value]>): string =>
  `${stringifyJson(valueToJson(reveal(objectValue(values))), "  ")}\n`;

/** A `.gitignore`. `hidden` are the paths of other files that hold secrets. */
export function ignoreText(hidden: readonly string[]): string {
  const patterns = hidden.map((path) => `/${path.replace(/[\\*?[\s]/g, "\\$&")}`);
  return [".terraform/", "*.tfstate", "*.tfstate.*", SECRETS_FILE, ...patterns, ""].join("\n");
}

/** Step 2: a stack as the files of a Terraform project. It writes nothing. */
export function terraformFiles(stack: AppStack): TerraformFiles {
  const { source, producers } = stack;
  const carried = carryFiles(
    source,
    (path) => [VALUES_FILE, SECRETS_FILE, ".gitignore"].includes(path),
    (call) => stack.names.get(`module.${call}`)!.flat,
  );
  const relocated = rewriteStack(stack, true).map((each): Placed => {
    const [, id = ""] = /([^.]+)$/.exec(each.was) ?? [];
    const producer = each.was === `data.${REMOTE_STATE}.${id}` ? producers.get(id) : undefined;
    const folder = each.was === `module.${id}` ? carried.sources.get(id) : undefined;
    if (producer) return { ...each, block: readsNewState(each.block, producer.name) };
    return folder ? { ...each, block: withArguments(each.block, { source: text(folder) }) } : each;
  });
  const { placed, variables } = liftSecrets(relocated, source);
  const files = printFiles([
    ...placed.map((each) => ({ ...each, block: withJsonencode(each.block) })),
    ...movedBlocks(stack),
  ]);
  const plain = [...variables].filter(([, value]) => !value.secret);
  if (plain.length > 0) files.set(VALUES_FILE, valuesText(plain));
  files.set(".gitignore", ignoreText(carried.files.flatMap(({ to, holdsSecret }) => (holdsSecret ? [to] : []))));
  const secrets = new Map([...variables].filter(([, value]) => value.secret));
  return { files, secrets, copies: carried.files, modules: carried.modules, notes: carried.notes };
}

/** Step 3. `withSecrets` writes the sensitive variables' values too, for the owner's eyes only. */
export async function writeTerraform(
  out: string,
  { dir }: AppStack,
  project: TerraformFiles,
  withSecrets: boolean,
): Promise<void> {
  await mkdir(out, { recursive: true });
  await writeFiles(out, project.files);
  const options = { recursive: true, dereference: true, preserveTimestamps: true };
  const filter = (path: string): boolean => !/^\.(git|terraform)$|\.(tfstate|tfvars)(\.|$)/.test(basename(path));
  for (const { from, to } of project.modules) await cp(from, join(out, to), { ...options, filter });
  for (const { from, to } of project.copies) await cp(from, join(out, to), options);
  if (existsSync(join(dir, LOCK_FILE))) await cp(join(dir, LOCK_FILE), join(out, LOCK_FILE), options);
  await linkProviders(dir, out, true);
  if (withSecrets && project.secrets.size > 0)
    await writeFile(join(out, SECRETS_FILE), valuesText(project.secrets), { mode: 0o600 });
}
