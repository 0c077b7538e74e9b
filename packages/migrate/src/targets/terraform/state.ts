import { chmod } from "node:fs/promises";
import { join } from "node:path";
import { formatAddress, type Instance } from "@iac-interop/core-resources/internal";
import { reveal, type Value } from "@iac-interop/core-values";
import { child, mapChildren, markPaths, markSecret, type Path, secretSteps } from "@iac-interop/core-values/internal";
import { writeState } from "@iac-interop/tf-bridge";
import { REMOTE_STATE } from "../../engines/terraform/providers.ts";
import { evaluateLoaded, type LoadedProject } from "../../engines/terraform/read.ts";
import type { HclCode } from "../../model/estate.ts";
import type { Run, Transaction } from "../../model/ports.ts";
import { STATE_FILE, STATE_FILES } from "./project.ts";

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

/** Imports a state into a new project that has none. */
export async function pushState(
  run: Run,
  tx: Transaction,
  empty: LoadedProject,
  stored: HclCode["state"],
): Promise<void> {
  const { evaluated } = evaluateLoaded(run, { ...empty, snapshot: { outputs: new Map(), ...stored } });
  const configs = new Map(evaluated.instances.map(({ address, config }) => [formatAddress(address), config]));
  const instances = stored.instances.map((instance) =>
    withConfigMarks(instance, configs.get(formatAddress(instance.address))),
  );
  const configured = [...evaluated.outputs].flatMap(([name, value]) =>
    value.isNull
      ? []
      : [[name, markSecret(reveal(value), empty.configuration.root.outputs.get(name)!.sensitive)] as const],
  );
  const outputs = stored.outputs ?? new Map(configured);
  const { dir } = empty.project;
  // The engine keeps the mode of a file that is there, so the secrets are never open to others.
  await tx.write(
    dir,
    STATE_FILES.map((name) => [name, ""]),
    0o600,
  );
  await tx.claim(join(dir, `.${STATE_FILE}.lock.info`));
  await run.engine(empty.project.pushState(writeState({ ...stored, instances, outputs })));
  await chmod(join(dir, STATE_FILE), 0o600);
}
