import { existsSync } from "node:fs";
import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { randomUUID } from "node:crypto";
import { secretTexts } from "@iac-interop/core-resources/internal";
import { reveal } from "@iac-interop/core-values";
import { stringifyJson, valueToJson } from "@iac-interop/core-values/internal";
import { LOCK_FILE, type EngineName } from "@iac-interop/tf-bridge/internal";
import { linkProviders } from "../../engines/terraform/link-providers.ts";
import { some } from "../../checks/check.ts";
import type { Run } from "../../run/run.ts";
import { loadProject, type LoadedProject, type ReadOptions } from "../../engines/terraform/read.ts";
import { writeFiles } from "../../targets/pulumi/write.ts";
import { ignoreText, SECRETS_FILE, STATE_FILE, valuesText } from "../../targets/terraform/project.ts";
import { pushState } from "../../targets/terraform/state.ts";
import type { RecoveredStack } from "./recovered.ts";
import { VERSIONS_FILE, versionsText, type Installed } from "./requirements.ts";
import type { Translation } from "./translate.ts";

const secretAssets = ({ assets }: RecoveredStack): string[] =>
  [...assets].flatMap(([path, { secret }]) => (secret ? [path] : []));

/** The files that `--allow-plaintext-state` lets hold secrets. */
export const plaintextFiles = (recovered: RecoveredStack): string[] => [
  STATE_FILE,
  `${STATE_FILE}.backup`,
  SECRETS_FILE,
  ...secretAssets(recovered),
];

/** OpenTofu encrypts a state by this variable alone, with nothing in the project. */
export const encrypts = (engine: EngineName, env: NodeJS.ProcessEnv): boolean =>
  engine === "tofu" && Boolean(env.TF_ENCRYPTION);

export function refusePlaintext(recovered: RecoveredStack, encrypted: boolean): void {
  const values = [
    ...Array.from(recovered.resources, ([name, { marked }]) => [name, marked] as const),
    ...recovered.outputs,
  ];
  const inState = encrypted ? [] : values.filter(([, value]) => secretTexts(value).length > 0).map(([name]) => name);
  const holders = [...inState, ...secretAssets(recovered)];
  if (holders.length === 0) return;
  throw new Error(
    `The stack holds secrets (${some(holders)}), and Terraform keeps a local state and its files in clear. Add --allow-plaintext-state to write them, git-ignored and readable only by you, or have OpenTofu encrypt the state with TF_ENCRYPTION.`,
  );
}

/** `withSecrets` writes the sensitive variables' values too, for the owner's eyes only. */
export async function writeProject(
  out: string,
  recovered: RecoveredStack,
  { files, secrets }: Translation,
  installed: Installed,
  withSecrets: boolean,
): Promise<void> {
  const own = [
    [VERSIONS_FILE, versionsText(installed.requirements)],
    [".gitignore", ignoreText(secretAssets(recovered))],
  ] as const;
  await writeFiles(out, new Map([...files, ...own]));
  for (const [path, { bytes, secret }] of recovered.assets) {
    await mkdir(dirname(join(out, path)), { recursive: true });
    await writeFile(join(out, path), bytes, secret ? { mode: 0o600 } : {});
  }
  if (existsSync(join(installed.dir, LOCK_FILE))) await cp(join(installed.dir, LOCK_FILE), join(out, LOCK_FILE));
  await linkProviders(installed.dir, out, true);
  if (withSecrets && secrets.size > 0) await writeFile(join(out, SECRETS_FILE), valuesText(secrets), { mode: 0o600 });
}

/** The new project is read as any source is, through its own CLI. */
export function readProject(run: Run, out: string, engine: EngineName, more: ReadOptions = {}): Promise<LoadedProject> {
  const env = { ...run.env, IAC_INTEROP_ENGINE: engine, TF_DATA_DIR: undefined };
  return loadProject({ ...run, env }, out, { ...more, workspace: "default", mayBeEmpty: true });
}

/** Without their file, the sensitive variables get the stack's values. */
export function withVariables(deployed: LoadedProject, { secrets }: Translation): LoadedProject {
  const { project, configuration, options } = deployed;
  if (existsSync(join(project.dir, SECRETS_FILE))) return deployed;
  const declared = [...secrets].filter(([name]) => configuration.root.variables.has(name));
  const recorded = new Map(declared.map(([name, value]) => [name, stringifyJson(valueToJson(reveal(value)))]));
  return { ...deployed, options: { ...options, recorded } };
}

/** Step 4. `mustEncrypt` is set where only encryption allows the secrets to be written. */
export async function importState(
  run: Run,
  empty: LoadedProject,
  { resources }: RecoveredStack,
  mustEncrypt: boolean,
): Promise<void> {
  const instances = Array.from(resources.values(), ({ instance }) => instance);
  await pushState(run, empty, { lineage: randomUUID(), serial: 0, instances, outputs: new Map() });
  if (!mustEncrypt || (await readFile(join(empty.project.dir, STATE_FILE), "utf8")).includes('"encrypted_data"'))
    return;
  throw new Error("TF_ENCRYPTION is set, and does not encrypt the state. Give it a `state` block with a method.");
}
