export interface Route {
  readonly to?: string | undefined;
  readonly providers: string;
  readonly mapping?: unknown;
}

/** Refuses, by name, what the command line has room for and this release cannot do. */
export function refuseUnsupported({ to, providers, mapping }: Route): void {
  const refused = [
    providers !== "hosted" && `--providers ${providers}`,
    mapping !== undefined && to !== "terraform" && "--mapping",
  ].find(Boolean);
  if (refused) {
    throw new Error(
      `${refused} is not supported yet. This release migrates from Terraform and cdktf, with --providers hosted.`,
    );
  }
}
