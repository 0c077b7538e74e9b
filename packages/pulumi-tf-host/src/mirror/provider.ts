// The resource behind `retire --mirror-outputs`. It keeps the outputs of a retired Terraform state equal to the stack's.
import { resolve } from "node:path";
import { defineProvider, defineResource } from "@iac-interop/core-resources";
import { fromJs, hasSecret, type Json, parseJson, t, type Value } from "@iac-interop/core-values";
import { asEntries, markSecret, stringifyJson } from "@iac-interop/core-values/internal";
import { readState, writeState } from "@iac-interop/tf-bridge";
import { withBackend } from "@iac-interop/tf-bridge/internal";
import { PLUGIN_NAME, PLUGIN_VERSION } from "../identity.ts";
import { projectDir } from "../project-dir.ts";
import { retype } from "../state/retype.ts";

/** What the config `iac-interop:mirror` holds. */
export interface MirrorTarget {
  readonly engine: string;
  readonly backend: string;
  /** The path of a local state starts at the project. */
  readonly config: Readonly<Record<string, unknown>>;
  readonly workspace: string;
  /** The body of the root's `encryption` block. */
  readonly encryption?: string | undefined;
  /** The name of the backup, which the state holds for as long as it is retired. */
  readonly backup: string;
}

/** Replaces the state's outputs. One that was sensitive stays so, and each keeps its type if it still fits. */
async function store(target: string, outputs: ReadonlyMap<string, Value>, isEnding = false): Promise<void> {
  const { engine, backend, config, workspace, encryption = "", backup } = JSON.parse(target) as MirrorTarget;
  const settings = backend === "local" ? { path: resolve(projectDir(), String(config.path)) } : config;
  const options = { workspace, env: { IAC_INTEROP_ENGINE: engine, ...process.env } };
  const keys = [encryption, process.env.TF_ENCRYPTION ?? ""];
  await withBackend(backend, fromJs(settings), keys, options, async (project) => {
    const text = await project.pullState();
    if (!text.includes(JSON.stringify(backup))) {
      if (isEnding) return;
      throw new Error("The Terraform state is no longer the retired one. Run `pulumi config rm iac-interop:mirror`.");
    }
    const old = readState(text);
    const typed = Array.from(outputs, ([name, value]) => {
      const before = old.outputs.get(name);
      return [name, markSecret(retype(value, before?.type), before !== undefined && hasSecret(before))] as const;
    });
    const next = { ...old, serial: old.serial + 1, outputs: new Map(typed.filter(([, value]) => !value.isNull)) };
    const document = parseJson(writeState({ ...next, instances: [] })) as Map<string, Json>;
    document.set("resources", (parseJson(text) as Map<string, Json>).get("resources")!);
    await project.pushState(stringifyJson(document));
  });
}

const copy = ({
  target,
  outputs,
  sensitive,
}: {
  target: string;
  outputs: unknown;
  sensitive: string[];
}): Promise<void> =>
  store(
    target,
    new Map(
      Array.from(asEntries(fromJs(outputs)), ([name, value]) => [name, markSecret(value, sensitive.includes(name))]),
    ),
  );

const mirror = defineResource({
  inputs: { target: t.string().secret(), outputs: t.dynamic(), sensitive: t.list(t.string()) },
  create: (inputs) => copy(inputs).then(() => ({ id: "outputs" })),
  update: copy,
  // A reader then gets an error, and not the last values.
  delete: ({ target }) => store(target, new Map(), true),
});

export const mirrorProvider = defineProvider({ name: PLUGIN_NAME, version: PLUGIN_VERSION, resources: { mirror } });
