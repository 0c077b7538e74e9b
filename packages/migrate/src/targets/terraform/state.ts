import { chmod, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Snapshot } from "@iac-interop/core-resources";
import { formatAddress, type Instance } from "@iac-interop/core-resources/internal";
import { reveal, type Value } from "@iac-interop/core-values";
import { child, mapChildren, markPaths, markSecret, secretSteps, type Path } from "@iac-interop/core-values/internal";
import { writeState } from "@iac-interop/tf-bridge";
import type { Run } from "../../run/run.ts";
import { REMOTE_STATE } from "../../engines/terraform/providers.ts";
import { evaluateLoaded, type LoadedProject } from "../../engines/terraform/read.ts";
import type { EvaluatedProject } from "../../model/project.ts";
import { STATE_FILE } from "./project.ts";

function isMarked(value: Value | undefined, [step, ...rest]: Path): boolean {
  return !value || value.secret || (step !== undefined && isMarked(child(value, step), rest));
}

/** Terraform plans an update where the marks in state are not those that the configuration gives. */
function withConfigMarks(instance: Instance, config: Value | undefined): Instance {
  // The old backend's settings, which may hold credentials, stay behind.
  if (config && instance.address.type === REMOTE_STATE) {
    return {
      ...instance,
      value: mapChildren(instance.value, (item, name) => (name === "outputs" ? item : child(config, name)!)),
    };
  }
  const paths = config ? secretSteps(config).filter((path) => !isMarked(instance.value, path)) : [];
  if (paths.length === 0) return instance;
  const value = markPaths(instance.value, paths);
  if (instance.address.type !== "terraform_data") return { ...instance, value };
  return { ...instance, value: mapChildren(value, (item, name) => (name === "output" ? reveal(item) : item)) };
}

/** Step 4: gives the new project, which is still empty, the stored state under the new names. With no source, the outputs are those that the configuration gives. */
export async function pushState(
  run: Run,
  empty: LoadedProject,
  stored: Snapshot,
  source?: EvaluatedProject,
): Promise<void> {
  const { evaluated } = evaluateLoaded(run, { ...empty, snapshot: stored });
  const configs = new Map(evaluated.instances.map(({ address, config }) => [formatAddress(address), config]));
  const instances = stored.instances.map((instance) =>
    withConfigMarks(instance, configs.get(formatAddress(instance.address))),
  );
  const isSecret = (name: string): boolean =>
    source ? source.snapshot.outputs.get(name)!.secret : empty.configuration.root.outputs.get(name)!.sensitive;
  const values = source ? [...stored.outputs] : [...evaluated.outputs].filter(([, value]) => !value.isNull);
  const outputs = new Map(values.map(([name, value]) => [name, markSecret(reveal(value), isSecret(name))]));
  // The engine keeps the mode of a file that is there, so the secrets are never open to others.
  const file = join(empty.project.dir, STATE_FILE);
  for (const path of [file, `${file}.backup`]) await writeFile(path, "", { mode: 0o600 });
  await run.engine(empty.project.pushState(writeState({ ...stored, instances, outputs })));
  await chmod(file, 0o600);
}
