import { existsSync } from "node:fs";
import { join } from "node:path";
import { isCdktf } from "../cdktf/detect.ts";

export interface Route {
  readonly from?: string | undefined;
  readonly providers: string;
  readonly mapping?: unknown;
}

/** Refuses, by name, what the command line has room for and this release cannot do. */
export function refuseUnsupported(dir: string, { from, providers, mapping }: Route): void {
  const isPulumi = from ? from === "pulumi" : !isCdktf(dir) && existsSync(join(dir, "Pulumi.yaml"));
  const refused = [
    isPulumi && "--from pulumi",
    providers !== "hosted" && `--providers ${providers}`,
    mapping !== undefined && "--mapping",
  ].find(Boolean);
  if (refused) {
    throw new Error(
      `${refused} is not supported yet. This release migrates from Terraform and cdktf, with --providers hosted.`,
    );
  }
}
