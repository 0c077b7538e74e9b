// The target's part in `retire --mirror-outputs`.
import { existsSync, readFileSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { openPulumi } from "@iac-interop/pulumi-adapter/state";
import { MIRROR_KEY, type MirrorTarget, PLUGIN_NAME } from "@iac-interop/pulumi-tf-host/internal";
import type { MirroredState, Run } from "../../model/ports.ts";
import { portablePath } from "../../run/files.ts";
import { refusal } from "../../text/diagnostics.ts";
import { homeOf } from "./sdks.ts";
import { HOST_PACKAGE } from "./vendor.ts";

const LINES = `
// In a stack that has the config iac-interop:mirror, each update copies its outputs to the retired Terraform state.
import { mirrorOutputs } from "${HOST_PACKAGE}";
mirrorOutputs(import("./index.ts"));
`;

/** Makes each update of a stack keep a retired state's outputs current. Without `state`, it ends that. */
export async function setMirror(
  run: Run,
  dir: string,
  reference: string,
  state: MirroredState | undefined,
): Promise<void> {
  const cli = await openPulumi({ cwd: dir, env: run.env, shielded: true });
  if (!state) return void (await run.engine(cli.run(["config", "rm", `--stack=${reference}`, MIRROR_KEY])));
  const index = join(dir, "index.ts");
  const hasHelper = existsSync(join(homeOf(dir), "node_modules", HOST_PACKAGE, "dist", "mirror"));
  if (!existsSync(index) || !readFileSync(join(dir, "Pulumi.yaml"), "utf8").includes(PLUGIN_NAME))
    throw refusal(
      "no-mirror",
      `The mirror needs an index.ts in ${dir}, and the plugin ${PLUGIN_NAME} in its Pulumi.yaml.`,
      "Add them, or move the readers first.",
    );
  if (homeOf(dir) === dir && existsSync(join(dir, "node_modules")) && !hasHelper)
    throw refusal(
      "no-mirror",
      `${dir} has an earlier release of iac-interop.`,
      "Run `iac-interop upgrade --keep-providers` in it.",
    );
  const config = state.backend === "local" ? { path: portablePath(dir, String(state.config.path)) } : state.config;
  await run.engine(
    cli.setConfig(reference, MIRROR_KEY, JSON.stringify({ ...state, config } satisfies MirrorTarget), { secret: true }),
  );
  if (!readFileSync(index, "utf8").includes("mirrorOutputs(")) await appendFile(index, LINES);
}
