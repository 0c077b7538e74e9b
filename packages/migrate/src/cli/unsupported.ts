import { existsSync } from "node:fs";
import { join } from "node:path";

export interface Route {
  readonly to: string;
  readonly from?: string | undefined;
  readonly providers: string;
  readonly mapping?: string | undefined;
  readonly allowPlaintextState?: boolean | undefined;
}

function toolOf(dir: string): string {
  if (existsSync(join(dir, "cdktf.json"))) return "cdktf";
  return existsSync(join(dir, "Pulumi.yaml")) ? "pulumi" : "terraform";
}

/** Refuses, by name, what the command line has room for and this release cannot do. */
export function refuseUnsupported(
  dir: string,
  { to, from = toolOf(dir), providers, mapping, allowPlaintextState }: Route,
): void {
  const refused = [
    to !== "pulumi" && `--to ${to}`,
    from !== "terraform" && `--from ${from}`,
    providers !== "hosted" && `--providers ${providers}`,
    mapping !== undefined && "--mapping",
    allowPlaintextState && "--allow-plaintext-state",
  ].find(Boolean);
  if (refused)
    throw new Error(
      `${refused} is not supported yet. This release migrates --from terraform --to pulumi, with --providers hosted.`,
    );
}
