import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { formatAddress, secretTexts } from "@iac-interop/core-resources/internal";
import { stringifyJson } from "@iac-interop/core-values/internal";
import { readJsonFile } from "../../engines/terraform/json-file.ts";
import { type LoadedProject, loadProject, openWith } from "../../engines/terraform/read.ts";
import { stateStoreOf } from "../../engines/terraform/store.ts";
import type { HclCode, Root } from "../../model/estate.ts";
import type { TargetRecord } from "../../model/manifest.ts";
import type { MigratedStack, Run, Target, Translation } from "../../model/ports.ts";
import { saveBackup } from "../../record/backups.ts";
import { note, refusal } from "../../text/diagnostics.ts";
import { jsonText, some } from "../../text/words.ts";
import { terraformTargetGuide } from "./guide.ts";
import { observeProject } from "./observe.ts";
import {
  PRIVATE_FILE,
  privateValues,
  projectFiles,
  secretAssets,
  SECRETS_FILE,
  secretVariables,
  STATE_FILE,
  STATE_FILES,
  writeTerraform,
} from "./project.ts";
import { pushState } from "./state.ts";

/** OpenTofu encrypts a state by this variable alone, with nothing in the project. */
const encrypts = ({ engine }: Root, env: NodeJS.ProcessEnv): boolean => engine === "tofu" && Boolean(env.TF_ENCRYPTION);

/** Refuses to write a secret in clear: to a state that is not encrypted, or to an asset. */
function refusePlaintext(run: Run, root: Root<HclCode>): void {
  const { snapshot, resources } = root.deployment;
  const instances = [...snapshot.instances, ...resources.map(({ instance }) => instance)];
  const values = [
    ...instances.map(({ address, value }) => [formatAddress(address), value] as const),
    ...snapshot.outputs,
  ];
  const inState = encrypts(root, run.env) ? [] : values.filter(([, value]) => secretTexts(value).length > 0);
  const holders = [...new Set(inState.map(([name]) => name)), ...secretAssets(root.code)];
  if (holders.length === 0) return;
  throw refusal(
    "plaintext-state",
    `The state holds secrets (${some(holders)}), and Terraform keeps a local state and its files in clear.`,
    "Add --allow-plaintext-state to write them, git-ignored and readable only by you, or have OpenTofu encrypt the state with TF_ENCRYPTION.",
  );
}

/** The run for a new project. What the environment says of the source's data directory and arguments does not apply to it. */
function inProject(run: Run, engine: string): Run {
  const kept = Object.entries(run.env).filter(([name]) => !/^TF_(CLI_ARGS|DATA_DIR)/.test(name));
  return { ...run, env: { ...Object.fromEntries(kept), IAC_INTEROP_ENGINE: engine } };
}

/** Reads the new project through its own CLI. Without their file, the sensitive variables get the source's values. */
function load(run: Run, dir: string, { engine, code }: Root<HclCode>, owned = false): Promise<LoadedProject> {
  const given = existsSync(join(dir, SECRETS_FILE)) ? [] : secretVariables(code);
  const recorded = new Map(given.map(([name, value]) => [name, jsonText(value)]));
  return loadProject(inProject(run, engine), dir, { owned, workspace: "default", recorded, mayBeEmpty: true });
}

async function open(run: Run, dir: string, root: Root<HclCode>, { plaintext }: TargetRecord): Promise<MigratedStack> {
  const permitted = plaintext ? [...STATE_FILES, SECRETS_FILE, ...secretAssets(root.code)] : [];
  return {
    notes: [],
    nameOf: ({ address }) => formatAddress(address),
    observe: async (options) =>
      observeProject(run, await load(run, dir, root), root.deployment.snapshot, permitted, options?.stateOnly),
  };
}

async function translate(run: Run, dir: string, root: Root<HclCode>, plaintext: boolean): Promise<Translation> {
  if (!plaintext) refusePlaintext(run, root);
  const { name, engine, deployment, code } = root;
  const record = { tool: engine, project: name, stack: deployment.origin.workspace!, plaintext };
  const files = projectFiles(root);
  const secrets = secretVariables(code).map(([name]) => name);
  const unset = `These sensitive variables have no value in any file: ${secrets.join(", ")}.`;
  return {
    record,
    notes: secrets.length > 0 && !plaintext ? [note("unset-variables", unset, "Set each as TF_VAR_NAME.")] : [],
    secretVariables: new Map([...secrets, ...privateValues(root).map(([name]) => name)].map((name) => [name, ""])),
    firmEdges: deployment.edges,
    write: (tx) => writeTerraform(tx, dir, files, root, plaintext),
    async importState(tx) {
      await pushState(run, tx, await load(run, dir, root, true), code.state);
      const mustEncrypt = encrypts(root, run.env) && !plaintext;
      if (mustEncrypt && !(await readFile(join(dir, STATE_FILE), "utf8")).includes('"encrypted_data"'))
        throw refusal(
          "plaintext-state",
          "TF_ENCRYPTION is set, and does not encrypt the state.",
          "Give it a `state` block with a method.",
        );
      return open(run, dir, root, record);
    },
  };
}

/** A Terraform or OpenTofu project with a local state. */
export const terraformTarget: Target<"hcl"> = {
  title: "Terraform",
  form: "hcl",
  open,
  begin: async (run, out, { allowPlaintextState: plaintext = false }) => ({
    translate: (root) => translate(run, join(out, root.folder), root, plaintext),
    guide: (report, remarks) => terraformTargetGuide(report, remarks, plaintext),
  }),
  async forgetting(run, dir, { tool }) {
    const store = stateStoreOf(run, await openWith(inProject(run, tool), dir, { workspace: "default" }));
    const current = await store.read();
    return current.backup || !current.text.trim()
      ? undefined
      : async () => store.retire(current, await saveBackup(run.env, current.text));
  },
  async readSecrets(_, dir, __, names) {
    const files = [SECRETS_FILE, PRIVATE_FILE].map((name) => join(dir, name)).filter((file) => existsSync(file));
    const stored = (
      await Promise.all(files.map((file) => readJsonFile(file, file, "Correct it, and try again.")))
    ).flatMap((json) => [...json]);
    return new Map(stored.flatMap(([name, json]) => (names.includes(name) ? [[name, stringifyJson(json)]] : [])));
  },
};
