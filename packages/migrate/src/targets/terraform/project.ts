import { basename, join } from "node:path";
import type { Value } from "@iac-interop/core-values";
import { objectValue } from "@iac-interop/core-values/internal";
import { parseExpression, printBody } from "@iac-interop/hcl";
import type { Block } from "@iac-interop/hcl/internal";
import { addressOf, attribute, body, object, text, withArguments } from "@iac-interop/hcl/internal/build";
import { LOCK_FILE } from "@iac-interop/tf-bridge/internal";
import { copyLockFile } from "../../engines/terraform/copies.ts";
import { printFiles } from "../../engines/terraform/hcl/arrange.ts";
import { linkProviders } from "../../engines/terraform/link-providers.ts";
import type { HclCode, Root } from "../../model/estate.ts";
import type { Transaction } from "../../model/ports.ts";
import { ignoreLine } from "../../run/files.ts";
import { copyInto } from "../../run/transaction.ts";
import { jsonText } from "../../text/words.ts";

export const STATE_FILE = "terraform.tfstate";
export const STATE_FILES = [STATE_FILE, `${STATE_FILE}.backup`];
export const SECRETS_FILE = "secrets.auto.tfvars.json";
/** It has the plain values that came from a flag, the environment or an ignored file, and git ignores it. */
export const PRIVATE_FILE = "private.auto.tfvars.json";
const VALUES_FILE = "terraform.tfvars.json";

export const secretVariables = ({ variables }: HclCode): [string, Value][] =>
  [...variables].filter(([, { secret }]) => secret);

export const privateValues = ({ code, deployment }: Root<HclCode>): [string, Value][] =>
  [...code.variables].filter(([name, { secret }]) => !secret && deployment.privateVariables.has(name));

export const secretAssets = ({ assets }: HclCode): string[] =>
  [...assets].flatMap(([path, { secret }]) => (secret ? path : []));

const valuesText = (values: Iterable<readonly [string, Value]>): string => `${jsonText(objectValue(values), "  ")}\n`;

/** Points a `terraform_remote_state` at the state of another root. Roots that move together have their folders side by side. */
function readingState(old: Block, { folder }: Root): Block {
  return withArguments(old, { backend: text("local"), config: object([["path", text(`../${folder}/${STATE_FILE}`)]]) });
}

/** The text of each file of a root's project, but for the files that hold secrets. */
export function projectFiles({ code, links, deployment }: Root<HclCode>): Map<string, string> {
  const linked = code.blocks.map(({ block, file }) => {
    const producer = links.get(addressOf(block));
    return { file, block: producer ? readingState(block, producer) : block };
  });
  const files = printFiles(linked);
  const plain = [...code.variables].filter(([name, { secret }]) => !secret && !deployment.privateVariables.has(name));
  const written = printBody(
    body(plain.map(([name, value]) => attribute(name, parseExpression(jsonText(value).replace(/([$%])\{/g, "$1$1{"))))),
  );
  if (plain.length > 0) files.set(code.valuesFile ?? VALUES_FILE, code.valuesFile ? written : valuesText(plain));
  const hidden = [...code.copies.flatMap(({ to, isIgnored }) => (isIgnored ? to : [])), ...secretAssets(code)];
  return files.set(
    ".gitignore",
    [".terraform/", "*.tfstate", "*.tfstate.*", SECRETS_FILE, PRIVATE_FILE, ...hidden.map(ignoreLine), ""].join("\n"),
  );
}

/** Writes a project. `withSecrets` also writes the sensitive variables' values, in a file that only its owner can read. */
export async function writeTerraform(
  tx: Transaction,
  dir: string,
  files: ReadonlyMap<string, string>,
  root: Root<HclCode>,
  withSecrets: boolean,
): Promise<void> {
  const { code } = root;
  const isWanted = (path: string): boolean => !/^\.(git|terraform)$|\.(tfstate|tfvars)(\.|$)/.test(basename(path));
  await tx.write(dir, files);
  await copyInto(tx, dir, code.copies, isWanted);
  await copyLockFile(tx, code.providersDir, dir);
  for (const [path, { bytes, secret }] of code.assets) await tx.write(dir, [[path, bytes]], secret ? 0o600 : undefined);
  await tx.claim(join(dir, ".terraform"), join(dir, LOCK_FILE));
  await linkProviders(code.providersDir, dir, true);
  if (privateValues(root).length > 0) await tx.write(dir, [[PRIVATE_FILE, valuesText(privateValues(root))]], 0o600);
  const secrets = withSecrets ? secretVariables(code) : [];
  if (secrets.length > 0) await tx.write(dir, [[SECRETS_FILE, valuesText(secrets)]], 0o600);
}
