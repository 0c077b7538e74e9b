import type { Snapshot } from "@iac-interop/core-resources";
import { configAddress, formatAddress, type Instance } from "@iac-interop/core-resources/internal";
import { fromJs, reveal, toJs, type Value } from "@iac-interop/core-values";
import { asEntries, child, markPaths, objectValue, secretSteps } from "@iac-interop/core-values/internal";
import { printBody, rewrite, rewriteBody } from "@iac-interop/hcl";
import type { Module, Rewriter } from "@iac-interop/hcl/internal";
import { call, text } from "@iac-interop/hcl/internal/build";
import { pathName } from "@iac-interop/pulumi-tf-host/internal";
import { readRemoteOutputs } from "@iac-interop/tf-bridge/internal";
import type { RemoteStateRead } from "../../model/estate.ts";
import type { Run } from "../../model/ports.ts";
import type { EvaluatedProject } from "../../model/project.ts";
import { jsonText } from "../../text/words.ts";
import { placeOfState } from "./place.ts";
import { REMOTE_STATE } from "./providers.ts";
import type { LoadedProject } from "./read.ts";
import { readVariables } from "./variables.ts";

/** The body of a root's `encryption` block, with values in place of its variables and locals. It holds keys in clear. */
export function encryptionText(
  { encryption, locals }: Module,
  variables: ReadonlyMap<string, Value>,
): string | undefined {
  const fill: Rewriter = (node) => {
    if (node.kind !== "attribute" || node.object.kind !== "identifier") return undefined;
    const [local, value] = [locals.get(node.name), variables.get(node.name)];
    if (node.object.name === "local" && local)
      return { kind: "parentheses", expression: rewrite(local.value, fill), range: node.range };
    return node.object.name === "var" && value ? call("jsondecode", text(jsonText(value))) : undefined;
  };
  return encryption && printBody(rewriteBody(encryption, fill));
}

/** `terraform_remote_state` drops the marks of what it reads. This reads each other state, and puts them back. */
export async function withRemoteSecrets(
  run: Run,
  { project: { dir }, configuration: { root }, options, snapshot }: LoadedProject,
): Promise<Snapshot> {
  async function marked(instance: Instance): Promise<Instance> {
    if (instance.address.type !== REMOTE_STATE) return instance;
    const name = formatAddress(instance.address)
      .replace(`data.${REMOTE_STATE}.`, "")
      .replace(/(^|(?<=\.))module\./g, "");
    const encryption = root.encryption ? encryptionText(root, readVariables(root, dir, options, run.env)) : null;
    const settings = objectValue([...asEntries(reveal(instance.value)), ...asEntries(fromJs({ name, encryption }))]);
    const outputs = await run.engine(readRemoteOutputs(settings, dir, { env: run.env, signal: run.signal }));
    const paths = [...outputs].flatMap(([name, value]) => secretSteps(value).map((path) => ["outputs", name, ...path]));
    return { ...instance, value: markPaths(instance.value, paths) };
  }
  return { ...snapshot, instances: await Promise.all(snapshot.instances.map(marked)) };
}

/** Each remote state that a project has read, with its place. */
export function remoteStatesOf({ snapshot, dir }: EvaluatedProject): RemoteStateRead[] {
  return snapshot.instances.flatMap(({ address, value }) => {
    if (address.type !== REMOTE_STATE) return [];
    const { backend, config, workspace } = toJs(reveal(value)) as {
      backend: string;
      config?: object;
      workspace?: string;
    };
    const place = placeOfState(backend, { ...config }, workspace ?? "default", dir);
    const outputs = child(value, "outputs")!.type;
    return place ? { name: pathName([...address.module, address]), block: configAddress(address), place, outputs } : [];
  });
}
