import type { Snapshot } from "@iac-interop/core-resources";
import type { Instance } from "@iac-interop/core-resources/internal";
import { markPaths, secretSteps } from "@iac-interop/core-values/internal";
import { readRemoteOutputs } from "@iac-interop/tf-bridge/internal";
import type { Run } from "../../model/ports.ts";
import { REMOTE_STATE } from "./providers.ts";

/** `terraform_remote_state` drops the marks of what it reads. This reads each other state, and puts them back. */
export async function withRemoteSecrets(run: Run, dir: string, snapshot: Snapshot): Promise<Snapshot> {
  async function marked(instance: Instance): Promise<Instance> {
    if (instance.address.type !== REMOTE_STATE) return instance;
    const outputs = await run.engine(readRemoteOutputs(instance.value, dir, { env: run.env, signal: run.signal }));
    const paths = [...outputs].flatMap(([name, value]) => secretSteps(value).map((path) => ["outputs", name, ...path]));
    return { ...instance, value: markPaths(instance.value, paths) };
  }
  return { ...snapshot, instances: await Promise.all(snapshot.instances.map(marked)) };
}
